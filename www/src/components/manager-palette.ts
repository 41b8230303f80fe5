// The color and label of each field manager in one view.
import type { Blame, Manager } from "fieldlens";
import { h } from "./dom.js";

/** The number of `.manager-N` classes in styles/theme.css. */
const COLOR_COUNT = 8;

/** One name under Apply and under Update is two managers, and an updater is distinct for each API version. */
export function getManagerKey({ name, operation, subresource, apiVersion }: Manager): string {
  return JSON.stringify([name, subresource, operation === "Update" && apiVersion]);
}

export class ManagerPalette {
  readonly #colorsByLabel = new Map<string, number>();
  readonly #labelsByKey = new Map<string, string>();
  #objectKey: string | undefined;

  /** Assigns colors to the managers in `blame`. They are kept until `blame` describes another object. */
  update(blame: Blame | undefined): void {
    const objectKey = blame?.objects[0]?.object.key;
    if (objectKey !== undefined && objectKey !== this.#objectKey) this.#colorsByLabel.clear();
    this.#objectKey = objectKey ?? this.#objectKey;
    this.#labelsByKey.clear();
    for (const { owner } of blame?.objects.flatMap(({ managers }) => managers) ?? []) {
      this.#labelsByKey.set(getManagerKey(owner.manager), owner.label);
      this.getColorClass(owner.label);
    }
  }

  /** Returns the class that colors `label`: a hash of it, unless that color or an adjacent hue is taken. */
  getColorClass(label: string): string {
    if (!this.#colorsByLabel.has(label)) {
      const hash = [...label].reduce((sum, character) => (sum * 31 + character.charCodeAt(0)) >>> 0, 0);
      const taken = new Set(this.#colorsByLabel.values());
      const candidates = Array.from({ length: COLOR_COUNT }, (_, step) => (hash + step * 3) % COLOR_COUNT);
      const available = candidates.filter((color) => !taken.has(color));
      const isDistinct = (color: number): boolean =>
        [1, COLOR_COUNT - 1].every((step) => !taken.has((color + step) % COLOR_COUNT));
      this.#colorsByLabel.set(label, available.find(isDistinct) ?? available[0] ?? hash % COLOR_COUNT);
    }
    return `manager-${this.#colorsByLabel.get(label)}`;
  }

  renderChip(manager: Manager | string): HTMLElement {
    const label =
      typeof manager === "string" ? manager : (this.#labelsByKey.get(getManagerKey(manager)) ?? manager.name);
    return h("span", { class: `chip ${this.getColorClass(label)}` }, label);
  }
}
