// Chooses the source of live objects: the cluster if the user has consented to one, and else the configured snapshot.
import { homedir } from "node:os";
import { resolve } from "node:path";
import { decodeText } from "fieldlens";
import { readContexts } from "../../cluster/index.js";
import { readRegularFile } from "../../render/index.js";
import type { ClusterAccess } from "../protocol.js";
import type { Settings } from "../settings.js";
import { tryOrUndefined } from "../try-engine.js";
import { Cluster } from "./cluster.js";
import { Snapshot } from "./snapshot.js";
import type { LiveSource, LiveSourceEvents } from "./source.js";

export class LiveSourceProvider {
  private readonly clustersByContext = new Map<string, Cluster>();
  private readonly snapshotsByPath = new Map<string, Snapshot>();
  private currentAccess: ClusterAccess | undefined;
  private unreadablePreviousPath: string | undefined;

  constructor(private readonly events: LiveSourceEvents) {}

  get access(): ClusterAccess | undefined {
    return this.currentAccess;
  }

  /** Discards all cached data, and reads through `access` from now on. */
  reset(access: ClusterAccess | undefined): void {
    for (const sources of [this.clustersByContext, this.snapshotsByPath]) {
      for (const source of sources.values()) source.close();
      sources.clear();
    }
    this.currentAccess = access;
  }

  /** A relative `settings.snapshot` is resolved against `directory`. `context` overrides that of the consent. */
  async getSource(settings: Settings, directory: string, context?: string): Promise<LiveSource | undefined> {
    if (this.access) {
      const access = { ...this.access, context: context ?? this.access.context };
      const cluster = this.clustersByContext.get(access.context) ?? new Cluster(access, this.events);
      this.clustersByContext.set(access.context, cluster);
      return cluster;
    }
    if (!settings.snapshot) return undefined;
    const path = resolveSettingPath(directory, settings.snapshot);
    const snapshot = this.snapshotsByPath.get(path) ?? new Snapshot(path, this.events);
    this.snapshotsByPath.set(path, snapshot);
    await snapshot.ready;
    return snapshot;
  }

  /** Returns the text of the file that `settings.previous` names, and reports once if it cannot be read. */
  async readPreviousRevision({ previous }: Settings, directory: string): Promise<string | undefined> {
    if (!previous) return undefined;
    const path = resolveSettingPath(directory, previous);
    const file = await readRegularFile(path);
    const text = file && tryOrUndefined(() => decodeText(file.text));
    if (text === undefined && path !== this.unreadablePreviousPath) {
      this.unreadablePreviousPath = path;
      this.events.onError(`The previous revision ${previous} cannot be read.`);
    }
    return text;
  }
}

/** Resolves the path in a setting against `directory`, expanding a leading `~` or `${workspaceFolder}`. */
export function resolveSettingPath(directory: string, path: string): string {
  return resolve(directory, path.replace(/^~(?=$|[\\/])/, homedir).replace(/^\$\{workspaceFolder\}/, "."));
}

/** Returns the contexts of the kubeconfig, the current one first. It sends no request to any cluster. */
export async function listContexts(kubectl: string | undefined): Promise<string[]> {
  const { contexts, current, error } = await readContexts({ kubectl });
  if (error) throw error;
  return contexts.toSorted((a, b) => Number(b === current) - Number(a === current));
}
