// Live objects from one kubectl context. Requests are served from a cache, and cache misses are read in batches.
import { type MissingObject, type ObjectRef, toYaml } from "fieldlens";
import {
  type ClusterError,
  type ClusterOptions,
  formatSnapshotHeader,
  type Lookup,
  objectsOf,
  type Reference,
  readDefaultNamespace,
  readObjects,
  readRelease,
  readResources,
  readSchema,
  readServerVersion,
  toMissing,
} from "../../cluster/index.js";
import type { ClusterAccess } from "../protocol.js";
import type { Settings } from "../settings.js";
import type { LiveInput, LiveObject, LiveRequest, LiveSource, LiveSourceEvents } from "./source.js";

/** Collects the requests of consecutive keystrokes, so that typing a name does not run kubectl for every letter. */
const BATCH_DELAY_MS = 300;
/** For what rarely changes: schemas, the server's version and the default namespace. */
const METADATA_TTL_MS = 300_000;

interface CacheEntry {
  value?: unknown;
  /** Unset while a read is in progress. */
  readTime?: number | undefined;
}

interface ObjectState {
  live?: LiveObject;
  missing: MissingObject[];
}

export class Cluster implements LiveSource {
  private readonly cache = new Map<string, CacheEntry>();
  private readonly reportedErrorCodes = new Set<string>();
  private batch: { references: Reference[]; lookups: Promise<Lookup[]>; timer: NodeJS.Timeout } | undefined;
  private pendingReadCount = 0;
  private isClosed = false;

  constructor(
    private readonly access: ClusterAccess,
    private readonly events: LiveSourceEvents,
  ) {}

  get context(): string {
    return this.access.context;
  }

  get label(): string {
    return this.access.context;
  }

  getLiveInput(request: LiveRequest): LiveInput | undefined {
    const options = this.getOptions(request.settings);
    // If the version cannot be read, the engine infers it from the live objects.
    const version = this.getCached("version", METADATA_TTL_MS, async () => {
      const serverVersion = await readServerVersion(options);
      return typeof serverVersion === "string" ? { serverVersion } : {};
    });
    const needsDefault = !request.namespace && request.references.some((reference) => !reference.namespace);
    const namespace = needsDefault
      ? this.getCached("namespace", METADATA_TTL_MS, () => readDefaultNamespace(options))
      : request.namespace;
    if (needsDefault && !namespace) return undefined;

    const { refreshIntervalMs } = request.settings;
    // Half the interval, so that data read just after one refresh is outdated at the next.
    const ttlMs = request.isVisible && refreshIntervalMs > 0 ? refreshIntervalMs / 2 : Number.POSITIVE_INFINITY;
    const states = this.getObjectStates(request.references, namespace, ttlMs, options);
    if (!version || !states) return undefined;
    const { wholeRelease } = request;
    if (!wholeRelease) return this.toLiveInput(states, version, namespace);

    const { targetName, ...query } = wholeRelease;
    // Helm's record costs one request, whereas other tools may need a list of every resource.
    const releaseTtlMs = query.preset === "helm" ? ttlMs : Math.max(ttlMs, METADATA_TTL_MS);
    const release = this.getCached(JSON.stringify([wholeRelease, namespace]), releaseTtlMs, async () => {
      const state = await readRelease(
        states.flatMap(({ live }) => live?.text ?? []),
        { ...query, namespace },
        options,
      );
      if (state.errors[0]) this.reportOnce(state.errors[0], `Objects that left ${targetName} may be missing`);
      return state;
    });
    const memberStates = release && this.getObjectStates(release.references, namespace, ttlMs, options);
    if (!memberStates) return undefined;
    const input = this.toLiveInput([...new Set([...states, ...memberStates])], version, namespace);
    const metadata = [...input.metadata, ...release.settings.map((text) => ({ name: this.context, text }))];
    return { ...input, metadata, previous: release.previous, serverSide: release.isClientSide ? false : undefined };
  }

  getCrds(kinds: ObjectRef[], { settings }: LiveRequest): string[] {
    // If a schema cannot be read it is inferred, which the verdict says.
    return kinds.flatMap((kind) => {
      const key = `schema ${kind.apiVersion} ${kind.kind}`;
      const lookup = this.getCached(key, METADATA_TTL_MS, () => readSchema(kind, this.getOptions(settings)));
      return lookup?.found === "text" ? [lookup.text] : [];
    });
  }

