// Renders a chart with the user's Helm.
import { devNull } from "node:os";
import type { RenderTarget } from "fieldlens";
import { formatFlags } from "../cluster/index.js";
import { ProgramError, type RunOptions, runProgram } from "./program.js";

export interface HelmOptions extends RunOptions {
  /** The program; `helm` on PATH by default. */
  helm?: string | undefined;
  /** The cluster that `lookup` and the release history are read from. Without it, `helm template` runs offline. */
  cluster?: { kubeconfig?: string | undefined; context?: string | undefined } | undefined;
  /** Offline, sets `.Release.IsUpgrade` instead of `.Release.IsInstall`. */
  isUpgrade?: boolean | undefined;
  /** Offline, sets `.Capabilities.KubeVersion`. */
  kubernetesVersion?: string | undefined;
  /** Hides the installed Helm plugins, which a values file's URL scheme could otherwise start. */
  disablePlugins?: boolean | undefined;
}

/** The part of `helm upgrade --output=json` that holds manifests. */
interface Release {
  version: number;
  manifest?: string;
  hooks?: { path: string; manifest: string }[];
  chart: { metadata: { name: string }; files?: { name: string; data: string | null }[] };
}

/**
 * A server-side dry run sends only GET requests. It skips Helm's adoption check and OpenAPI validation, which would
 * fail without printing the manifests; the engine predicts both, with source locations.
 */
const DRY_RUN_FLAGS = [
  "--install",
  "--dry-run=server",
  "--take-ownership",
  "--disable-openapi-validation",
  "--output=json",
];
const CRD_FILE = /^crds\/.*\.(ya?ml|json)$/;

/** Returns the manifests of `target`, each after a `# Source:` comment. `inlineValues` override its values files. */
export async function renderChart(
  target: RenderTarget,
  inlineValues: string | undefined,
  options: HelmOptions,
): Promise<string> {
  const { helm: program = "helm", isUpgrade, kubernetesVersion } = options;
  const { release = "release-name", path, namespace, valuesFiles, helmFlags, declaration } = target;
  const values = [...valuesFiles, ...(inlineValues === undefined ? [] : ["-"])].map((file) => `--values=${file}`);
  const commonArgs = [...formatFlags({ namespace }), ...values, ...helmFlags, "--", release, path];
  const env = getEnvironment(options);
  const runHelm = (args: string[]): Promise<string> =>
    runProgram({ program, args: [...args, ...commonArgs], stdin: inlineValues, env }, options);

  // Argo CD runs `helm template --include-crds` for every sync, so it has no `lookup` and no upgrade.
  if (declaration || !options.cluster) {
    const mode = isUpgrade && !declaration ? "--is-upgrade" : "--include-crds";
    return runHelm(["template", mode, ...formatFlags({ "kube-version": kubernetesVersion })]);
  }
  const output = await runHelm(["upgrade", ...DRY_RUN_FLAGS, ...formatClusterFlags(options.cluster)]);
  // Progress messages, as from pulling an OCI chart, precede the line of JSON.
  return formatRelease(JSON.parse(output.slice(output.search(/^\{/m))));
}

/** Returns the releases in all namespaces of `options.cluster`, or none if they cannot be listed. */
export async function listReleases(options: HelmOptions): Promise<{ name: string; namespace: string }[]> {
  const { helm: program = "helm", cluster } = options;
  if (!cluster) return [];
  const args = ["list", "--all-namespaces", "--output=json", ...formatClusterFlags(cluster)];
  try {
    return JSON.parse(await runProgram({ program, args, env: getEnvironment(options) }, options));
  } catch (error) {
    if (error instanceof ProgramError) return [];
    throw error;
  }
}

function formatClusterFlags({ kubeconfig, context }: NonNullable<HelmOptions["cluster"]>): string[] {
  return formatFlags({ kubeconfig, "kube-context": context });
}

function getEnvironment({ disablePlugins }: HelmOptions): NodeJS.ProcessEnv {
  return disablePlugins ? { HELM_PLUGINS: devNull, HELM_NO_PLUGINS: "1" } : {};
}

function formatRelease({ version, manifest = "", hooks = [], chart }: Release): string {
  // Only the first revision installs `crds/`.
  const crdFiles = version === 1 ? (chart.files ?? []).filter(({ name }) => CRD_FILE.test(name)) : [];
  const formatDocument = (path: string, text: string): string => `---\n# Source: ${path}\n${text}\n`;
  return [
    ...crdFiles.map(({ name, data }) =>
      formatDocument(`${chart.metadata.name}/${name}`, Buffer.from(data ?? "", "base64").toString()),
    ),
    manifest,
    ...hooks.map((hook) => formatDocument(hook.path, hook.manifest)),
  ].join("");
}
