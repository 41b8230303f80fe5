// Short labels and colors for the engine's codes. Sentences come from the engine.
import type { Finding, FindingKind, Verdict } from "fieldlens";

export type Tone = "danger" | "warning" | "good" | "info" | "neutral";

export interface VerdictStyle {
  label: string;
  tone: Tone;
  icon: string;
}

export const VERDICT_STYLES: Record<Verdict, VerdictStyle> = {
  error: { label: "Error", tone: "danger", icon: "!" },
  refused: { label: "Refused", tone: "danger", icon: "×" },
  conflict: { label: "Conflict", tone: "danger", icon: "×" },
  prune: { label: "Deletes", tone: "danger", icon: "−" },
  recreate: { label: "Recreates", tone: "danger", icon: "!" },
  unknown: { label: "Unknown", tone: "warning", icon: "?" },
  delete: { label: "Removes fields", tone: "warning", icon: "!" },
  change: { label: "Changes", tone: "good", icon: "✓" },
  create: { label: "Creates", tone: "good", icon: "+" },
  ownership: { label: "Owners change", tone: "info", icon: "✓" },
  unchanged: { label: "No change", tone: "neutral", icon: "=" },
  skipped: { label: "Skipped", tone: "neutral", icon: "–" },
};

/** The kinds whose code, with spaces for hyphens, is not a clear label. */
const FINDING_LABELS: Partial<Record<FindingKind, string>> = {
  "misplaced-field": "misplaced",
  "server-field": "server-set field",
  spelling: "conflict: equivalent value",
  stays: "retained",
  surprise: "parse warning",
  unmanaged: "not in manifest",
};

export function getFindingLabel(kind: FindingKind): string {
  return FINDING_LABELS[kind] ?? kind.replaceAll("-", " ");
}

export function needsAttention({ severity }: Finding): boolean {
  return severity === "error" || severity === "warning";
}

export function getFindingTone({ severity, kind }: Finding): Tone {
  if (severity === "plain") return kind === "added" || kind === "changed" ? "good" : "neutral";
  return ({ error: "danger", warning: "warning", info: "info" } as const)[severity];
}

export function formatCount(count: number, singular: string, plural = `${singular}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? singular : plural}`;
}

export function formatBytes(byteCount: number): string {
  return byteCount < 1e6 ? `${(byteCount / 1e3).toFixed(1)} kB` : `${(byteCount / 1e6).toFixed(1)} MB`;
}
