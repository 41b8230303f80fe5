// Reads the source files of a target, and writes edited copies of them for another rendering.
import { mkdir, mkdtemp, readFile, realpath, rm, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, parse, resolve, sep } from "node:path";
import { type RenderTarget, rendering, type SourceFile } from "fieldlens";
import { glob } from "tinyglobby";

export type TargetSources = rendering.TargetSources;

const TREE_SUFFIX = "/**";
const KUSTOMIZATION_NAMES = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
const MAX_FILE_BYTES = 32 << 20;
const MAX_TREE_DEPTH = 12;

/** Returns the absolute form of `path` with "/" separators, under which the engine knows the file. */
export function toSourceName(...path: string[]): string {
  return resolve(...path).replaceAll(sep, "/");
}

/** Reads every file that `target` refers to, directly or through a kustomization. Missing files are left out. */
export async function readTargetSources(target: RenderTarget): Promise<TargetSources> {
  const files = new Map<string, SourceFile>();
  const visitedInputs = new Set<string>();
  for (;;) {
    const sources = { target, files: [...files.values()] };
    const inputs = rendering.listInputs(sources).filter((input) => !visitedInputs.has(input) && !files.has(input));
    if (inputs.length === 0) return sources;
    for (const input of inputs) visitedInputs.add(input);
    const names = (await Promise.all(inputs.map(listCandidateNames))).flat().filter((name) => !files.has(name));
    for (const file of await Promise.all(names.map(readRegularFile))) if (file) files.set(file.name, file);
  }
}

/** Returns true if a change to the file `name` may change what `inputs` render to. */
export function isInput(inputs: readonly string[], name: string): boolean {
  return inputs.some((input) => input === name || (input.endsWith(TREE_SUFFIX) && name.startsWith(input.slice(0, -2))));
}

async function listCandidateNames(input: string): Promise<string[]> {
  if (!input.endsWith(TREE_SUFFIX)) return [input, ...KUSTOMIZATION_NAMES.map((name) => `${input}/${name}`)];
  const cwd = input.slice(0, -TREE_SUFFIX.length);
  const names = await glob("**", { cwd, dot: true, deep: MAX_TREE_DEPTH, ignore: ["**/.git", "**/node_modules"] });
  return names.map((name) => `${cwd}/${name}`);
}

/** Returns undefined for a missing, oversized or special file. The renderer reports it if it needs the file. */
export async function readRegularFile(name: string): Promise<{ name: string; text: Buffer } | undefined> {
  const status = await stat(name).catch(() => undefined);
  if (!status?.isFile() || status.size > MAX_FILE_BYTES) return undefined;
  const text = await readFile(name).catch(() => undefined);
  return text && { name, text };
}

/** A private temporary directory that mirrors absolute file names, so that relative references still resolve. */
export class StagingDirectory implements AsyncDisposable {
  private constructor(private readonly root: string) {}

  /** Of several `files` with one name, the last is written. */
  static async create(files: readonly SourceFile[]): Promise<StagingDirectory> {
    const directory = new StagingDirectory(toSourceName(await realpath(await mkdtemp(join(tmpdir(), "fieldlens-")))));
    try {
      for (const { name, text } of files) {
        await mkdir(dirname(directory.toStagedName(name)), { recursive: true });
        await writeFile(directory.toStagedName(name), text);
      }
      return directory;
    } catch (error) {
      await directory[Symbol.asyncDispose]();
      throw error;
    }
  }

  toStagedName(name: string): string {
    const absolute = resolve(name);
    return toSourceName(this.root, absolute.slice(parse(absolute).root.length));
  }

  /** Replaces the staged file names in `message` with the original ones. */
  restoreNames(message: string): string {
    return message.replaceAll(this.root, "");
  }

  [Symbol.asyncDispose](): Promise<void> {
    return rm(this.root, { recursive: true, force: true });
  }
}
