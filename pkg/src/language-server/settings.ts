// The `fieldlens` section of the settings. A workspace can supply it, so no setting reads a cluster or runs a program.
import type { DiffOptions, Preset } from "fieldlens";

/** An entry of the `targets` setting. Paths are relative to the workspace folder. */
export interface TargetSetting {
  name: string | undefined;
  chart: string | undefined;
  kustomize: string | undefined;
  values: string[];
  set: string[];
  release: string | undefined;
  namespace: string | undefined;
}

export interface Settings {
  snapshot: string | undefined;
  diffOptions: Pick<
    DiffOptions,
    "manager" | "preset" | "force" | "namespace" | "release" | "kubernetesVersion" | "serverSide" | "prune"
  >;
  /** The file with the manifests of the previous revision. */
  previous: string | undefined;
  targets: TargetSetting[];
  codeLens: boolean;
  debounceMs: number;
  clusterTimeoutMs: number;
  renderTimeoutMs: number;
  /** 0 turns the periodic refresh off. */
  refreshIntervalMs: number;
}

const PRESETS: Record<Preset, true> = { none: true, kubectl: true, helm: true, argocd: true, flux: true, pulumi: true };

const toRecord = (value: unknown): Record<string, unknown> => ({ ...(value as object) });
const toArray = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const parseString = (value: unknown): string | undefined => (typeof value === "string" && value.trim()) || undefined;
const parseStrings = (value: unknown): string[] => toArray(value).flatMap((item) => parseString(item) ?? []);
const parseBoolean = (value: unknown): boolean | undefined => (typeof value === "boolean" ? value : undefined);
const parseNumber = (value: unknown, defaultValue: number, minimum: number, maximum: number): number =>
  typeof value === "number" ? Math.min(Math.max(value, minimum), maximum) : defaultValue;

/** A value of the wrong type counts as unset, as it does in VS Code. */
export function parseSettings(section: unknown): Settings {
  const values = toRecord(section);
  const preset = parseString(values.preset) ?? "";
  return {
    snapshot: parseString(values.snapshot),
    diffOptions: {
      manager: parseString(values.manager),
      preset: Object.hasOwn(PRESETS, preset) ? (preset as Preset) : undefined,
      force: parseBoolean(values.force),
      serverSide: parseBoolean(values.serverSide),
      prune: parseBoolean(values.prune),
      namespace: parseString(values.namespace),
      release: parseString(values.release),
      kubernetesVersion: parseString(values.kubernetesVersion),
    },
    previous: parseString(values.previous),
    targets: toArray(values.targets).map(parseTarget),
    codeLens: values.codeLens !== false,
    debounceMs: parseNumber(values.delay, 200, 0, 5000),
    clusterTimeoutMs: parseNumber(values.clusterTimeout, 10, 0.1, 120) * 1000,
    renderTimeoutMs: parseNumber(values.renderTimeout, 60, 0.1, 600) * 1000,
    refreshIntervalMs: parseNumber(values.refreshInterval, 15, 0, 3600) * 1000,
  };
}

function parseTarget(entry: unknown): TargetSetting {
  const { name, chart, kustomize, values, set, release, namespace } = toRecord(entry);
  return {
    name: parseString(name),
    chart: parseString(chart),
    kustomize: parseString(kustomize),
    values: parseStrings(values),
    set: parseStrings(set),
    release: parseString(release),
    namespace: parseString(namespace),
  };
}
