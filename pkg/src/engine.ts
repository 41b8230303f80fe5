// The wasm instance, and the memory that callers never have to think of.
import { __wbg_reset_state, Engine } from "../gen/fieldlens.js";
import { FieldlensError } from "./errors.js";
import { locateInObject } from "./object-errors.js";
import type { InputError } from "./types.js";

/** The garbage collector does not see wasm memory, so only the latest schemas stay loaded. Others load again on use. */
const MAX_LOADED = 32;
const BUILT_IN = {};

/** The options that select an engine and configure its cluster. */
interface EngineOptions {
  schemas?: object | undefined;
  kubernetesVersion?: string | undefined;
  featureGates?: Record<string, boolean> | undefined;
}

interface LoadedEngine {
  engine: Engine;
  /** The cluster options that `engine` is configured with, as JSON. */
  clusterJson: string;
}

const sources = new WeakMap<object, Uint8Array[]>([[BUILT_IN, []]]);
const loaded = new Map<object, LoadedEngine>();
let ready = false;
let loadByDefault: (() => void) | undefined;

/** The WebAssembly module: its address, its bytes or its compiled form. */
export type WasmSource = string | URL | BufferSource | WebAssembly.Module;

/** Sets how the first call loads the module if `init` has not. */
export function setDefaultLoader(load: () => void): void {
  loadByDefault = load;
}

export function markReady(): void {
  ready = true;
}

export function register(schemas: object, files: Uint8Array[]): void {
  sources.set(schemas, files);
}

/** @internal Runs one call into the engine that `options` select. */
export function call<T>(options: EngineOptions | undefined, use: (engine: Engine) => T): T {
  return guard(() => use(configureEngine(options ?? {})));
}

function loadModule(): void {
  if (!loadByDefault)
    throw new FieldlensError({ code: "internal", message: "the engine is not loaded: await init() first" });
  try {
    loadByDefault();
  } catch (cause) {
    const message = `cannot load the engine (${(cause as Error).message}): pass fieldlens_bg.wasm to init()`;
    throw new FieldlensError({ code: "internal", message }, { cause });
  }
  markReady();
}

/** Runs `use`, which calls the wasm, and turns whatever it throws into a `FieldlensError`. */
export function guard<T>(use: () => T): T {
  if (!ready) loadModule();
  try {
    return use();
  } catch (thrown) {
    if ((thrown as object | undefined)?.constructor === Object)
      throw new FieldlensError(locateInObject(thrown as InputError));
    if (thrown instanceof FieldlensError) throw thrown;
    // A trap, or an exception that crossed the wasm's frames, leaves its memory in no known state.
    loaded.clear();
    __wbg_reset_state();
    const message = `the engine stopped and has been restarted: ${(thrown as Error).message}`;
    throw new FieldlensError({ code: "internal", message }, { cause: thrown });
  }
}

function configureEngine({ schemas, kubernetesVersion, featureGates }: EngineOptions): Engine {
  const entry = loadEngine(schemas ?? BUILT_IN);
  const isDefault = kubernetesVersion === undefined && featureGates === undefined;
  const clusterJson = isDefault ? "{}" : JSON.stringify({ kubernetesVersion, featureGates });
  if (clusterJson !== entry.clusterJson) {
    entry.engine.set_cluster(clusterJson);
    entry.clusterJson = clusterJson;
  }
  return entry.engine;
}

function loadEngine(schemas: object): LoadedEngine {
  const known = loaded.get(schemas);
  if (known) return known;
  const files = sources.get(schemas);
  if (!files) throw new FieldlensError({ code: "option", message: "`schemas` must come from loadSchemas()" });
  const entry = { engine: new Engine(files), clusterJson: "{}" };
  for (const [oldest, evicted] of loaded) {
    if (loaded.size < MAX_LOADED) break;
    loaded.delete(oldest);
    evicted.engine.free();
  }
  loaded.set(schemas, entry);
  return entry;
}
