import { type Doc, toBytes } from "./documents.js";
import { call, register } from "./engine.js";

declare const brand: unique symbol;

/** Loaded schemas, for the `schemas` option. There is nothing to free. */
export interface Schemas {
  readonly [brand]: true;
}

/** What is known about the cluster. Every function that takes `schemas` takes all of these. */
export interface SchemaOptions {
  /** From `loadSchemas`. The built-in kinds need none. */
  schemas?: Schemas | undefined;
  /**
   * "1.34", or the server's version, such as "v1.34.3-eks-4f2d1a". By default, the release that the live object shows,
   * or else the newest of `listKubernetesVersions()`.
   */
  kubernetesVersion?: string | undefined;
  /** The feature gates that differ from the release's defaults, such as `{ ImageVolume: true }`. */
  featureGates?: Record<string, boolean> | undefined;
}

/** The options that the engine reads for one call, without those that `call` handles. */
export function omitSchemaOptions<T extends SchemaOptions>(options: T): Omit<T, keyof SchemaOptions> {
  const { schemas: _schemas, kubernetesVersion: _version, featureGates: _gates, ...rest } = options;
  return rest;
}

/** CRDs, or OpenAPI v2/v3 documents from a cluster, laid over the bundled built-in kinds. */
export function loadSchemas(...docs: Doc[]): Schemas {
  const schemas = Object.freeze({}) as Schemas;
  register(
    schemas,
    docs.map((doc) => toBytes(doc, "schema").slice()),
  );
  try {
    call({ schemas }, () => undefined);
  } catch (error) {
    // An error is located in the latest document, so the invalid one is loaded again by itself.
    if (docs.length > 1) for (const doc of docs) loadSchemas(doc);
    throw error;
  }
  return schemas;
}
