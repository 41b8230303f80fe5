// Opens files, each in the role that the engine's classification gives it.
import { classify, type DocumentType, explainError, isWatchStream, loadSchemas, split } from "fieldlens";
import { toInputError } from "../model/errors.js";
import type { Dump, Timeline } from "../model/prediction.js";
import type { Pane, SchemaFile } from "../model/scene.js";
import { auditDump, getRowText, readDump, setOpenDump } from "./dump.js";
import { getSchemas } from "./schemas.js";
import { checkFileSize, joinDocuments, readChunks, readText } from "./text.js";
import { readTimeline } from "./timeline.js";

export type FileRole = Pane | "schema" | "errorLog" | "watchStream";

export interface OpenedFiles {
  /** With `dump`, `live` is its first object. */
  texts: Partial<Record<Pane | "errorLog", string>>;
  dump?: Dump;
  timeline?: Timeline;
  schemas: SchemaFile[];
}

const MAX_DUMP_BYTES = 512 << 20;
/** A longer paste is opened like a file, and listed if it holds several objects. */
const MAX_PASTE_LENGTH = 500_000;

/** A file that starts with a watch stream shows it within this many bytes. */
const STREAM_PROBE_BYTES = 4 << 20;
/** Only the end of a longer log is searched for errors. */
const MAX_LOG_BYTES = 32 << 20;
/** The types of a text that holds no usable object. An object's own status may quote an error too. */
const NON_OBJECT_TYPES: DocumentType[] = ["other", "invalid", "template"];

function isErrorLog(text: string | Uint8Array): boolean {
  try {
    return explainError(text).errors.length > 0;
  } catch (error) {
    toInputError(error);
    return false;
  }
}

/** Returns the type of the first piece of `file` that holds more than CRDs. */
async function classifyFile(file: File): Promise<DocumentType> {
  let fileType: DocumentType = "other";
  try {
    for await (const piece of split(readChunks(file))) {
      const type = piece.holdsObjects ? classify(piece) : "other";
      if (type === "crd") fileType = type;
      else if (type !== "other") return type;
    }
  } catch (error) {
    // The error is reported when the file is read in its role.
    toInputError(error);
  }
  return fileType;
}

/** `target` is where the user dropped or opened `file`. It decides, unless no pane can hold the content. */
async function detectRole(file: File, target: FileRole | undefined): Promise<FileRole> {
  if (target === "schema") return target;
  const type = await classifyFile(file);
  const head = new Uint8Array(await file.slice(0, STREAM_PROBE_BYTES).arrayBuffer());
  if (NON_OBJECT_TYPES.includes(type) && isErrorLog(new Uint8Array(await file.slice(-MAX_LOG_BYTES).arrayBuffer())))
    return "errorLog";
  if (type !== "manifest" && isWatchStream(head)) return "watchStream";
  switch (type) {
    case "open-api":
      return "schema";
    case "crd":
      return target === undefined || target === "live" ? "schema" : target;
    case "manifest":
    case "patch":
    case "template":
      return target ?? "manifest";
    default:
      return target ?? "live";
  }
}

async function isBlank(file: File): Promise<boolean> {
  return file.size <= STREAM_PROBE_BYTES && (await file.text()).trim() === "";
}

async function readJoined(files: File[]): Promise<string> {
  const texts = await Promise.all(files.map((file) => readText(file)));
  return joinDocuments(texts);
}

export async function openFiles(
  files: File[],
  target: FileRole | undefined,
  onProgress: (fraction: number) => void,
): Promise<OpenedFiles> {
  const filesByRole: Record<FileRole, File[]> = {
    live: [],
    manifest: [],
    previous: [],
    schema: [],
    errorLog: [],
    watchStream: [],
  };
  for (const file of files) {
    checkFileSize(file, MAX_DUMP_BYTES);
    if (!(await isBlank(file))) filesByRole[await detectRole(file, target)].push(file);
    else if (files.length === 1)
      throw new Error(`${file.name} is empty. Check that the command that wrote it succeeded.`);
  }

  const opened: OpenedFiles = { texts: {}, schemas: [] };
  for (const file of filesByRole.schema)
    opened.schemas.push({ name: file.name, text: await readText(file, loadSchemas) });
  for (const role of ["manifest", "previous", "errorLog"] as const)
    if (filesByRole[role].length > 0) opened.texts[role] = await readJoined(filesByRole[role]);
  const [watchStream] = filesByRole.watchStream;
  if (watchStream) return { ...opened, timeline: await readTimeline(watchStream, { schemas: getSchemas(false) }) };
  if (filesByRole.live.length === 0) return opened;

  const { content, errors } = await readDump(filesByRole.live, onProgress);
  if (content.objects.length > 1 || content.snapshotHeader !== undefined) {
    setOpenDump(content);
    opened.dump = auditDump(errors, { schemas: getSchemas(true) });
  }
  opened.texts.live = opened.dump ? getRowText(0) : await readJoined(filesByRole.live);
  return opened;
}

/** Returns true if `text`, pasted into `pane`, is handled like a file and does not belong in the editor. */
export function opensAsFile(text: string, pane: Pane): boolean {
  if (pane === "live" && text.length > MAX_PASTE_LENGTH) return true;
  const type = classify(text);
  if (NON_OBJECT_TYPES.includes(type) && isErrorLog(text)) return true;
  return pane === "live" && (type === "snapshot" || (type !== "manifest" && isWatchStream(text)));
}
