// The manifests of a command: files, or the output of `--kustomize` or `--chart`.
import type { InputFile } from "fieldlens";
import { HELM_FLAGS, HELM_UPGRADE_FLAGS, type Options } from "./command.js";
import { CliError } from "./errors.js";
import { readFiles, resolveSources } from "./files.js";
import type { RenderedManifests } from "./rendered-manifests.js";

export interface Manifests extends Partial<RenderedManifests> {
  files: InputFile[];
}

export async function readManifests(operands: string[], options: Options): Promise<Manifests> {
  const helmOnlyFlag = [...HELM_FLAGS, ...HELM_UPGRADE_FLAGS, "values" as const].find((name) => options[name]);
  if (helmOnlyFlag && options.chart === undefined) throw new CliError(`--${helmOnlyFlag} needs --chart`);
  if (options.chart === undefined && options.kustomize === undefined) {
    return { files: await readFiles(resolveSources(operands, "manifests")) };
  }
  return (await import("./rendered-manifests.js")).renderManifests(operands, options);
}
