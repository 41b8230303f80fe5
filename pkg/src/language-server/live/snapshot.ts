// Live objects from a file or a directory, which is read again when it changes.
import { createReadStream, type FSWatcher, watch } from "node:fs";
import { stat } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { findCrds, type InputFile, type ListedObject, type ObjectRef, pairObjects } from "fieldlens";
import { objectsOf } from "../../cluster/index.js";
import { listDataFiles, toUri } from "../files.js";
import { CrdCollection } from "../schemas.js";
import type { LiveInput, LiveObject, LiveRequest, LiveSource, LiveSourceEvents } from "./source.js";

const RELOAD_DEBOUNCE_MS = 100;

interface SnapshotObject extends LiveObject {
  reference: ObjectRef;
  uri: string;
  hasManagedFields: boolean;
}

interface SnapshotFile {
  /** The modification time and size when it was read. */
  version: string;
  objects: SnapshotObject[];
  crds: string[];
  metadata: InputFile[];
}

interface Pairing {
  namespace: string | undefined;
  uri: string | undefined;
  objects: SnapshotObject[];
}

export class Snapshot implements LiveSource {
  readonly label = "the snapshot";
  /** Resolves when the latest load is complete. */
  ready: Promise<void>;
  private files = new Map<string, SnapshotFile>();
  /** Narrows down the candidates that the engine pairs, since a snapshot may be a dump of a whole cluster. */
  private objectsByName = new Map<string, SnapshotObject[]>();
  /** The latest result for each list of references, since an edit asks again for every document of its file. */
  private pairings = new WeakMap<ObjectRef[], Pairing>();
  private crds = new CrdCollection();
  private metadata: InputFile[] = [];
  private reportedError: string | undefined;
  private watchers: FSWatcher[] = [];
  private reloadTimer: NodeJS.Timeout | undefined;
  private isClosed = false;

  constructor(
    private readonly path: string,
    private readonly events: LiveSourceEvents,
  ) {
    this.ready = this.load();
  }

  getLiveInput({ references, namespace, uri, wholeRelease }: LiveRequest): LiveInput {
    let pairing = this.pairings.get(references);
    if (!pairing || pairing.namespace !== namespace || pairing.uri !== uri) {
      pairing = { namespace, uri, objects: this.findLiveObjects(references, namespace, uri) };
      this.pairings.set(references, pairing);
    }
    const others = wholeRelease ? this.listObjectsBeside(pairing.objects) : [];
    return { objects: [...new Set([...pairing.objects, ...others])], metadata: this.metadata, namespace };
  }

  getCrds(kinds: ObjectRef[]): string[] {
    return this.crds.select(kinds);
  }

  async listNamespaces(): Promise<string[]> {
    const objects = [...this.objectsByName.values()].flat();
    return [...new Set(objects.flatMap(({ reference }) => reference.namespace ?? []))].sort();
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.reloadTimer);
    this.watchDirectories([]);
  }

  private findLiveObjects(
    references: ObjectRef[],
    namespace: string | undefined,
    uri: string | undefined,
  ): SnapshotObject[] {
    const names = new Set(references.map(({ name }) => name));
    const candidates = [...names].flatMap((name) => this.objectsByName.get(name) ?? []).filter((it) => it.uri !== uri);
    return pairObjects(
      candidates.map((it) => it.reference),
      references,
      { namespace },
    ).flatMap((indexes) => {
      const matches = indexes.flatMap((index) => candidates[index] ?? []);
      // A directory may hold manifests beside the objects that were saved from them.
      return matches.some((it) => it.hasManagedFields) ? matches.filter((it) => it.hasManagedFields) : matches;
    });
  }

  /** Returns what may belong to the same release as `objects`: their namespaces' objects, and cluster-scoped ones. */
  private listObjectsBeside(objects: SnapshotObject[]): SnapshotObject[] {
    const namespaces = new Set([undefined, ...objects.map(({ reference }) => reference.namespace)]);
    return [...this.objectsByName.values()]
      .flat()
      .filter((it) => it.hasManagedFields && namespaces.has(it.reference.namespace));
  }

  private async load(): Promise<void> {
    const isDirectory = (await stat(this.path).catch(() => undefined))?.isDirectory();
    const paths = isDirectory ? await listDataFiles(this.path) : [this.path];
    this.watchDirectories([dirname(this.path), ...(isDirectory ? [this.path, ...paths.map(dirname)] : [])]);
    const files = new Map<string, SnapshotFile>();
    for (const path of paths) files.set(path, await readSnapshotFile(path, this.files.get(path)));

    this.files = files;
    this.crds = new CrdCollection([...files.values()].flatMap((file) => file.crds));
    this.metadata = [...files.values()].flatMap((file) => file.metadata);
    this.objectsByName = new Map();
    this.pairings = new WeakMap();
    for (const object of [...files.values()].flatMap((file) => file.objects)) {
      const { name } = object.reference;
      if (!this.objectsByName.get(name)?.push(object)) this.objectsByName.set(name, [object]);
    }
    const unreadable = this.metadata.find((file) => "error" in file);
    const error = unreadable && `The snapshot ${unreadable.name} cannot be read: ${unreadable.error}`;
    if (error && error !== this.reportedError) this.events.onError(error);
    this.reportedError = error;
  }

  /** Watches directories instead of files, since most programs save by replacing the file. */
  private watchDirectories(directories: string[]): void {
    for (const watcher of this.watchers.splice(0)) watcher.close();
    for (const directory of this.isClosed ? [] : new Set(directories)) {
      const scheduleReload = (_event: string, name: string | null): void => {
        if (directory === dirname(this.path) && name !== basename(this.path)) return;
        clearTimeout(this.reloadTimer);
        this.reloadTimer = setTimeout(() => {
          this.ready = this.ready.then(() => this.load());
          this.events.onChange();
        }, RELOAD_DEBOUNCE_MS);
      };
      try {
        this.watchers.push(watch(directory, { persistent: false }, scheduleReload).on("error", () => {}));
      } catch {
        // The directory does not exist, or the watch limit is reached. The refresh command still reloads it.
      }
    }
  }
}

async function readSnapshotFile(path: string, previous: SnapshotFile | undefined): Promise<SnapshotFile> {
  const file: SnapshotFile = { version: "", objects: [], crds: [], metadata: [] };
  const name = basename(path);
  try {
    const status = await stat(path);
    if (!status.isFile()) throw new Error("it is not a regular file");
    const version = `${status.mtimeMs} ${status.size}`;
    if (previous?.version === version) return previous;
    for await (const listed of objectsOf(createReadStream(path))) {
      if (listed.type === "crd") file.crds.push(...findCrds(listed.text));
      if (listed.type === "open-api") file.crds.push(listed.text);
      else if (listed.type === "snapshot") file.metadata.push({ name, text: listed.text });
      else file.objects.push(toSnapshotObject(listed, path, status.mtimeMs));
    }
    return { ...file, version };
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === "ENOENT";
    file.metadata.push({ name, error: isMissing ? "it does not exist" : (error as Error).message });
    return file;
  }
}

function toSnapshotObject(
  { object, range, text, hasManagedFields }: ListedObject,
  path: string,
  readTime: number,
): SnapshotObject {
  const uri = toUri(path);
  const hasOriginalLines = text.trimEnd().split("\n").length === range.end.line - range.start.line + 1;
  const origin = hasOriginalLines ? { uri, line: range.start.line - 1 } : undefined;
  return {
    name: `${basename(path)}#L${range.start.line}`,
    text,
    origin,
    readTime,
    reference: object,
    uri,
    hasManagedFields,
  };
}
