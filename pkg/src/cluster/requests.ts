// Single GET requests through `kubectl get --raw`, and the discovery of resources.
import { ClusterError, type ClusterOptions, runKubectl } from "./kubectl.js";

export interface KindRef {
  apiVersion: string;
  kind: string;
}

/** A kind that the cluster serves. */
export interface Resource extends KindRef {
  /** The plural that is used in URLs. */
  name: string;
  namespaced: boolean;
}

/** The body of a response, as text and parsed. Only the text keeps integers beyond 2^53 exact. */
export interface JsonResponse<Body> {
  text: string;
  body: Body;
}

export type ListResponse = JsonResponse<{ metadata?: { continue?: string } }>;

export interface ListOptions {
  /** All namespaces by default. */
  namespace?: string | undefined;
  labelSelector?: string | undefined;
  /** The number of objects in a response. */
  limit?: number | undefined;
  continueToken?: string | undefined;
}

const API_VERSION = /^([a-z0-9][a-z0-9.-]*\/)?[a-z0-9][a-z0-9-]*$/;
const DEFAULT_PAGE_SIZE = 500;

export async function getJson<Body>(path: string, options: ClusterOptions): Promise<JsonResponse<Body> | ClusterError> {
  const { stdout, error } = await runKubectl("get", [`--raw=${path}`], options);
  if (error) return error;
  try {
    const text = stdout.toString();
    return { text, body: JSON.parse(text) ?? {} };
  } catch {
    return new ClusterError("other", `the response for ${path} is not JSON`);
  }
}

/** Returns the `gitVersion` of the API server, such as `v1.34.3-eks-1`. */
export async function readServerVersion(options: ClusterOptions): Promise<string | undefined | ClusterError> {
  const response = await getJson<{ gitVersion?: string }>("/version", options);
  return response instanceof ClusterError ? response : response.body.gitVersion;
}

/** Returns the resource of a kind, or an error with the code "unknown-kind" if the cluster does not serve it. */
export async function findResource(
  { apiVersion, kind }: KindRef,
  options: ClusterOptions,
): Promise<Resource | ClusterError> {
  const notServed = new ClusterError("unknown-kind", `the cluster has no such kind: ${kind} in ${apiVersion}`);
  if (!API_VERSION.test(apiVersion)) return notServed;
  const response = await getJson<{ resources?: Omit<Resource, "apiVersion">[] }>(getApiPath(apiVersion), options);
  if (response instanceof ClusterError) return response.code === "absent" ? notServed : response;
  const resource = response.body.resources?.find((it) => it.kind === kind && !it.name.includes("/"));
  return resource ? { apiVersion, kind, name: resource.name, namespaced: resource.namespaced } : notServed;
}

/** As `findResource`, at any other version of the kind's API group. */
export async function findResourceAtOtherVersion(
  { apiVersion, kind }: KindRef,
  options: ClusterOptions,
): Promise<Resource | ClusterError | undefined> {
  const group = API_VERSION.exec(apiVersion)?.[1]?.slice(0, -1);
  if (!group) return undefined;
  const response = await getJson<{ versions?: { groupVersion: string }[] }>(`/apis/${group}`, options);
  if (response instanceof ClusterError) return response.code === "absent" ? undefined : response;
  for (const { groupVersion } of response.body.versions ?? []) {
    if (groupVersion === apiVersion) continue;
    const resource = await findResource({ apiVersion: groupVersion, kind }, options);
    if (!(resource instanceof ClusterError && resource.code === "unknown-kind")) return resource;
  }
  return undefined;
}

/** Returns every resource that can be listed and patched. With an error, discovery failed for some groups or all. */
export async function findAllResources(
  options: ClusterOptions,
): Promise<{ resources: Resource[]; error: ClusterError | undefined }> {
  const { stdout, error } = await runKubectl("api-resources", ["--verbs=list,patch", "--no-headers"], options);
  const rows = stdout.toString().matchAll(/^(\S+) .*?(\S+) +(true|false) +(\S+) *\r?$/gm);
  const resources = Array.from(rows, ([, name = "", apiVersion = "", namespaced, kind = ""]) => ({
    apiVersion,
    kind,
    name,
    namespaced: namespaced === "true",
  }));
  return { resources, error };
}

/** Returns one page of a list. */
export function listPage(
  resource: Resource,
  { namespace, labelSelector, limit = DEFAULT_PAGE_SIZE, continueToken }: ListOptions,
  options: ClusterOptions,
): Promise<ListResponse | ClusterError> {
  const query = new URLSearchParams({ limit: String(limit) });
  if (labelSelector) query.set("labelSelector", labelSelector);
  if (continueToken) query.set("continue", continueToken);
  return getJson(`${getCollectionPath(resource, namespace)}?${query}`, options);
}

/** Yields the text of each page of a list. An error is the last item. */
export async function* listAllPages(
  resource: Resource,
  listOptions: ListOptions,
  options: ClusterOptions,
): AsyncGenerator<string | ClusterError> {
  let continueToken: string | undefined;
  do {
    const page = await listPage(resource, { ...listOptions, continueToken }, options);
    yield page instanceof ClusterError ? page : page.text;
    continueToken = page instanceof ClusterError ? undefined : page.body.metadata?.continue;
  } while (continueToken);
}

export function getCollectionPath({ apiVersion, name, namespaced }: Resource, namespace: string | undefined): string {
  const scope = namespaced && namespace ? `/namespaces/${encodeURIComponent(namespace)}` : "";
  return `${getApiPath(apiVersion)}${scope}/${encodeURIComponent(name)}`;
}

export function getApiPath(apiVersion: string): string {
  return `${apiVersion.includes("/") ? "/apis" : "/api"}/${apiVersion}`;
}
