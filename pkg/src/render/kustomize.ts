// Renders an overlay with the user's Kustomize. Plugins and Helm inflation stay off, as they are by default.
import type { RenderTarget } from "fieldlens";
import { type RunOptions, runProgram } from "./program.js";

export interface KustomizeOptions extends RunOptions {
  /** The kubectl program, whose built-in Kustomize is the one that `kubectl apply -k` uses. */
  kubectl?: string | undefined;
  /** A standalone Kustomize to run instead. */
  kustomize?: string | undefined;
}

export function renderOverlay({ path, declaration }: RenderTarget, options: KustomizeOptions): Promise<string> {
  const { kubectl = "kubectl", kustomize } = options;
  // Flux lets a kustomization read files outside its directory.
  const flags = declaration?.preset === "flux" ? ["--load-restrictor=LoadRestrictionsNone"] : [];
  const args = [kustomize ? "build" : "kustomize", ...flags, "--", path];
  return runProgram({ program: kustomize ?? kubectl, args }, options);
}
