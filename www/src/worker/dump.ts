// The open dump or snapshot. The texts of its objects stay in the worker, and the page gets a row for each.
import {
  findCrds,
  type InputError,
  type ListedObject,
  listObjects,
  type Piece,
  pairObjects,
  type SchemaOptions,
  type SourceFile,
  split,
  startAudit,
} from "fieldlens";
import { toInputError } from "../model/errors.js";
import type { Dump } from "../model/prediction.js";
import type { DumpSelection, Scene } from "../model/scene.js";
import { readChunks } from "./text.js";

/** Up to this length, `diff` gets the whole dump, and can then also find the objects that would be pruned. */
const MAX_WHOLE_DUMP_LENGTH = 2 << 20;
export const SNAPSHOT_FILE_NAME = "snapshot";

export interface DumpContent {
  objects: ListedObject[];
  /** The header that `fieldlens snapshot` writes. */
  snapshotHeader: string | undefined;
  /** Also the OpenAPI documents of a snapshot. */
  crds: string[];
  textLength: number;
}

let openDump: DumpContent = { objects: [], snapshotHeader: undefined, crds: [], textLength: 0 };

export const getOpenDump = (): Readonly<DumpContent> => openDump;

export function getRowText(row: number): string {
  return openDump.objects[row]?.text ?? "";
}

/** Yields the pieces of `files`, and reports progress from 0 to 1. A file that cannot be split goes to `errors`. */
async function* readPieces(
  files: File[],
  errors: InputError[],
  onProgress: (fraction: number) => void,
): AsyncGenerator<Piece> {
  const totalBytes = files.reduce((sum, { size }) => sum + size, 0);
  let completedBytes = 0;
  for (const file of files) {
    try {
      for await (const piece of split(readChunks(file))) {
        yield piece;
        onProgress((completedBytes + piece.bytesRead) / totalBytes);
      }
    } catch (error) {
      errors.push(toInputError(error));
    }
    completedBytes += file.size;
  }
}

/** Lists the objects and CRDs in `files`. */
export async function readDump(
  files: File[],
  onProgress: (fraction: number) => void,
): Promise<{ content: DumpContent; errors: InputError[] }> {
  const content: DumpContent = { objects: [], snapshotHeader: undefined, crds: [], textLength: 0 };
  const errors: InputError[] = [];
  for await (const piece of readPieces(files, errors, onProgress)) {
    try {
      const listed = listObjects(piece);
      for (const object of listed) {
        if (object.type === "snapshot") content.snapshotHeader = object.text;
        else if (object.type === "open-api") content.crds.push(object.text);
        else if (object.type !== "other") content.objects.push(object);
      }
      if (listed.some(({ type }) => type === "crd")) content.crds.push(...findCrds(piece));
      content.textLength += piece.text.length;
    } catch (error) {
      errors.push(toInputError(error));
    }
  }
  return { content, errors };
}

export function setOpenDump(content: DumpContent): void {
  openDump = content;
}

/** Audits the open dump. `options` includes the dump's own CRDs, wherever in it they are. */
export function auditDump(errors: InputError[], options: SchemaOptions): Dump {
  const auditor = startAudit(options);
  const rows = openDump.objects.map(({ object, text }) => {
    const { managers = [], findings = [] } = auditor.add(text)[0] ?? {};
    return { object, managers, findings: findings.map(({ code, message }) => ({ code, message })) };
  });
  const { flagged: _, ...audit } = auditor.finish();
  return { rows, audit: { ...audit, errors: [...errors, ...audit.errors] }, crdCount: openDump.crds.length };
}

function selectRows({ manifest, previous, settings }: Scene): number[] {
  const { objects, textLength } = openDump;
  if (textLength <= MAX_WHOLE_DUMP_LENGTH) return [...objects.keys()];
  const manifests = [manifest, previous].flatMap((text) => listObjects(text)).map(({ object }) => object);
  const liveObjects = objects.map(({ object }) => object);
  return pairObjects(liveObjects, manifests, { namespace: settings.namespace }).flat();
}

/** Returns the live objects that `diff` needs for `scene`, each as a file whose name is its row. */
export function selectLiveFiles(
  scene: Scene,
  { openRow, editedRows }: DumpSelection,
): (SourceFile & { text: string })[] {
  const textsByRow = new Map(selectRows(scene).map((row) => [row, getRowText(row)]));
  for (const [row, text] of Object.entries(editedRows)) textsByRow.set(Number(row), text);
  textsByRow.set(openRow, scene.live);
  const files = [...textsByRow].filter(([, text]) => text !== "").map(([row, text]) => ({ name: String(row), text }));
  const { snapshotHeader } = openDump;
  return snapshotHeader === undefined ? files : [{ name: SNAPSHOT_FILE_NAME, text: snapshotHeader }, ...files];
}
