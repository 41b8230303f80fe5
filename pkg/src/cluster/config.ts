// Reads the kubeconfig, which sends no request to any cluster.
import { type ClusterError, type ClusterOptions, runKubectl } from "./kubectl.js";

/** Returns the namespace of objects that have none. */
export async function readDefaultNamespace(options: ClusterOptions): Promise<string> {
  if (options.namespace) return options.namespace;
  const query = ["view", "--minify", "--output=jsonpath={.contexts[0].context.namespace}"];
  return (await runKubectl("config", query, options)).stdout.toString().trim() || "default";
}

export async function readContexts(
  options: ClusterOptions,
): Promise<{ contexts: string[]; current: string | undefined; error: ClusterError | undefined }> {
  const query = ["view", '--output=jsonpath={.current-context}{"\\n"}{range .contexts[*]}{.name}{"\\n"}{end}'];
  const { stdout, error } = await runKubectl("config", query, { ...options, context: undefined });
  const [current, ...contexts] = stdout.toString().split(/\r?\n/);
  return { contexts: contexts.filter(Boolean), current: current || undefined, error };
}
