// What the files of the workspace say about a document: its CRDs, its render targets and its role in them.
import { existsSync } from "node:fs";
import { basename, dirname } from "node:path";
import { findCrds, type IndexedTarget, rendering, type SourceFile, type TargetIndex, type TargetPart } from "fieldlens";
import pLimit from "p-limit";
import { readRegularFile } from "../render/index.js";
import { isDataFile, listDataFiles } from "./files.js";
import { CrdCollection } from "./schemas.js";

const MAX_FILES = 20_000;
const MAX_CONCURRENT_READS = 16;
const PROJECT_FILE_NAMES = ["Chart.yaml", "kustomization.yaml", "kustomization.yml", "Kustomization"];
/** Byte patterns that decide whether the content of a file is kept for the engine. */
const DECLARATION_PATTERNS = toBytePatterns("kustomize.toolkit.fluxcd.io/v", "argoproj.io/v");
const CRD_PATTERNS = toBytePatterns("CustomResourceDefinition");

interface WorkspaceFile {
  /** The text is empty unless the file may define a target. */
  source: SourceFile;
  /** The content, if it may hold a CRD, until `crds` is computed from it. */
  crdSource?: SourceFile | undefined;
  crds?: string[];
}

export class Workspace {
  private readonly files = new Map<string, WorkspaceFile>();
  private scan: Promise<void> | undefined;
  private indexes: Map<string, TargetIndex> | undefined;
  private partsByFile = new Map<string, TargetPart>();
  private crds: CrdCollection | undefined;

  constructor(readonly directories: string[]) {}

  /** Reads the workspace on first use. `fileName` is indexed even if it has not been saved yet. */
  async load(fileName?: string): Promise<void> {
    this.scan ??= Promise.all(this.directories.map(listDataFiles)).then(async (lists) => {
      await pLimit(MAX_CONCURRENT_READS).map(lists.flat().slice(0, MAX_FILES), (name) => this.readFile(name));
    });
    await this.scan;
    if (fileName && !this.files.has(fileName)) this.setFile(fileName, { source: { name: fileName, text: "" } });
  }

  /** Returns the innermost workspace directory that contains `fileName`. */
  findDirectory(fileName: string | undefined): string | undefined {
    return this.directories
      .filter((directory) => `${fileName}/`.startsWith(`${directory}/`))
      .sort()
      .at(-1);
  }

  getPart(fileName: string | undefined): TargetPart | undefined {
    this.getIndexes();
    return this.partsByFile.get(fileName ?? "");
  }

  getTargets(directory: string): IndexedTarget[] {
    return this.getIndexes().get(directory)?.targets ?? [];
  }

  getSourceFiles(): SourceFile[] {
    return Array.from(this.files.values(), ({ source }) => source);
  }

  getCrds(): CrdCollection {
    this.crds ??= new CrdCollection(
      [...this.files.values()].flatMap((file) => {
        file.crds ??= file.crdSource ? findCrds(file.crdSource) : [];
        file.crdSource = undefined;
        return file.crds;
      }),
    );
    return this.crds;
  }

  /** Reads a file that was saved, created or deleted. Returns true if that may change an analysis. */
  async updateFile(fileName: string): Promise<boolean> {
    if (!this.scan || !isDataFile(fileName)) return false;
    await this.scan;
    return this.readFile(fileName);
  }

  private async readFile(name: string): Promise<boolean> {
    const file = await readRegularFile(name);
    if (!file) return this.setFile(name, undefined);
    const contains = (patterns: Buffer[]): boolean => patterns.some((pattern) => file.text.includes(pattern));
    const definesTarget = PROJECT_FILE_NAMES.includes(basename(name)) || contains(DECLARATION_PATTERNS);
    const source = definesTarget ? file : { name, text: "" };
    return this.setFile(name, { source, crdSource: contains(CRD_PATTERNS) ? file : undefined });
  }

  private setFile(name: string, file: WorkspaceFile | undefined): boolean {
    const versions = [this.files.get(name), file];
    if (file) this.files.set(name, file);
    else this.files.delete(name);
    const affectsTargets = versions.some((version) => version?.source.text !== "");
    const affectsCrds = versions.some((version) => version?.crdSource || version?.crds?.length);
    if (affectsTargets) this.indexes = undefined;
    if (affectsCrds) this.crds = undefined;
    return affectsTargets || affectsCrds;
  }

  private getIndexes(): Map<string, TargetIndex> {
    if (this.indexes) return this.indexes;
    const files = this.getSourceFiles();
    this.indexes = new Map(this.directories.map((directory) => [directory, rendering.findTargets(files, directory)]));
    const parts = [...this.indexes.values()].flatMap((index) => index.parts);
    this.partsByFile = new Map(parts.map((part) => [part.file, part]));
    return this.indexes;
  }
}

/** Returns true if a file that holds no object may still belong to a target, which justifies reading the workspace. */
export function mayBelongToTarget(fileName: string): boolean {
  for (let directory = dirname(fileName); directory !== dirname(directory); directory = dirname(directory)) {
    if (PROJECT_FILE_NAMES.some((name) => existsSync(`${directory}/${name}`))) return true;
  }
  return fileName.includes("values");
}

function toBytePatterns(...texts: string[]): Buffer[] {
  return texts.flatMap((text) => [Buffer.from(text, "utf8"), Buffer.from(text, "utf16le")]);
}
