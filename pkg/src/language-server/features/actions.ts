// The engine's simulated fixes as quick fixes. Their commands are shown, and never run.
import { type DeployCommandOptions, diff, type Finding, type Fix, type ObjectDiff, rendering } from "fieldlens";
import {
  type CodeAction,
  CodeActionKind,
  type Diagnostic,
  type Range,
  type WorkspaceEdit,
} from "vscode-languageserver";
import type { Analysis, ManifestResult, ObjectAnalysis, SectionAnalysis } from "../analysis.js";
import { escapeLabel } from "../escape-label.js";
import { toFileName } from "../files.js";
import { toLiveFiles } from "../live/source.js";
import { COMMANDS, type View } from "../protocol.js";
import { toDocumentRange } from "../sections.js";
import { tryOrUndefined } from "../try-engine.js";
import { createFindingDiagnostic } from "./diagnostics.js";
import { toPlainText } from "./markdown.js";

/** The object that a fix belongs to. */
export interface FixContext {
  report: ObjectDiff;
  /** The diagnostics under the cursor, by the finding of `report` that each shows. */
  diagnosticsByFinding: Map<Finding, Diagnostic>;
  /** What the user deploys, from which the command of a forced apply is built. */
  deployed: Pick<DeployCommandOptions, "target" | "file" | "namespace" | "context">;
}

/** Simulating fixes costs several applies, so it is deferred until the cursor is on a finding. */
const reportsWithFixes = new WeakMap<ManifestResult, ObjectDiff[]>();

export function createQuickFixes({ uri, sections }: Analysis, range: Range): CodeAction[] {
  return sections.flatMap(({ section, result }) =>
    result.type === "manifest"
      ? result.objects.flatMap((it) => createObjectFixes(uri, { section, result }, it, range))
      : [],
  );
}

function createObjectFixes(
  uri: string,
  { section, result }: SectionAnalysis<ManifestResult>,
  object: ObjectAnalysis,
  range: Range,
): CodeAction[] {
  const diagnostics = object.reportedFindings.map(
    (it) => [it, createFindingDiagnostic(uri, section, object, it)] as const,
  );
  const diagnosticsByFinding = new Map(diagnostics.filter(([, diagnostic]) => sharesLine(diagnostic.range, range)));
  if (diagnosticsByFinding.size === 0) return [];

  const { liveInput, options } = result;
  const reports =
    reportsWithFixes.get(result) ??
    tryOrUndefined(() => diff(toLiveFiles(liveInput), section.text, { ...options, allFixes: true }).objects);
  reportsWithFixes.set(result, reports ?? []);
  const deployed = {
    file: toFileName(uri),
    namespace: object.listed.object.namespace ? undefined : options.namespace,
    context: options.context,
  };
  const context = { report: object.report, diagnosticsByFinding, deployed };
  const fixes = reports?.find((report) => hasSameStart(report, object.report))?.fixes ?? [];
  const actions = fixes
    .filter((fix) => getFixedDiagnostics(fix, context).length > 0)
    .map((fix) => {
      const edits = fix.edits.map(({ range, text }) => ({ range: toDocumentRange(section, range), newText: text }));
      return toCodeAction(fix, context, edits.length > 0 ? { changes: { [uri]: edits } } : undefined);
    });
  return markPreferred(actions);
}

export function getFixedDiagnostics(fix: Fix, { report, diagnosticsByFinding }: FixContext): Diagnostic[] {
  return fix.findings.flatMap((index) => diagnosticsByFinding.get(report.findings[index] as Finding) ?? []);
}

/** `titleSuffix` says where `edit` applies, if that is not evident. */
export function toCodeAction(
  fix: Fix,
  context: FixContext,
  edit: WorkspaceEdit | undefined,
  titleSuffix = "",
): CodeAction {
  // What the manifest deletes with or without the fix has a diagnostic of its own.
  const reportedLosses = new Set(
    context.report.findings.flatMap(({ kind, path }) => (kind === "deleted" || kind === "reset" ? path : [])),
  );
  const lossCount = fix.deletes.filter(({ path }) => !reportedLosses.has(path)).length;
  const needsSteps = fix.commands.length > 0 || changesDeployCommand(fix);
  const lossNote = lossCount > 0 ? ` (deletes or resets ${lossCount} ${lossCount === 1 ? "value" : "values"})` : "";
  const title = escapeLabel(toPlainText(fix.title) + titleSuffix + lossNote + (needsSteps ? "…" : ""));
  return {
    title,
    kind: CodeActionKind.QuickFix,
    diagnostics: getFixedDiagnostics(fix, context),
    ...(edit && { edit }),
    ...((needsSteps || lossCount > 0) && {
      command: { title, command: COMMANDS.explainFix, arguments: [explainFix(fix, context)] },
    }),
  };
}

/** An editor may apply a preferred fix unseen, so the best fix is marked only if it is complete and deletes nothing. */
export function markPreferred(actions: CodeAction[]): CodeAction[] {
  return actions.map((action, index) => (index === 0 && !action.command ? { ...action, isPreferred: true } : action));
}

export function hasSameStart({ desiredRange: a }: ObjectDiff, { desiredRange: b }: ObjectDiff): boolean {
  return a?.start.line === b?.start.line && a?.start.column === b?.start.column;
}

export const sharesLine = (a: Range, b: Range): boolean => a.start.line <= b.end.line && b.start.line <= a.end.line;

function changesDeployCommand({ force, manager, serverSide, takeOwnership }: Fix): boolean {
  return Boolean(force || manager || serverSide || takeOwnership);
}

/** Returns the command of the deploy after `fix`, if the fix changes it and it is a server-side apply. */
function formatDeployCommand(fix: Fix, { report: { writer }, deployed }: FixContext): string | undefined {
  if (!writer || !changesDeployCommand(fix) || !(fix.serverSide || writer.mode === "server-side")) return undefined;
  const addedFlags = fix.takeOwnership ? ["--take-ownership"] : [];
  return rendering.formatDeployCommand({
    ...deployed,
    target: deployed.target && { ...deployed.target, helmFlags: [...deployed.target.helmFlags, ...addedFlags] },
    preset: writer.preset,
    manager: fix.manager ?? writer.manager,
    force: fix.force || writer.force,
  });
}

/** Returns the fix as a script, or as a message if it has no command. */
function explainFix(fix: Fix, context: FixContext): View {
  const deployCommand = formatDeployCommand(fix, context);
  const commands = [...fix.commands, ...(deployCommand ? [deployCommand] : [])];
  const losses = fix.deletes.map(({ path, before, after }) => `  ${path}: ${before}${after ? ` -> ${after}` : ""}`);
  const description = [toPlainText(fix.detail), ...(losses.length > 0 ? ["", "It deletes or resets:", ...losses] : [])];
  if (commands.length === 0) return { type: "message", text: description.join(" ") };

  const title = toPlainText(fix.title);
  const header = [title, "", ...description, "", "Nothing has been run. To carry out this fix, run:"];
  const comments = header.flatMap((line) => line.split(/\r\n?|\n/)).map((line) => `# ${line}`.trimEnd());
  return { type: "text", title, language: "shellscript", text: `${[...comments, ...commands].join("\n")}\n` };
}
