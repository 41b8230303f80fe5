// Reads many objects by name, with few requests and few processes.
import { FieldlensError, type ListedObject, listObjects, pairObjects, split } from "fieldlens";
import { readDefaultNamespace } from "./config.js";
import {
  ClusterError,
  type ClusterOptions,
  formatFlags,
  type KubectlResult,
  LOG_RESPONSES,
  MAX_CONCURRENT_PROCESSES,
  runKubectl,
} from "./kubectl.js";
import {
  findResource,
  findResourceAtOtherVersion,
  getCollectionPath,
  getJson,
  type KindRef,
  listPage,
  type Resource,
} from "./requests.js";

export interface Reference extends KindRef {
  name: string;
  namespace?: string | undefined;
}

/**
 * An object or a schema as JSON or YAML, or why there is none. `isOtherVersion` is set if the cluster does not serve the
 * requested API version, and has the object at another.
 */
export type Lookup =
  | { found: "text"; text: string; isOtherVersion?: boolean }
  | { found: "absent" }
  | { found: "error"; error: ClusterError };

type Lookups = Map<Reference, Lookup>;

/** A list takes two more processes, which cost about as much as this many gets in a process that runs anyway. */
const MIN_OBJECTS_FOR_LIST = 10;
const MIN_BATCH_SIZE = 10;
/** A list returns at most this many times the requested objects. Any that it misses are read with gets. */
const MAX_LIST_FACTOR = 4;
const ABSENT: Lookup = { found: "absent" };

/** Runs `kubectl get` for resources as people name them: `deploy/web`, `cm,secret`. */
export function readResources(
  resources: string[],
  options: ClusterOptions,
  allNamespaces = false,
): Promise<KubectlResult> {
  const scope = allNamespaces ? ["--all-namespaces"] : formatFlags({ namespace: options.namespace });
  const args = ["--output=yaml", "--show-managed-fields", LOG_RESPONSES, ...scope, "--", ...resources];
  return runKubectl("get", args, options);
}

/** Returns a lookup for each of `references`, in order. The failure of one does not affect the others. */
export async function readObjects(references: Reference[], options: ClusterOptions): Promise<Lookup[]> {
  const defaultNamespace = references.every((it) => it.namespace) ? "" : await readDefaultNamespace(options);
  const requests = references.map(({ apiVersion, kind, name, namespace }) => ({
    apiVersion,
    kind,
    name,
    namespace: namespace || defaultNamespace,
  }));
  const lookups: Lookups = new Map(requests.filter((it) => !isAddressable(it)).map((it) => [it, ABSENT]));
  const getPending = (): Reference[] => requests.filter((request) => !lookups.has(request));

  const collections = groupReferences(getPending(), (it) => [it.apiVersion, it.kind, it.namespace]);
  const large = collections.filter((collection) => collection.length >= MIN_OBJECTS_FOR_LIST);
  await Promise.all(large.map((collection) => readWithList(collection, lookups, options)));

  const pending = getPending();
  const batchSize = Math.max(MIN_BATCH_SIZE, Math.ceil(pending.length / MAX_CONCURRENT_PROCESSES));
  await Promise.all(splitIntoBatches(pending, batchSize).map((batch) => readBatch(batch, lookups, options)));

  // A failed batch does not show which of its missing objects failed and which are absent.
  const kinds = groupReferences(getPending(), (it) => [it.apiVersion, it.kind]);
  await Promise.all(kinds.map((sameKind) => readIndividually(sameKind, lookups, options)));
  return requests.map((request) => lookups.get(request) as Lookup);
}

/** No object can have a name or a namespace that is not a valid segment of a URL path. */
function isAddressable({ name, namespace }: Reference): boolean {
  return name !== "" && [name, namespace ?? ""].every((segment) => !/[/%]|^\.\.?$/.test(segment));
}

function groupReferences(references: Reference[], getKey: (it: Reference) => unknown[]): [Reference, ...Reference[]][] {
  return [...Map.groupBy(references, (it) => JSON.stringify(getKey(it))).values()] as [Reference, ...Reference[]][];
}

function splitIntoBatches<T>(items: T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}

