// Renders a target, from the user's files or from an edited copy of them.
import { type RenderFailure, type RenderTarget, rendering, type SourceFile } from "fieldlens";
import { type HelmOptions, renderChart } from "./helm.js";
import { type KustomizeOptions, renderOverlay } from "./kustomize.js";
import { ProgramError } from "./program.js";
import { readTargetSources, StagingDirectory, type TargetSources } from "./sources.js";

export type RenderOptions = HelmOptions & KustomizeOptions;

/** The output of a target, with the sources that it was rendered from. */
export interface RenderedTarget extends TargetSources {
  readonly text: string;
  /** The file that stands for the whole target. */
  readonly entryFile: string;
  /** The target's Flux Kustomization or Argo CD Application, as YAML. */
  readonly declaration: string | undefined;
}

/** The name under which `diff` and `lint` receive the output of a target. */
export const RENDERED_FILE = "<rendered>";

/** Returns the manifests of `rendered` and, if it has one, the declaration that supplies their settings. */
export function toManifestFiles({ text, target, declaration }: RenderedTarget): SourceFile[] {
  const declarations = target.declaration && declaration ? [{ name: target.declaration.file, text: declaration }] : [];
  return [{ name: RENDERED_FILE, text }, ...declarations];
}

/** The renderer failed. */
export class RenderError extends Error {
  override readonly name = "RenderError";

  constructor(readonly failure: RenderFailure) {
    super(failure.message);
  }
}

/** Renders `target` from the files on disk. Throws a `RenderError` if the renderer fails. */
export async function renderTarget(target: RenderTarget, options: RenderOptions): Promise<RenderedTarget> {
  return renderSources(await readTargetSources(target), [], options);
}

/** Renders `sources` with `editedFiles` in place of the files of the same names. The user's files are not changed. */
export async function renderSources(
  sources: TargetSources,
  editedFiles: readonly SourceFile[],
  options: RenderOptions,
): Promise<RenderedTarget> {
  const files = [...new Map([...sources.files, ...editedFiles].map((file) => [file.name, file])).values()];
  const edited = { target: sources.target, files };
  const { entryFile, kustomization, inlineValues, declaration } = rendering.planRender(edited);
  const generatedFiles = kustomization ? [{ name: kustomization[0], text: kustomization[1] }] : [];
  const needsStaging = editedFiles.length + generatedFiles.length > 0;
  await using staging = needsStaging ? await StagingDirectory.create([...files, ...generatedFiles]) : undefined;
  const target = staging ? toStagedTarget(edited, staging) : edited.target;
  try {
    const output = await (target.renderer === "helm"
      ? renderChart(target, inlineValues, options)
      : renderOverlay(target, options));
    return {
      ...edited,
      text: declaration ? rendering.substituteVariables(edited, output) : output,
      entryFile,
      declaration,
    };
  } catch (error) {
    if (!(error instanceof ProgramError)) throw error;
    throw new RenderError(rendering.locateFailure(edited, staging?.restoreNames(error.message) ?? error.message));
  }
}

/** Paths that were not read, such as a chart reference or a values URL, stay as they are. */
function toStagedTarget({ target, files }: TargetSources, staging: StagingDirectory): RenderTarget {
  const toStagedPath = (path: string): string =>
    files.some(({ name }) => name === path || name.startsWith(`${path}/`)) ? staging.toStagedName(path) : path;
  return { ...target, path: toStagedPath(target.path), valuesFiles: target.valuesFiles.map(toStagedPath) };
}
