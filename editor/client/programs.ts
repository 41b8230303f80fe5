import { workspace } from "vscode";

/** Returns the path of a program from the user's own settings. A workspace's value is never used. */
export function getProgramSetting(name: "kubectl" | "helm" | "kustomize"): string | undefined {
  return workspace.getConfiguration("fieldlens").inspect<string>(name)?.globalValue || undefined;
}
