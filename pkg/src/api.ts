// The public API, but for `init`, which each entry point has its own of.
export {
  applyEdits,
  type DiffOptions,
  diff,
  identifyRelease,
  type MigrateOptions,
  migrate,
  migrateRelease,
} from "./diff.js";
export type { Doc, Json, JsonObject } from "./documents.js";
export * from "./dumps.js";
export type { WasmSource } from "./engine.js";
export { FieldlensError } from "./errors.js";
export * from "./incident.js";
export * from "./inspect.js";
export { listKubernetesVersions } from "./kubernetes-versions.js";
export * from "./object-set.js";
export * from "./output.js";
export { type Field, type Ownership, ownership } from "./ownership.js";
export * as rendering from "./rendering.js";
export type { ObjectAs, ObjectOf, Output } from "./results.js";
export { loadSchemas, type SchemaOptions, type Schemas } from "./schemas.js";
export type { Documents, InputFile, SourceFile, UnreadableFile } from "./source-files.js";
export type * from "./types.js";
export type { ApplyOptions, Outcome, PatchOptions, WriteOptions } from "./writes.js";
export { apply, kubectlApply, matches, patch, update } from "./writes.js";
