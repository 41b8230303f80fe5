// Sets of named files, and their transfer to the engine.
import * as wasm from "../gen/fieldlens.js";
import { type Doc, isText, toBytes } from "./documents.js";
import { FieldlensError } from "./errors.js";
import { isPiece } from "./pieces.js";
import type { Input, Range } from "./types.js";

/** The content of a file, with the name under which results refer to it. `{ ...piece, name }` is one too. */
export interface SourceFile {
  readonly name: string;
  readonly text: string | Uint8Array;
  /** Only for a piece of a file. */
  readonly layout?: string;
  /** False omits ranges from the results, which suits text that the user has never seen. */
  readonly hasRanges?: boolean;
}

/** A file that could not be read. An object that it may hold is then unknown, not absent. */
export interface UnreadableFile {
  readonly name: string;
  readonly error: string;
  /** Where the error is, if it has a position. */
  readonly range?: Range | undefined;
}

export type InputFile = SourceFile | UnreadableFile;

/** One document without a name, or named files. */
export type Documents = Doc | InputFile | readonly InputFile[];

function isInputFile(value: unknown): value is InputFile {
  const { name, text, error, apiVersion, kind } = (value ?? {}) as Record<string, unknown>;
  const hasContent = typeof error === "string" || (text != null && isText(text as Doc));
  return typeof name === "string" && hasContent && apiVersion === undefined && kind === undefined;
}

/** Returns the files of `documents`, or undefined if it is a document without a name. */
export function asInputFiles(documents: Documents): readonly InputFile[] | undefined {
  if (Array.isArray(documents)) return documents.every(isInputFile) ? documents : undefined;
  return isInputFile(documents) ? [documents] : undefined;
}

/** @internal Copies `documents` into the engine. Use it inside `call`, and pass the result to one engine function. */
export function toEngineFiles(documents: Documents, input: Input, hasRanges = isText(documents)): wasm.SourceFiles {
  const engineFiles = new wasm.SourceFiles();
  const files = asInputFiles(documents);
  if (files) for (const file of files) addFile(engineFiles, file, input);
  else if (isPiece(documents)) engineFiles.add(undefined, toBytes(documents.text, input), documents.layout, true);
  else engineFiles.add(undefined, toBytes(documents, input), "", hasRanges);
  return engineFiles;
}

function addFile(engineFiles: wasm.SourceFiles, file: InputFile, input: Input): void {
  try {
    if ("error" in file) addUnreadableFile(engineFiles, file);
    else engineFiles.add(file.name, toBytes(file.text, input), file.layout ?? "", file.hasRanges ?? true);
  } catch (error) {
    if (!(error instanceof FieldlensError)) throw error;
    addUnreadableFile(engineFiles, { name: file.name, error: error.reason });
  }
}

function addUnreadableFile(engineFiles: wasm.SourceFiles, { name, error, range }: UnreadableFile): void {
  engineFiles.add_unreadable(name, error, range?.start.line ?? 0, range?.start.column ?? 0);
}
