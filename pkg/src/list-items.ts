// An item of a typed List has no `apiVersion` or `kind`. The manifest that it is compared with supplies them.
import { addModelType, lacksKind } from "./client-objects.js";
import type { Doc } from "./documents.js";
import { listObjects } from "./object-set.js";

/** Returns `live` with the type of `manifest`, if it is an object whose own type is unknown. */
export function addManifestType<T extends Doc>(live: T, manifest: Doc): T | object {
  if (!lacksKind(live) || !lacksKind(addModelType(live))) return live;
  const [only, ...others] = listObjects(manifest);
  return only && others.length === 0
    ? { ...(live as object), apiVersion: only.object.apiVersion, kind: only.object.kind }
    : live;
}
