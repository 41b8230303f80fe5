// The input of one prediction, as the page, the worker and a share link know it.
import type { DiffOptions } from "fieldlens";

export type Settings = Pick<
  DiffOptions,
  | "manager"
  | "preset"
  | "force"
  | "serverSide"
  | "prune"
  | "takeOwnership"
  | "subresource"
  | "write"
  | "namespace"
  | "release"
  | "context"
  | "kubernetesVersion"
>;

/** The texts that have an editor. */
export type Pane = "live" | "manifest" | "previous";

export interface DumpSelection {
  /** The row whose text is `Scene.live`. */
  openRow: number;
  /** The texts of other rows that were edited or applied. An index past the dump's end is a created object. */
  editedRows: Record<number, string>;
}

export interface Scene extends Record<Pane, string> {
  settings: Settings;
  /** Present while `live` is one object of the open dump. */
  dumpSelection?: DumpSelection | undefined;
  /** Present while `live` is a revision from the open watch stream. */
  eventIndex?: number | undefined;
  /** A pasted log with errors to explain. It is never displayed or shared. */
  errorLog?: string | undefined;
}

export interface SchemaFile {
  name: string;
  text: string;
}

export const EMPTY_SCENE: Scene = { live: "", manifest: "", previous: "", settings: {} };
