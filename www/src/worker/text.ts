// Reads files, and formats texts for display.
import { structuredPatch } from "diff";
import { decodeText, type Preview } from "fieldlens";
import { toInputError } from "../model/errors.js";

const CHUNK_BYTES = 1 << 20;
/** For any file but a dump or a watch stream, which are read in chunks. */
const MAX_TEXT_BYTES = 32 << 20;
/** With more changed lines, a minimal diff takes too long. */
const MAX_EDIT_LENGTH = 2000;

export function checkFileSize(file: File, maxBytes: number): void {
  if (file.size > maxBytes) throw new Error(`${file.name} is larger than the limit of ${maxBytes >> 20} MiB.`);
}

export async function* readChunks(file: File): AsyncGenerator<Uint8Array> {
  for (let offset = 0; offset < file.size; offset += CHUNK_BYTES)
    yield new Uint8Array(await file.slice(offset, offset + CHUNK_BYTES).arrayBuffer());
}

/** Decodes `file`. An engine error, also one from `validate`, is rethrown with the file's name. */
export async function readText(file: File, validate?: (text: string) => void): Promise<string> {
  checkFileSize(file, MAX_TEXT_BYTES);
  try {
    const text = decodeText(new Uint8Array(await file.arrayBuffer()));
    validate?.(text);
    return text;
  } catch (error) {
    const { message, range } = toInputError(error);
    throw new Error(`${file.name}${range ? `, line ${range.start.line}` : ""}: ${message}`);
  }
}

/** Joins `texts` for one editor. The leading `---` lets a JSON document come first. */
export function joinDocuments(texts: string[]): string {
  if (texts.length === 1) return texts.join("");
  return texts.map((text) => `---\n${text}${text.endsWith("\n") ? "" : "\n"}`).join("");
}

/** Returns the lines of a unified diff, with `⋯` between hunks. */
export function computeDiffLines({ before, after }: Preview): string[] {
  const patch = structuredPatch("", "", before, after, "", "", { context: 2, maxEditLength: MAX_EDIT_LENGTH });
  if (patch) return patch.hunks.flatMap(({ lines }, index) => (index > 0 ? ["⋯", ...lines] : lines));
  const prefixLines = (sign: string, text: string): string[] => text.split("\n").map((line) => sign + line);
  return [...prefixLines("-", before.trimEnd()), ...prefixLines("+", after.trimEnd())];
}