/** Reads `references`, which share a kind and a namespace, with one list. If that fails, they stay pending. */
async function readWithList(
  references: [Reference, ...Reference[]],
  lookups: Lookups,
  options: ClusterOptions,
): Promise<void> {
  const resource = await findResource(references[0], options);
  if (resource instanceof ClusterError) return;
  const listOptions = { namespace: references[0].namespace, limit: references.length * MAX_LIST_FACTOR };
  const page = await listPage(resource, listOptions, options);
  if (page instanceof ClusterError) return;
  await recordObjects(page.text, references, lookups, !page.body.metadata?.continue);
}

/** Reads `references` with one process, which sends a get for each. */
async function readBatch(references: Reference[], lookups: Lookups, options: ClusterOptions): Promise<void> {
  const stubs = references.map(({ apiVersion, kind, name, namespace }) =>
    JSON.stringify({ apiVersion, kind, metadata: { name, namespace } }),
  );
  const args = ["--output=json", "--show-managed-fields", "--ignore-not-found", LOG_RESPONSES, "--filename=-"];
  const { stdout, error } = await runKubectl("get", args, options, stubs.join("\n"));
  await recordObjects(stdout, references, lookups, !error);
}

/** Records those of `references` that `response` holds. If `isComplete`, the others are absent. */
async function recordObjects(
  response: string | Uint8Array,
  references: Reference[],
  lookups: Lookups,
  isComplete: boolean,
): Promise<void> {
  let objects: ListedObject[];
  try {
    objects = await Array.fromAsync(objectsOf(response));
  } catch (error) {
    if (error instanceof FieldlensError) return;
    throw error;
  }
  const identities = objects.map((listed) => listed.object);
  for (const [index, matches] of pairObjects(identities, references).entries()) {
    const [reference, candidates] = [references[index] as Reference, matches.map((it) => objects[it] as ListedObject)];
    const match = candidates.find(({ object }) => object.apiVersion === reference.apiVersion) ?? candidates[0];
    if (match) lookups.set(reference, { found: "text", text: match.text });
    else if (isComplete) lookups.set(reference, ABSENT);
  }
}

/** Reads `references`, which share a kind, with a process for each. */
async function readIndividually(
  references: [Reference, ...Reference[]],
  lookups: Lookups,
  options: ClusterOptions,
): Promise<void> {
  const requested = await findResource(references[0], options);
  const notServed = requested instanceof ClusterError && requested.code === "unknown-kind" ? requested : undefined;
  const resource = notServed ? ((await findResourceAtOtherVersion(references[0], options)) ?? notServed) : requested;
  let sharedFailure: Lookup | undefined;
  for (const batch of splitIntoBatches(references, MAX_CONCURRENT_PROCESSES)) {
    const results = await Promise.all(batch.map((it) => sharedFailure ?? readObject(resource, it, options)));
    for (const [index, lookup] of results.entries()) {
      lookups.set(batch[index] as Reference, notServed ? markNotServed(lookup, notServed) : lookup);
    }
    // The rest would most likely fail too, and each could take the whole timeout.
    if (results.every((lookup) => lookup.found === "error")) sharedFailure = results[0];
  }
}

function markNotServed(lookup: Lookup, error: ClusterError): Lookup {
  if (lookup.found === "absent") return { found: "error", error };
  return lookup.found === "text" ? { ...lookup, isOtherVersion: true } : lookup;
}

async function readObject(
  resource: Resource | ClusterError,
  { name, namespace }: Reference,
  options: ClusterOptions,
): Promise<Lookup> {
  if (resource instanceof ClusterError) return { found: "error", error: resource };
  return readPath(`${getCollectionPath(resource, namespace)}/${encodeURIComponent(name)}`, options);
}

export async function readPath(path: string, options: ClusterOptions): Promise<Lookup> {
  const response = await getJson(path, options);
  if (!(response instanceof ClusterError)) return { found: "text", text: response.text };
  return response.code === "absent" ? ABSENT : { found: "error", error: response };
}

export async function* objectsOf(dump: Parameters<typeof split>[0]): AsyncGenerator<ListedObject> {
  for await (const piece of split(dump)) yield* listObjects(piece);
}
