// The manifests of `--kustomize` and `--chart`.
import { existsSync } from "node:fs";
import { relative } from "node:path";
import type { InputFile, Preset, RenderTarget } from "fieldlens";
import { readDefaultNamespace } from "../cluster/index.js";
import {
  RenderError,
  type RenderedTarget,
  type RenderOptions,
  renderTarget,
  toManifestFiles,
  toSourceName,
} from "../render/index.js";
import { getClusterOptions } from "./cluster.js";
import { HELM_FLAGS, HELM_UPGRADE_FLAGS, type Options } from "./command.js";
import { CliError } from "./errors.js";
import { printNote, showProgress } from "./terminal.js";

export interface RenderedManifests {
  files: InputFile[];
  /** The deploy tool that the flags imply. */
  preset?: Preset;
  rendering: { rendered: RenderedTarget; options: RenderOptions };
}

export async function renderManifests(operands: string[], options: Options): Promise<RenderedManifests> {
  const target = await createTarget(operands, options);
  const { cluster, kubeconfig, context, live } = options;
  const renderOptions = { cluster: cluster ? { kubeconfig, context } : undefined, isUpgrade: live !== undefined };
  showProgress(`Rendering ${target.name}`, true);
  try {
    const rendered = await renderTarget(target, renderOptions);
    const isChart = target.renderer === "helm";
    if (isChart && live && rendered.files.some(({ text }) => /\{\{[^{}]*\blookup\s/.test(text.toString()))) {
      printNote(
        "the chart calls `lookup`, which finds nothing without --cluster, so the upgrade may render differently.",
      );
    }
    return {
      files: toManifestFiles(rendered),
      ...(isChart && { preset: "helm" }),
      rendering: { rendered, options: renderOptions },
    };
  } catch (error) {
    if (!(error instanceof RenderError)) throw error;
    const { file, line, message } = error.failure;
    throw new CliError(`${toDisplayName(file)}${line ? `:${line}` : ""}: ${message}`);
  }
}

/** Returns the name of a source file relative to the working directory. A chart reference is returned as it is. */
export function toDisplayName(sourceName: string): string {
  return sourceName === toSourceName(sourceName) ? relative("", sourceName) || "." : sourceName;
}

async function createTarget(operands: string[], options: Options): Promise<RenderTarget> {
  const { kustomize = "", chart, release, values, filename = [] } = options;
  const helmFlagNames = [...HELM_FLAGS, ...HELM_UPGRADE_FLAGS].filter((name) => options[name]);
  if (chart === undefined) {
    if (operands.length > 0) throw new CliError("give either --kustomize or manifests, not both");
    return { name: kustomize, renderer: "kustomize", path: resolveIfLocal(kustomize), valuesFiles: [], helmFlags: [] };
  }

  // `operands` ends with the values of -f, which are values files here, as they are for Helm.
  if (options.kustomize !== undefined || operands.length > filename.length)
    throw new CliError("--chart cannot be combined with --kustomize or manifests");
  if (values && filename.length > 0)
    throw new CliError("give every values file with -f or every one with --values, since their order matters");
  const valuesFiles = (values ?? filename).flatMap((files) => files.split(","));
  if (valuesFiles.includes("-"))
    throw new CliError("values cannot be read from standard input, since the chart may be rendered more than once");
  if (!release && (options.cluster || options.live)) throw new CliError("--chart needs --release NAME");
  const upgradeFlag = HELM_UPGRADE_FLAGS.find((name) => options[name]);
  if (upgradeFlag && !options.cluster) throw new CliError(`--${upgradeFlag} needs --cluster`);
  return {
    name: chart,
    renderer: "helm",
    path: options.repo ? chart : resolveIfLocal(chart),
    valuesFiles: valuesFiles.map(resolveIfLocal),
    helmFlags: helmFlagNames.flatMap((name) => [options[name]].flat().map((value) => `--${name}=${value}`)),
    release,
    namespace: options.cluster ? await readDefaultNamespace(getClusterOptions(options)) : options.namespace,
  };
}

/** Anything that is not a local path is a URL or a repository reference, which the renderer resolves. */
function resolveIfLocal(path: string): string {
  return existsSync(path) ? toSourceName(path) : path;
}
