// The targets of the workspace: those in the settings, followed by those that the engine finds.
import { type IndexedTarget, type RenderTarget, rendering } from "fieldlens";
import { toSourceName } from "../../render/index.js";
import { resolveSettingPath } from "../live/provider.js";
import type { Settings, TargetSetting } from "../settings.js";
import type { Workspace } from "../workspace.js";

export interface WorkspaceTarget extends IndexedTarget {
  id: string;
  /** The workspace directory that it belongs to, and the settings of that directory. */
  directory: string;
  settings: Settings;
  isConfigured: boolean;
}

export function listWorkspaceTargets(workspace: Workspace, directory: string, settings: Settings): WorkspaceTarget[] {
  const configured = settings.targets
    .flatMap((setting) => toRenderTarget(setting, directory) ?? [])
    .map((target) => ({ target, inputs: rendering.listInputs({ target, files: workspace.getSourceFiles() }) }));
  const configuredNames = new Set(configured.map(({ target }) => target.name));
  const found = workspace.getTargets(directory).filter(({ target }) => !configuredNames.has(target.name));
  return [...configured, ...found].map((indexed, index) => ({
    ...indexed,
    id: `${directory}#${indexed.target.name}`,
    directory,
    settings,
    isConfigured: index < configured.length,
  }));
}

function toRenderTarget(setting: TargetSetting, directory: string): RenderTarget | undefined {
  const { chart, kustomize, values, set, release, namespace } = setting;
  const path = chart ?? kustomize;
  if (!path) return undefined;
  const resolvePath = (it: string): string =>
    it.includes("://") ? it : toSourceName(resolveSettingPath(directory, it));
  return {
    name: setting.name ?? [path, ...values].join(" with "),
    renderer: chart ? "helm" : "kustomize",
    path: resolvePath(path),
    valuesFiles: values.map(resolvePath),
    helmFlags: set.map((assignment) => `--set=${assignment}`),
    release,
    namespace,
  };
}
