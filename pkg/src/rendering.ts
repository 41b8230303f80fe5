// The sources of Helm charts and Kustomize overlays. File names use "/". Nothing here reads a file or runs a program.
import * as wasm from "../gen/fieldlens.js";
import { call } from "./engine.js";
import { type SourceFile, toEngineFiles } from "./source-files.js";
import type {
  DeployCommandOptions,
  FieldOrigin,
  OriginQuery,
  RenderFailure,
  RenderPlan,
  RenderTarget,
  SourceEdit,
  TargetIndex,
} from "./types.js";

/** A target, and the files that it reads. */
export interface TargetSources {
  readonly target: RenderTarget;
  readonly files: readonly SourceFile[];
}

function callWithSources<T>({ target, files }: TargetSources, use: (files: wasm.SourceFiles, target: string) => T): T {
  return call(undefined, () => use(toEngineFiles(files, "desired"), JSON.stringify(target)));
}

/**
 * The targets below the directory `root`. Only kustomizations, `Chart.yaml` files, Flux Kustomizations and Argo CD
 * Applications need their text; of other files, the name is enough.
 */
export function findTargets(files: readonly SourceFile[], root: string): TargetIndex {
  return JSON.parse(call(undefined, () => wasm.find_targets(toEngineFiles(files, "desired"), root)));
}

/** The files and kustomization directories that the target reads, as far as its `files` show. `**` is a whole tree. */
export function listInputs(sources: TargetSources): string[] {
  return callWithSources(sources, wasm.list_inputs);
}

/** What the target's Flux Kustomization or Argo CD Application adds to its sources. */
export function planRender(sources: TargetSources): RenderPlan {
  return JSON.parse(callWithSources(sources, wasm.plan_render));
}

/** The renderer's `output` with Flux's `postBuild` variables substituted. */
export function substituteVariables(sources: TargetSources, output: string): string {
  return callWithSources(sources, (files, target) => wasm.substitute_variables(files, target, output));
}

/** The message and source location of the failure that the renderer printed as `stderr`. */
export function locateFailure(sources: TargetSources, stderr: string): RenderFailure {
  return JSON.parse(callWithSources(sources, (files, target) => wasm.locate_failure(files, target, stderr)));
}

/** The source locations that produce the field at each position of `rendered`. */
export function findOrigins(sources: TargetSources, rendered: string, queries: readonly OriginQuery[]): FieldOrigin[] {
  const json = JSON.stringify(queries);
  return JSON.parse(callWithSources(sources, (files, target) => wasm.find_origins(files, target, rendered, json)));
}

/** Alternative sets of source edits, best first, that may turn the output from `rendered` into `expected`. */
export function proposeEdits(sources: TargetSources, rendered: string, expected: string): SourceEdit[][] {
  return JSON.parse(callWithSources(sources, (files, target) => wasm.propose_edits(files, target, rendered, expected)));
}

/** Whether `actual` has the objects of `expected`, ignoring fields in which two unedited `baselines` differ. */
export function isRenderedAsExpected(expected: string, actual: string, baselines: [string, string]): boolean {
  return call(undefined, () => wasm.is_rendered_as_expected(expected, actual, ...baselines));
}

/** The shell command that deploys a target or a file, or undefined if the user runs none, as with Flux or Argo CD. */
export function formatDeployCommand(options: DeployCommandOptions): string | undefined {
  return call(undefined, () => wasm.format_deploy_command(JSON.stringify(options)));
}
