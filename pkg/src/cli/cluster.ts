// `--cluster`: live objects and schemas, read through kubectl.
import {
  type ClusterState,
  findCrds,
  loadSchemas,
  type MissingObject,
  type ObjectIdentity,
  type Preset,
  type SnapshotHeader,
} from "fieldlens";
import {
  ClusterError,
  type ClusterOptions,
  CRD_KIND,
  findAllResources,
  type KindRef,
  type Lookup,
  listAllPages,
  MAX_CONCURRENT_PROCESSES,
  objectsOf,
  type Reference,
  type ReleaseState,
  type Resource,
  readDefaultNamespace,
  readObjects,
  readRelease,
  readResources,
  readSchema,
  readServerVersion,
  toMissing,
} from "../cluster/index.js";
import type { Options } from "./command.js";
import { CliError } from "./errors.js";
import { type InputSource, reportBadInput } from "./files.js";
import { formatCount, printNote, showProgress } from "./terminal.js";

/** The name of the file that results give for objects from the cluster. */
export const CLUSTER_FILE = "<cluster>";

const UNITS_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000 };

/** Live objects to stream, with the schemas of their kinds. */
export interface LiveSources {
  sources: InputSource[];
  schemas: string[];
  serverVersion?: string | undefined;
}

export function getClusterOptions(options: Options): ClusterOptions {
  const { kubeconfig, context, namespace, "request-timeout": timeout = "30s" } = options;
  const [, count, unit = "s"] = /^([1-9]\d{0,3})(ms|s|m)?$/.exec(timeout) ?? [];
  if (!count) throw new CliError(`--request-timeout takes a duration such as 10s or 2m, not ${timeout}`);
  return { kubeconfig, context, namespace, timeoutMs: Number(count) * (UNITS_MS[unit] ?? 0) };
}

/**
 * Reads the live objects of `manifests` and, unless `includesRelease` is false, the rest of their release. Records each
 * object that is absent or cannot be read.
 */
export async function readClusterState(
  manifests: ObjectIdentity[],
  options: Options,
  includesRelease = true,
): Promise<ClusterState & Pick<ReleaseState, "isClientSide">> {
  showProgress(`Reading ${formatCount(manifests.length, "object")} from the cluster`, true);
  const base = getClusterOptions(options);
  // The first request is sent alone, so that a credential plugin prompts once and a dead cluster times out once.
  const [namespace, version] = await Promise.all([readDefaultNamespace(base), readServerVersion(base)]);
  const cluster = { ...base, namespace };
  const references = listReferences(manifests, namespace);
  const header: SnapshotHeader = { namespace, missing: [] };
  if (typeof version === "string") header.serverVersion = version;
  if (version instanceof ClusterError && version.code !== "denied" && version.code !== "absent") {
    reportBadInput(version.message);
    header.missing = references.flatMap((reference) => toMissing(reference, { found: "error", error: version }));
    return { header, objects: [], schemas: [] };
  }

  const [lookups, schemas] = await Promise.all([readObjects(references, cluster), readSchemas(references, cluster)]);
  header.missing = references.flatMap((reference, index) => toMissing(reference, lookups[index] as Lookup));
  header.missing.push(...(await findMissingNamespaces(header.missing, cluster)));
  const objects = lookups.flatMap((lookup) => (lookup.found === "text" ? [lookup.text] : []));
  if (!includesRelease) return { header, objects: [...new Set(objects)], schemas };

  const { "field-manager": manager, preset, release, prune } = options;
  const query = { manager, preset: preset as Preset | undefined, release, prune, namespace };
  const { references: members, settings, errors, ...record } = await readRelease(objects, query, cluster);
  if (errors[0]) printNote(`objects that left the release may be missing: ${errors[0].message}`);
  const others = listReferences([...manifests, ...members], namespace).slice(references.length);
  const otherLookups = await readObjects(others, cluster);
  header.missing.push(...others.flatMap((reference, index) => toMissing(reference, otherLookups[index] as Lookup)));
  objects.push(...otherLookups.flatMap((lookup) => (lookup.found === "text" ? [lookup.text] : [])), ...settings);
  return { header, objects: [...new Set(objects)], schemas, ...record };
}

/** Returns each distinct object that `manifests` name. */
function listReferences(manifests: ObjectIdentity[], defaultNamespace: string): Reference[] {
  const references = manifests
    .filter(({ apiVersion, kind, name }) => apiVersion && kind && name)
    .map(({ apiVersion, kind, name, namespace = defaultNamespace }) => ({ apiVersion, kind, namespace, name }));
  return [...new Map(references.map((reference) => [JSON.stringify(reference), reference])).values()];
}

