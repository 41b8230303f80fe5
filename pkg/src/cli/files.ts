// Files, directories and standard input.
import { createReadStream, type Dirent, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { type InputFile, type Piece, split } from "fieldlens";
import { CliError, EXIT_BAD_INPUT, formatError, formatReason } from "./errors.js";
import { formatByteSize, printError, showProgress } from "./terminal.js";

/** A file or a stream. A stream can be read only once. */
export interface InputSource {
  name: string;
  /** The size of a regular file. Undefined for a stream, such as a pipe, and for a file that cannot be read. */
  bytes?: number | undefined;
  chunks(): AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

export interface TextFile {
  name: string;
  text: string;
}

/** The engine's own limit for one text. */
const MAX_FILE_BYTES = 128 << 20;
const CHUNK_BYTES = 1 << 20;
const MANIFEST_EXTENSION = /\.(ya?ml|json)$/i;

let isStdinUsed = false;

/**
 * Expands each directory in `paths` to the YAML and JSON files anywhere in it. `-`, or no path at all, is standard
 * input. `description` says what the files should hold.
 */
export function resolveSources(paths: string[], description: string): InputSource[] {
  if (paths.length === 0 && (process.stdin.isTTY || isStdinUsed)) {
    throw new CliError(`specify a file with ${description}, or pipe one to standard input`);
  }
  return (paths.length > 0 ? paths : ["-"]).flatMap((path) => {
    if (path === "-") return [openStandardInput()];
    if (!statSync(path).isDirectory()) return [openFile(path)];
    const sources = [...walkDirectory(path, new Set())];
    if (sources.length === 0) throw new CliError(`${path}: the directory has no .yaml, .yml or .json file`);
    return sources;
  });
}

function openStandardInput(): InputSource {
  if (isStdinUsed) throw new CliError("standard input can be read only once");
  isStdinUsed = true;
  return { name: "<stdin>", chunks: () => process.stdin };
}

function openFile(name: string): InputSource {
  const stats = statSync(name);
  const bytes = stats.isFIFO() || stats.isSocket() ? undefined : stats.size;
  // Setting up a stream takes far longer than reading a small file.
  const isSmall = stats.isFile() && stats.size <= CHUNK_BYTES;
  return {
    name,
    bytes,
    chunks: () => (isSmall ? [readFileSync(name)] : createReadStream(name, { highWaterMark: CHUNK_BYTES })),
  };
}

/** Follows symbolic links, and visits each directory once. An entry that cannot be opened fails when it is read. */
function* walkDirectory(directory: string, visited: Set<string>): Generator<InputSource> {
  const realPath = realpathSync.native(directory);
  if (visited.has(realPath)) return;
  visited.add(realPath);
  const entries = readdirSync(directory, { withFileTypes: true }).filter((entry) => !isIgnored(entry));
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const path = join(directory, entry.name);
    try {
      const target = entry.isSymbolicLink() ? statSync(path) : entry;
      if (target.isDirectory()) yield* walkDirectory(path, visited);
      else if (target.isFile() && MANIFEST_EXTENSION.test(path)) yield openFile(path);
    } catch (error) {
      if (entry.isDirectory() || MANIFEST_EXTENSION.test(path)) yield createFailingSource(path, error);
    }
  }
}

function isIgnored({ name }: Dirent): boolean {
  return name.startsWith(".") || name === "node_modules";
}

export function createFailingSource(name: string, error: unknown): InputSource {
  return {
    name,
    chunks() {
      throw error;
    },
  };
}

export async function readBytes({ chunks }: InputSource): Promise<Uint8Array> {
  const parts: Uint8Array[] = [];
  let byteCount = 0;
  for await (const chunk of chunks()) {
    byteCount += chunk.length;
    if (byteCount > MAX_FILE_BYTES) throw new CliError("the file is larger than the limit of 128 MiB");
    parts.push(chunk);
  }
  return parts.length === 1 ? (parts[0] as Uint8Array) : Buffer.concat(parts);
}

/** Reads each source whole. One that cannot be read becomes an unreadable file, which the engine reports. */
export async function readFiles(sources: InputSource[]): Promise<InputFile[]> {
  const files: InputFile[] = [];
  for (const source of sources) {
    try {
      files.push({ name: source.name, text: await readBytes(source) });
    } catch (error) {
      files.push({ name: source.name, error: formatReason(error) });
    }
  }
  return files;
}

/** Yields the pieces of a source as they arrive, and shows the progress. */
export async function* readPieces({ name, bytes, chunks }: InputSource): AsyncGenerator<Piece> {
  for await (const piece of split(chunks())) {
    yield piece;
    showProgress(`Reading ${name}: ${formatByteSize(piece.bytesRead)}${bytes ? ` of ${formatByteSize(bytes)}` : ""}`);
  }
}

/** Prints an error about a part of the input. The command continues, and exits with `EXIT_BAD_INPUT`. */
export function reportBadInput(message: string): void {
  printError(message);
  process.exitCode = EXIT_BAD_INPUT;
}

/** Runs `work` on one file, whose failure must not stop the others. */
export async function runAndReportErrors(file: string, work: () => Promise<unknown> | unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    reportBadInput(formatError(error, file));
  }
}

/** Raises the exit code of the process to at least `code`, and returns it. */
export function updateExitCode(code = 0): number {
  process.exitCode = Math.max(code, Number(process.exitCode ?? 0));
  return process.exitCode;
}
