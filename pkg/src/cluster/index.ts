// Reads objects and schemas from a cluster. Nothing here writes to one, prints, or throws: failures are results.
export { readContexts, readDefaultNamespace } from "./config.js";
export { type DryRunRequest, sendDryRun } from "./dry-run.js";
export {
  ClusterError,
  type ClusterErrorCode,
  type ClusterOptions,
  formatFlags,
  MAX_CONCURRENT_PROCESSES,
} from "./kubectl.js";
export { type Lookup, objectsOf, type Reference, readObjects, readResources } from "./objects.js";
export { type ReleaseQuery, type ReleaseState, readRelease } from "./release.js";
export {
  findAllResources,
  findResource,
  type KindRef,
  listAllPages,
  type Resource,
  readServerVersion,
} from "./requests.js";
export { CRD_KIND, readSchema } from "./schemas.js";
export { formatSnapshotHeader, toMissing } from "./snapshot-header.js";
export { watchResources } from "./watch.js";
