// `fieldlens/element`: defines <fieldlens-view>, which shows who owns each field of an object.
import {
  type Blame,
  type Diff,
  type DiffOptions,
  type Doc,
  decodeText,
  type InputError,
  init,
  type Owner,
  toYaml,
  type Why,
} from "fieldlens";
import { ElementView } from "./view.js";

export interface FieldlensResult {
  /** Undefined if `live` holds no usable object. */
  blame: Blame | undefined;
  /** Undefined without a usable `manifest`. */
  diff: Diff | undefined;
  /** Unusable input, or the failure to load the engine. The element displays them too. */
  errors: InputError[];
}

export interface FieldlensEventMap extends HTMLElementEventMap {
  /** The element has rendered its current properties. */
  result: CustomEvent<FieldlensResult>;
  /** The user moved the cursor to a field. */
  fieldselect: CustomEvent<Why>;
  /** The user selected a manager in the legend, or cleared the selection (null). */
  managerselect: CustomEvent<Owner | null>;
}

/** The properties of the element, for example for a JSX declaration. */
export interface FieldlensProperties {
  /** The live object, with its managedFields. */
  live: Doc | null | undefined;
  /** A manifest whose apply is predicted. */
  manifest: Doc | null | undefined;
  /** The options of `diff`, such as `manager`, `schemas` and `showSecrets`. Assign a new object to change them. */
  options: DiffOptions | undefined;
}

const TAG_NAME = "fieldlens-view";

function toText(document: Doc): string {
  if (typeof document === "string") return document;
  return document instanceof Uint8Array ? decodeText(document) : toYaml(document);
}

export class FieldlensElement extends HTMLElement implements FieldlensProperties {
  declare addEventListener: (<Type extends keyof FieldlensEventMap>(
    type: Type,
    listener: (this: FieldlensElement, event: FieldlensEventMap[Type]) => unknown,
    options?: boolean | AddEventListenerOptions,
  ) => void) &
    HTMLElement["addEventListener"];

  readonly #properties: FieldlensProperties = { live: undefined, manifest: undefined, options: undefined };
  readonly #view = new ElementView(this.attachShadow({ mode: "open" }), {
    onFieldSelect: (why) => this.#emit("fieldselect", why),
    onManagerSelect: (owner) => this.#emit("managerselect", owner ?? null),
  });
  #isRenderScheduled = false;

  constructor() {
    super();
    // A property that was assigned before this module loaded would shadow its accessor.
    for (const name of ["live", "manifest", "options"] as const) {
      if (!Object.hasOwn(this, name)) continue;
      const value = this[name];
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, value);
    }
  }

  get live(): FieldlensProperties["live"] {
    return this.#properties.live;
  }

  set live(live: FieldlensProperties["live"]) {
    this.#setProperties({ live });
  }

  get manifest(): FieldlensProperties["manifest"] {
    return this.#properties.manifest;
  }

  set manifest(manifest: FieldlensProperties["manifest"]) {
    this.#setProperties({ manifest });
  }

  get options(): FieldlensProperties["options"] {
    return this.#properties.options;
  }

  set options(options: FieldlensProperties["options"]) {
    this.#setProperties({ options });
  }

  /** Properties that are assigned together cause one render. */
  #setProperties(change: Partial<FieldlensProperties>): void {
    Object.assign(this.#properties, change);
    if (!this.#isRenderScheduled) void this.#render();
  }

  async #render(): Promise<void> {
    this.#isRenderScheduled = true;
    let result: FieldlensResult;
    try {
      // `init` loads the engine once, for all elements and for the host's own calls.
      await init();
      const { live, manifest, options = {} } = this.#properties;
      result = this.#view.update({
        live: live ? toText(live) : "",
        manifest: manifest ? toText(manifest) : undefined,
        options,
      });
    } catch (cause) {
      const { code = "internal", message } = cause as Error & Partial<InputError>;
      result = { blame: undefined, diff: undefined, errors: [{ code, message }] };
      this.#view.showError({ code, message });
    }
    this.#isRenderScheduled = false;
    this.#emit("result", result);
  }

  #emit(type: keyof FieldlensEventMap, detail: unknown): void {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "fieldlens-view": FieldlensElement;
  }
}

if (!customElements.get(TAG_NAME)) customElements.define(TAG_NAME, FieldlensElement);
