// Reads the schemas of custom kinds.
import { isBuiltInKind } from "fieldlens";
import { ClusterError, type ClusterOptions } from "./kubectl.js";
import { type Lookup, readObjects, readPath } from "./objects.js";
import { findResource, getApiPath, type KindRef } from "./requests.js";

export const CRD_KIND: KindRef = { apiVersion: "apiextensions.k8s.io/v1", kind: "CustomResourceDefinition" };

/**
 * Returns a text for `loadSchemas`: the kind's CRD or, if that may not be read, its group's OpenAPI document, which
 * every user may read. A built-in kind needs neither, and is reported as absent.
 */
export async function readSchema(kind: KindRef, options: ClusterOptions): Promise<Lookup> {
  const [group, version] = kind.apiVersion.split("/");
  if (!version || !kind.kind || isBuiltInKind(kind)) return { found: "absent" };
  const resource = await findResource(kind, options);
  if (resource instanceof ClusterError) {
    return resource.code === "unknown-kind" ? { found: "absent" } : { found: "error", error: resource };
  }
  // A CRD is cluster-scoped, so any namespace will do, and giving one saves reading the kubeconfig.
  const [crd] = await readObjects([{ ...CRD_KIND, name: `${resource.name}.${group}`, namespace: "default" }], options);
  return crd?.found === "text" ? crd : readPath(`/openapi/v3${getApiPath(kind.apiVersion)}`, options);
}
