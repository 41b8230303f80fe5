// Watches objects through `kubectl get --watch`.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { type ClusterOptions, formatFlags, parseError } from "./kubectl.js";

/** Yields the watch events of `resources`, the operands of `kubectl get`, as JSON. Throws if kubectl fails. */
export async function* watchResources(
  resources: string[],
  { kubectl, kubeconfig, context, namespace }: ClusterOptions,
  inAllNamespaces = false,
): AsyncGenerator<Uint8Array> {
  const flags = ["--watch", "--output-watch-events", "--show-managed-fields", `--all-namespaces=${inAllNamespaces}`];
  const args = [
    "get",
    ...flags,
    ...formatFlags({ output: "json", kubeconfig, context, namespace }),
    "--",
    ...resources,
  ];
  const child = spawn(kubectl || "kubectl", args, { stdio: ["ignore", "pipe", "pipe"], windowsHide: true });
  const stop = (): boolean => child.kill();
  process.once("exit", stop);
  await once(child, "spawn");
  const [stderr, closed] = [text(child.stderr), once(child, "close")];
  try {
    yield* child.stdout;
    const [status] = await closed;
    if (status) throw parseError(await stderr);
  } finally {
    process.off("exit", stop);
    stop();
  }
}
