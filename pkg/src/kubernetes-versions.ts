import * as wasm from "../gen/fieldlens.js";
import { call } from "./engine.js";

/** The Kubernetes releases whose behavior is modeled, oldest first: "1.32", "1.33" and so on. */
export function listKubernetesVersions(): string[] {
  return call(undefined, () => wasm.list_kubernetes_versions());
}