/** Returns the absent namespaces among those of `missing`. One that cannot be read is assumed to exist. */
async function findMissingNamespaces(missing: MissingObject[], cluster: ClusterOptions): Promise<MissingObject[]> {
  const absent = missing.filter(({ reason }) => reason === "not-found" || reason === "not-served");
  const names = new Set(absent.flatMap(({ namespace }) => namespace ?? []));
  const references = Array.from(names, (name) => ({ apiVersion: "v1", kind: "Namespace", name }));
  const lookups = await readObjects(references, cluster);
  return references
    .filter((_, index) => lookups[index]?.found === "absent")
    .map((it) => ({ ...it, reason: "not-found" }));
}

/** Returns the valid schemas of the custom kinds among `objects`. Without one, a result says that it was guessed. */
async function readSchemas(objects: KindRef[], cluster: ClusterOptions): Promise<string[]> {
  const kinds = [...new Map(objects.map((object) => [`${object.apiVersion} ${object.kind}`, object])).values()];
  const lookups = await Promise.all(kinds.map((kind) => readSchema(kind, cluster)));
  const texts = lookups.flatMap((lookup, index) => {
    if (lookup.found === "error") printNote(`no schema for ${kinds[index]?.kind}: ${lookup.error.message}`);
    return lookup.found === "text" ? [lookup.text] : [];
  });
  return [...new Set(texts)].filter(isValidSchema);
}

function isValidSchema(text: string): boolean {
  try {
    loadSchemas(text);
    return true;
  } catch {
    return false;
  }
}

/** Reads `resources`, which are the operands of `kubectl get`. */
export async function readNamedResources(resources: string[], options: Options): Promise<LiveSources> {
  const cluster = getClusterOptions(options);
  showProgress("Reading from the cluster", true);
  const { stdout, error } = await readResources(resources, cluster, options["all-namespaces"]);
  const objects = await Array.fromAsync(objectsOf(stdout), (listed) => listed.object);
  if (error && objects.length === 0) throw error;
  if (error) reportBadInput(error.message);
  const [schemas, serverVersion] = await Promise.all([readSchemas(objects, cluster), tryReadServerVersion(cluster)]);
  return { sources: [{ name: CLUSTER_FILE, chunks: () => [stdout] }], schemas, serverVersion };
}

/** Streams every object that can be applied, in one namespace or, with `--all-namespaces`, in the whole cluster. */
export async function readAllResources(options: Options): Promise<LiveSources> {
  const cluster = getClusterOptions(options);
  showProgress("Reading from the cluster", true);
  const { resources, error } = await findAllResources(cluster);
  if (error && resources.length === 0) throw error;
  if (error) reportBadInput(error.message);
  const namespace = options["all-namespaces"] ? undefined : await readDefaultNamespace(cluster);
  // Events expire, and nobody applies them.
  const selected = resources.filter((it) => (it.namespaced || !namespace) && !isEvent(it));
  const source = { name: CLUSTER_FILE, chunks: () => listResources(selected, namespace, cluster) };
  const [schemas, serverVersion] = await Promise.all([
    namespace ? listCrds(cluster) : [],
    tryReadServerVersion(cluster),
  ]);
  return { sources: [source], schemas, serverVersion };
}

/** Without the version, the engine infers the release from the live objects. */
async function tryReadServerVersion(cluster: ClusterOptions): Promise<string | undefined> {
  const version = await readServerVersion(cluster);
  return version instanceof ClusterError ? undefined : version;
}

function isEvent({ apiVersion, kind }: KindRef): boolean {
  return kind === "Event" && (apiVersion === "v1" || apiVersion.startsWith("events.k8s.io/"));
}

/** Yields the pages of each list in order. The first pages of the next few lists are requested ahead. */
async function* listResources(
  resources: Resource[],
  namespace: string | undefined,
  cluster: ClusterOptions,
): AsyncGenerator<Uint8Array> {
  const lists = resources.map((resource) => listAllPages(resource, { namespace }, cluster));
  const firstPages = lists.slice(0, MAX_CONCURRENT_PROCESSES).map((list) => list.next());
  for (const [index, list] of lists.entries()) {
    const upcoming = lists[index + MAX_CONCURRENT_PROCESSES];
    if (upcoming) firstPages.push(upcoming.next());
    for (let page = await firstPages.shift(); page && !page.done; page = await list.next()) {
      if (page.value instanceof ClusterError) reportBadInput(`${resources[index]?.name}: ${page.value.message}`);
      else yield Buffer.from(page.value);
    }
  }
}

async function listCrds(cluster: ClusterOptions): Promise<string[]> {
  const texts: string[] = [];
  const resource = { ...CRD_KIND, name: "customresourcedefinitions", namespaced: false };
  for await (const page of listAllPages(resource, { limit: 50 }, cluster)) {
    if (page instanceof ClusterError) printNote(`no schemas for custom kinds: ${page.message}`);
    else texts.push(...findCrds(page));
  }
  return texts;
}
