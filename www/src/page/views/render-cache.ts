// Reuses elements between two renders. Most of a result survives a key press, and an element that stays in the
// document keeps its layout, its focus and its expanded state.
import type { Child } from "../../components/dom.js";

export class RenderCache {
  #previous = new Map<string, Child>();
  #current = new Map<string, Child>();
  #scope: unknown;

  /** Starts a render. Nothing is reused if `scope` differs from that of the previous render. */
  beginRender(scope: unknown): void {
    this.#previous = scope === this.#scope ? this.#current : new Map();
    this.#current = new Map();
    this.#scope = scope;
  }

  /** Returns the previous render's elements for equal `data`, or else calls `render`. */
  getOrRender(data: unknown, render: () => Child): Child {
    const key = JSON.stringify(data);
    const child = this.#previous.get(key) ?? render();
    this.#current.set(key, child);
    return child;
  }
}
