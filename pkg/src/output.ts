// Renders reports for a terminal, a pull-request comment or GitHub Actions.
import * as wasm from "../gen/fieldlens.js";
import { call } from "./engine.js";
import { validateOptions } from "./options.js";
import type { SchemaOptions } from "./schemas.js";
import type { Diff, DiffOutline, LintReport, OutputSettings, Verdict } from "./types.js";
import { toUtf8 } from "./utf8.js";

export type OutputOptions = { [Key in keyof OutputSettings]?: OutputSettings[Key] | undefined };

type OutlineOptions = Pick<OutputOptions, "all"> & SchemaOptions;

/** Renders the result of `diff` as text, as Markdown or as GitHub annotations, without a final line break. */
export function formatDiff(report: Diff, options: OutputOptions = {}): string {
  return call(undefined, () => wasm.format_diff(toUtf8(serializeDiff(report)), JSON.stringify(options)));
}

/** Renders the result of `lintFiles` as `formatDiff` does. */
export function formatLint(report: LintReport, options: OutputOptions = {}): string {
  return call(undefined, () => wasm.format_lint(toUtf8(JSON.stringify(report)), JSON.stringify(options)));
}

/** Returns what `formatDiff` shows of `report` as data: the objects worst first, and the findings that they share. */
export function outlineDiff(report: Diff, options: OutlineOptions = {}): DiffOutline {
  validateOptions(options, { all: "boolean" });
  return JSON.parse(call(undefined, () => wasm.outline_diff(toUtf8(serializeDiff(report)), options.all === true)));
}

/** Returns the exit code of `fieldlens diff`. With `failOn`, a successful write gives 1 only for those verdicts. */
export function getExitCode(report: Diff, failOn?: readonly Verdict[]): number {
  const verdicts = [...new Set([report.verdict, ...report.objects.map(({ verdict }) => verdict)])];
  return call(undefined, () => wasm.get_exit_code(JSON.stringify({ verdicts, failOn })));
}

/** Omits the large parts that no format shows. The engine also takes owners as indexes, not as objects. */
function serializeDiff(report: Diff): string {
  const objects = report.objects.map((object) => ({
    ...object,
    transfers: [],
    preview: undefined,
    stored: undefined,
    findings: object.findings.map((finding) => ({ ...finding, owners: [], segments: [] })),
  }));
  return JSON.stringify({ ...report, objects });
}
