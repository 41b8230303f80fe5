// Selects and loads the CRDs that a document needs.
import { isBuiltInKind, loadSchemas, type ObjectRef, type Schemas } from "fieldlens";
import { tryOrUndefined } from "./try-engine.js";

const MAX_CACHED_SCHEMAS = 32;

/** CRDs as text, for the visualizer, and loaded, for the engine. */
export interface LoadedCrds {
  texts: string[];
  schemas: Schemas | undefined;
}

const NO_CRDS: LoadedCrds = { texts: [], schemas: undefined };
const cache: LoadedCrds[] = [];

export function areItemsIdentical<T>(a: readonly T[], b: readonly T[]): boolean {
  return a.length === b.length && a.every((item, index) => item === b[index]);
}

/** Loads `crds`, of which a later one wins. Equal texts return the same object, so it can be a cache key. */
export function loadCrds(crds: string[]): LoadedCrds {
  if (crds.length === 0) return NO_CRDS;
  const texts = [...new Set(crds)];
  const cached = cache.find((entry) => areItemsIdentical(entry.texts, texts));
  if (cached) return cached;
  const loaded = { texts, schemas: tryOrUndefined(() => loadSchemas(...texts)) };
  if (cache.push(loaded) > MAX_CACHED_SCHEMAS) cache.shift();
  return loaded;
}

/** Returns one of `objects` for each kind that needs a CRD. */
export function listCustomKinds(objects: ObjectRef[]): ObjectRef[] {
  const byKind = new Map(objects.map((object) => [`${object.apiVersion} ${object.kind}`, object]));
  return [...byKind.values()].filter((object) => !isBuiltInKind(object));
}

/** CRD texts, of which only those that mention a kind are loaded for it. The engine finds the one that defines it. */
export class CrdCollection {
  private readonly textsByKind = new Map<string, string[]>();

  constructor(private readonly texts: string[] = []) {}

  select(kinds: ObjectRef[]): string[] {
    return kinds.flatMap(({ kind }) => {
      const texts = this.textsByKind.get(kind) ?? this.texts.filter((text) => text.includes(kind));
      this.textsByKind.set(kind, texts);
      return texts;
    });
  }
}
