import type { DiffOptions, InputFile, ObjectRef } from "fieldlens";
import type { Settings } from "../settings.js";

export interface LiveObject {
  readonly name: string;
  readonly text: string;
  /** The snapshot file that holds it, and the zero-based line there of the first line of `text`. */
  readonly origin?: { uri: string; line: number } | undefined;
  /** When it was last read from the cluster, in milliseconds since the epoch. */
  readTime: number;
}

export interface LiveRequest {
  references: ObjectRef[];
  /** The namespace of references that have none. */
  namespace: string | undefined;
  /** The document that the references come from, which is not its own live object. */
  uri?: string;
  /** Whether the result is in view, in which case outdated data is read again. */
  isVisible: boolean;
  settings: Settings;
  /** Set if `references` are a whole release, whose other live objects and previous revision are needed too. */
  wholeRelease?: Pick<DiffOptions, "manager" | "preset" | "release" | "prune"> & { targetName: string };
}

/** The `live` argument of `diff` for one request. */
export interface LiveInput {
  objects: LiveObject[];
  /** Snapshot headers and unreadable files, from which the engine tells an absent object from an unknown one. */
  metadata: InputFile[];
  /** The namespace that was searched for references that have none, or undefined if all were. */
  namespace: string | undefined;
  /** The manifests of the previous revision, from the release record. */
  previous?: string | undefined;
  /** False if the release record says that the next upgrade applies client-side. */
  serverSide?: boolean | undefined;
}

/** A cluster or a snapshot. Its methods return at once, from cached data. */
export interface LiveSource {
  /** For messages: the context's name, or "the snapshot". */
  readonly label: string;
  /** The kubectl context that commands should name. */
  readonly context?: string;
  /** Returns undefined while the first read is in progress. */
  getLiveInput(request: LiveRequest): LiveInput | undefined;
  /** Returns the CRDs that may define `kinds`. */
  getCrds(kinds: ObjectRef[], request: LiveRequest): string[];
  listNamespaces(settings: Settings): Promise<string[]>;
}

export interface LiveSourceEvents {
  onChange(): void;
  onError(message: string): void;
}

/** Returns the `live` argument of `diff`, in which an `ObjectDiff.liveIndex` indexes `input.objects`. */
export function toLiveFiles(input: LiveInput | undefined): InputFile[] | null {
  const files = input ? [...input.objects, ...input.metadata] : [];
  return files.length > 0 ? files : null;
}

/** Returns values that are identical between two inputs if, and only if, the inputs are equal. */
export function getCacheKeys(input: LiveInput | undefined): unknown[] {
  const metadata = input?.metadata.map((file) => ("text" in file ? file.text : file.error)) ?? [];
  return [input === undefined, input?.previous, ...(input?.objects ?? []), ...metadata];
}
