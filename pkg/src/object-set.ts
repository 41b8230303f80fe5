// The identity, classification and pairing of the objects in a set of files.
import * as wasm from "../gen/fieldlens.js";
import { call } from "./engine.js";
import { validateOptions } from "./options.js";
import type { Piece } from "./pieces.js";
import type { SchemaOptions } from "./schemas.js";
import { type Documents, type SourceFile, toEngineFiles } from "./source-files.js";
import type { ClusterState, DocumentType, ListedObject, ObjectRef } from "./types.js";
import { toUtf8 } from "./utf8.js";

/** What identifies an object. An `ObjectRef` is one. */
export type ObjectIdentity = Omit<ObjectRef, "label" | "key">;

/** The objects of a document, a piece or named files, each with a text of its own. Throws if one cannot be parsed. */
export function listObjects(documents: Documents | Piece): ListedObject[] {
  return JSON.parse(call(undefined, () => wasm.list_objects(toEngineFiles(documents, "live", true))));
}

/** The type of a file, which need not be valid YAML. With `schemas`, a patch of a custom resource is recognized too. */
export function classify(file: string | Uint8Array | SourceFile | Piece, options: SchemaOptions = {}): DocumentType {
  validateOptions(options, {});
  return JSON.parse(call(options, (engine) => engine.classify(toEngineFiles(file, "desired"))))[0];
}

/** Splits `text` after each `---` line, without parsing it. The results, concatenated, are `text`. */
export function splitDocuments(text: string): string[] {
  const lengths = call(undefined, () => wasm.measure_documents(toUtf8(text)));
  let end = 0;
  return Array.from(lengths, (length) => {
    end += length;
    return text.slice(end - length, end);
  });
}

/** The text of each valid CRD, for `loadSchemas`. Invalid CRDs and files that cannot be parsed are ignored. */
export function findCrds(documents: Documents | Piece): string[] {
  return call(undefined, () => wasm.find_crds(toEngineFiles(documents, "schema")));
}

/**
 * The parts of the live `files` that `diff` needs for `manifests`, with their original ranges. Calling it on each piece
 * of a dump bounds the memory. Throws if a file cannot be parsed.
 */
export function selectObjects(
  files: SourceFile | readonly SourceFile[],
  manifests: readonly ObjectIdentity[],
): SourceFile[] {
  return JSON.parse(
    call(undefined, () => wasm.select_objects(toEngineFiles(files, "live"), JSON.stringify(manifests))),
  );
}

/** Whether the bundled schemas describe a kind at its API version, so that it needs no CRD. */
export function isBuiltInKind({ apiVersion, kind }: Pick<ObjectRef, "apiVersion" | "kind">): boolean {
  return call(undefined, () => wasm.is_built_in_kind(apiVersion, kind));
}

/**
 * For each of `manifests`, the indexes of the objects in `live` that `diff` needs for it. There are several if `live`
 * has several copies of the object, or if neither the manifest nor `namespace` says which namespace is meant.
 */
export function pairObjects(
  live: readonly ObjectIdentity[],
  manifests: readonly ObjectIdentity[],
  options: SchemaOptions & { namespace?: string | undefined } = {},
): number[][] {
  validateOptions(options, { namespace: "string" });
  return JSON.parse(
    call(undefined, () => wasm.pair_objects(JSON.stringify(live), JSON.stringify(manifests), options.namespace)),
  );
}

/** The text of a snapshot, which `diff` takes as its live input. Secrets are redacted unless `header.redacted` is false. */
export function createSnapshot(state: ClusterState): string {
  return call(undefined, () => wasm.create_snapshot(JSON.stringify(state)));
}