  async listNamespaces(settings: Settings): Promise<string[]> {
    const { stdout } = await readResources(["namespaces"], this.getOptions(settings));
    const names: string[] = [];
    for await (const { object } of objectsOf(stdout)) names.push(object.name);
    return names;
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.batch?.timer);
  }

  private getOptions({ clusterTimeoutMs }: Settings): ClusterOptions {
    return { ...this.access, timeoutMs: clusterTimeoutMs };
  }

  /** Returns undefined until every one of `references` has been read once. */
  private getObjectStates(
    references: Reference[],
    defaultNamespace: string | undefined,
    ttlMs: number,
    options: ClusterOptions,
  ): ObjectState[] | undefined {
    const states = references.map(({ apiVersion, kind, name, namespace = defaultNamespace }) => {
      const reference = { apiVersion, kind, name, namespace };
      return this.getCached<ObjectState>(JSON.stringify(reference), ttlMs, async (previous) =>
        this.toObjectState(reference, await this.addToBatch(reference, options), previous?.live),
      );
    });
    return states.every((state) => state !== undefined) ? states : undefined;
  }

  private toLiveInput(
    states: ObjectState[],
    version: { serverVersion?: string },
    namespace: string | undefined,
  ): LiveInput {
    const header = formatSnapshotHeader({ ...version, missing: states.flatMap((state) => state.missing) });
    const objects = [...new Set(states.flatMap((state) => state.live ?? []))];
    return { objects, metadata: [{ name: this.context, text: header }], namespace };
  }

  private reportOnce({ code, message }: ClusterError, consequence: string): void {
    if (!this.reportedErrorCodes.has(code)) this.events.onError(`${consequence}: ${message}`);
    this.reportedErrorCodes.add(code);
  }

  /** Returns the cached value of `key`, and starts `read` if there is none or it is older than `ttlMs`. */
  private getCached<T>(key: string, ttlMs: number, read: (previous: T | undefined) => Promise<T>): T | undefined {
    const cached = this.cache.get(key);
    const entry = cached ?? {};
    const isOutdated = entry.readTime !== undefined && Date.now() - entry.readTime > ttlMs;
    if ((!cached || isOutdated) && !this.isClosed) {
      this.cache.set(key, entry);
      entry.readTime = undefined;
      this.pendingReadCount += 1;
      read(entry.value as T | undefined)
        .then((value) => Object.assign(entry, { value }))
        .catch((error) => this.events.onError(String(error)))
        .finally(() => {
          entry.readTime = Date.now();
          this.pendingReadCount -= 1;
          if (this.pendingReadCount === 0 && !this.isClosed) this.events.onChange();
        });
    }
    return entry.value as T | undefined;
  }

  private async addToBatch(reference: Reference, options: ClusterOptions): Promise<Lookup> {
    if (!this.batch) {
      const references: Reference[] = [];
      let startBatch = (): void => {};
      const lookups = new Promise<Lookup[]>((resolve) => {
        startBatch = () => {
          this.batch = undefined;
          resolve(readObjects(references, options));
        };
      });
      this.batch = { references, lookups, timer: setTimeout(startBatch, BATCH_DELAY_MS) };
    }
    this.batch.timer.refresh();
    const index = this.batch.references.push(reference) - 1;
    return (await this.batch.lookups)[index] as Lookup;
  }

  /** An unchanged object keeps its identity, so that analyses which depend on it stay cached. */
  private toObjectState(reference: Reference, lookup: Lookup, previous: LiveObject | undefined): ObjectState {
    const missing = toMissing(reference, lookup);
    if (lookup.found === "text") {
      const text = toYaml(lookup.text);
      const live = previous?.text === text ? previous : { name: this.context, text, readTime: 0 };
      live.readTime = Date.now();
      return { live, missing };
    }
    if (lookup.found === "error" && lookup.error.code !== "unknown-kind")
      this.reportOnce(lookup.error, `Cannot read ${this.context}`);
    return { missing };
  }
}
