// The schemas in use: the user's files, and the CRDs of the dump that a scene belongs to.
import { loadSchemas, type SchemaOptions, type Schemas } from "fieldlens";
import type { Scene, SchemaFile } from "../model/scene.js";
import { getOpenDump } from "./dump.js";

const NO_CRDS: string[] = [];

let userTexts: string[] = [];
/** By the dump's CRDs that they include. */
let schemaCache = new WeakMap<string[], Schemas>();

export function setSchemaFiles(files: SchemaFile[]): void {
  userTexts = files.map(({ text }) => text);
  schemaCache = new WeakMap();
}

export function getSchemas(includesDump: boolean): Schemas {
  const crds = includesDump ? getOpenDump().crds : NO_CRDS;
  const schemas = schemaCache.get(crds) ?? loadSchemas(...crds, ...userTexts);
  schemaCache.set(crds, schemas);
  return schemas;
}

export function getSchemaOptions({ dumpSelection, settings }: Scene): SchemaOptions {
  return { schemas: getSchemas(dumpSelection !== undefined), kubernetesVersion: settings.kubernetesVersion };
}
