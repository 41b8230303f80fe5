// Reads the rest of a release: Helm's previous revision, the object that configures it, and its other members.
import { gunzipSync } from "node:zlib";
import { type DiffOptions, identifyRelease, listObjects, type ReleaseIdentity } from "fieldlens";
import { ClusterError, type ClusterOptions } from "./kubectl.js";
import { type Reference, readObjects } from "./objects.js";
import { findAllResources, getJson, listAllPages, type Resource } from "./requests.js";

export type ReleaseQuery = Pick<DiffOptions, "manager" | "preset" | "release" | "namespace" | "prune">;

export interface ReleaseState {
  /** The manifests of the deployed revision of a Helm release. */
  previous?: string;
  /** True if Helm's record says that the next upgrade applies client-side by default. */
  isClientSide?: boolean;
  /** The objects of the release that the manifests do not name, as far as they exist. */
  references: Reference[];
  /** The Application, Kustomization or HelmRelease of the release. */
  settings: string[];
  /** Why some members may be missing from `references`. */
  errors: ClusterError[];
}

interface ListedItem {
  metadata: { name: string; namespace?: string; labels?: Record<string, string> };
}

interface HelmRecord extends ListedItem {
  data?: { release?: string };
}

interface SettingsObject extends ListedItem {
  status?: {
    inventory?: { entries?: { id: string; v: string }[] };
    resources?: { group?: string; version: string; kind: string; namespace?: string; name: string }[];
  };
}

/** Finds the release that the `live` objects of some manifests belong to, and reads what else `diff` needs of it. */
export async function readRelease(live: string[], query: ReleaseQuery, options: ClusterOptions): Promise<ReleaseState> {
  const { prune, ...identityOptions } = query;
  const state: ReleaseState = { references: [], settings: [], errors: [] };
  const release = identifyRelease(
    live.map((text) => ({ name: "live", text, hasRanges: false })),
    identityOptions,
  );
  if (!release) return state;

  const settings = await readSettings(release, options);
  if (settings) state.settings.push(JSON.stringify(settings));
  const record = release.preset === "helm" ? await readHelmRecord(release, options) : undefined;
  if (record) {
    const manifests = record.manifest?.trim() ? listObjects(record.manifest) : [];
    const references = manifests.map(({ object }) => ({ ...object, namespace: object.namespace ?? release.namespace }));
    return { ...state, previous: record.manifest ?? "", isClientSide: record.apply_method !== "ssa", references };
  }
  if (prune === false) return state;
  const inventory = settings && listInventory(settings);
  return inventory ? { ...state, references: inventory } : { ...state, ...(await searchMembers(release, options)) };
}

/** Returns the record of the revision that `helm upgrade` starts from: the deployed one, or else the last. */
async function readHelmRecord(
  { name, namespace, settings }: ReleaseIdentity,
  options: ClusterOptions,
): Promise<{ manifest?: string; apply_method?: string } | undefined> {
  // helm-controller stores the record in the namespace of the HelmRelease.
  const namespaces = new Set([settings?.namespace, namespace].filter((it) => it !== undefined));
  for (const status of ["status=deployed", "status in (failed,superseded)"]) {
    const query = new URLSearchParams({ labelSelector: `owner=helm,name=${name},${status}` });
    for (const storageNamespace of namespaces) {
      for (const resource of ["secrets", "configmaps"]) {
        const path = `/api/v1/namespaces/${encodeURIComponent(storageNamespace)}/${resource}?${query}`;
        const response = await getJson<{ items?: HelmRecord[] }>(path, options);
        const records = response instanceof ClusterError ? [] : (response.body.items ?? []);
        const [last] = records.toSorted(
          (a, b) => Number(b.metadata.labels?.version) - Number(a.metadata.labels?.version),
        );
        const stored = last?.data?.release;
        if (stored) return decodeHelmRecord(resource === "secrets" ? Buffer.from(stored, "base64").toString() : stored);
      }
    }
  }
  return undefined;
}

/** A record is gzipped JSON in base64. Returns undefined for one that is corrupt. */
function decodeHelmRecord(encoded: string): object | undefined {
  try {
    return JSON.parse(gunzipSync(Buffer.from(encoded, "base64")).toString());
  } catch {
    return undefined;
  }
}

/** Returns the object that configures `release`, if the cluster has exactly one of that name and it can be read. */
async function readSettings(
  { settings }: ReleaseIdentity,
  options: ClusterOptions,
): Promise<SettingsObject | undefined> {
  if (!settings) return undefined;
  const { apiVersion, kind, name, namespace } = settings;
  if (namespace) {
    const [lookup] = await readObjects([{ apiVersion, kind, name, namespace }], options);
    return lookup?.found === "text" ? JSON.parse(lookup.text) : undefined;
  }
  const query = new URLSearchParams({ fieldSelector: `metadata.name=${name}` });
  const response = await getJson<{ items?: SettingsObject[] }>(
    `/apis/${apiVersion}/${kind.toLowerCase()}s?${query}`,
    options,
  );
  return response instanceof ClusterError || response.body.items?.length !== 1 ? undefined : response.body.items[0];
}

/** Returns the objects that the status of a Kustomization or an Application lists. */
function listInventory({ status }: SettingsObject): Reference[] | undefined {
  const fluxEntries = status?.inventory?.entries?.map(({ id, v: version }) => {
    // The id is `NAMESPACE_NAME_GROUP_KIND`, in which `__` stands for a colon in the name.
    const [, namespace, name = "", group, kind = ""] = /^([^_]*)_(.*)_([^_]*)_([^_]*)$/.exec(id) ?? [];
    return { group, version, kind, namespace, name: name.replaceAll("__", ":") };
  });
  return (fluxEntries ?? status?.resources)?.map(({ group, version, kind, namespace, name }) => ({
    apiVersion: group ? `${group}/${version}` : version,
    kind,
    namespace: namespace || undefined,
    name,
  }));
}

/** Lists every resource, in the namespaces of `release`, for objects whose metadata names the release. */
async function searchMembers(
  release: ReleaseIdentity,
  options: ClusterOptions,
): Promise<Pick<ReleaseState, "references" | "errors">> {
  const { resources, error } = await findAllResources(options);
  const found = { references: [] as Reference[], errors: error ? [error] : [] };
  const search = async (resource: Resource, namespace: string | undefined): Promise<void> => {
    for await (const page of listAllPages(resource, { namespace, labelSelector: release.labelSelector }, options)) {
      if (page instanceof ClusterError) {
        found.errors.push(page);
        continue;
      }
      const metadata = (JSON.parse(page) as { items?: ListedItem[] }).items?.map((item) => item.metadata) ?? [];
      const marked = metadata.filter((it) => JSON.stringify(it).includes(release.trackingText));
      const { apiVersion, kind } = resource;
      found.references.push(...marked.map(({ name, namespace }) => ({ apiVersion, kind, namespace, name })));
    }
  };
  const searchable = resources.filter(({ kind }) => kind !== "Event");
  await Promise.all(
    searchable.flatMap((it) =>
      (it.namespaced ? release.namespaces : [undefined]).map((namespace) => search(it, namespace)),
    ),
  );
  return found;
}
