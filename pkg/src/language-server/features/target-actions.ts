// Quick fixes on the sources of a target. An edit is offered only if rendering it gives the simulated manifest.
import { basename } from "node:path";
import { diff, type Fix, type ObjectDiff, type SourceEdit } from "fieldlens";
import type { CodeAction, Range, TextEdit } from "vscode-languageserver";
import { findSourceEdits } from "../../render/index.js";
import { toFileName, toUri } from "../files.js";
import { FILE_START, toDocumentRange } from "../sections.js";
import type { Session } from "../session.js";
import type { TargetChecker } from "../targets/checker.js";
import type { TargetReport } from "../targets/report.js";
import { tryOrUndefined } from "../try-engine.js";
import { type FixContext, getFixedDiagnostics, markPreferred, sharesLine, toCodeAction } from "./actions.js";
import { createOriginDiagnostics, isSourceCurrent } from "./target-diagnostics.js";

/** One value may feed many objects, and each fix with edits costs a rendering. */
const MAX_OBJECTS_PER_REQUEST = 3;

const reportsWithFixes = new WeakMap<TargetReport, ObjectDiff[]>();
const confirmedEdits = new WeakMap<Fix, Promise<SourceEdit[] | undefined>>();

export async function createTargetQuickFixes(session: Session, uri: string, range: Range): Promise<CodeAction[]> {
  const fileName = toFileName(uri) ?? "";
  const checkers = session.targets
    .listTargets(fileName)
    .flatMap(({ id }) => session.targets.checkersById.get(id) ?? []);
  const actions = checkers
    .filter((checker) => isSourceCurrent(checker, fileName, session.findDocument(fileName)))
    .flatMap((checker) => createCheckerFixes(session, checker, fileName, range));
  return markPreferred((await Promise.all(actions)).flatMap((action) => action ?? []));
}

function createCheckerFixes(
  session: Session,
  checker: TargetChecker,
  fileName: string,
  range: Range,
): Promise<CodeAction | undefined>[] {
  if (checker.state.type !== "checked") return [];
  const { report } = checker.state;
  const { namespace, context } = report.options;
  const deployed = { target: report.rendered.target, namespace, context };
  const selected = report.objects.flatMap((object, index) => {
    const underCursor = object.findings.flatMap((located) =>
      createOriginDiagnostics(object, located)
        .filter(([file, diagnostic]) => file === fileName && sharesLine(diagnostic.range, range))
        .map(([, diagnostic]) => [located.finding, diagnostic] as const),
    );
    const fixContext = { report: object.report, diagnosticsByFinding: new Map(underCursor), deployed };
    return underCursor.length > 0 ? [{ index, fixContext }] : [];
  });
  return selected.slice(0, MAX_OBJECTS_PER_REQUEST).flatMap(({ index, fixContext }) => {
    const fixes = getReportsWithFixes(report)[index]?.fixes ?? [];
    const applicable = fixes.filter((fix) => getFixedDiagnostics(fix, fixContext).length > 0);
    return applicable.map((fix) => toConfirmedAction(session, checker, report, fix, fixContext));
  });
}

function getReportsWithFixes(report: TargetReport): ObjectDiff[] {
  const { live, manifests, options } = report;
  const reports =
    reportsWithFixes.get(report) ??
    tryOrUndefined(() => diff(live, manifests, { ...options, allFixes: true }).objects) ??
    [];
  reportsWithFixes.set(report, reports);
  return reports;
}

async function toConfirmedAction(
  session: Session,
  checker: TargetChecker,
  report: TargetReport,
  fix: Fix,
  fixContext: FixContext,
): Promise<CodeAction | undefined> {
  if (fix.edits.length === 0) return toCodeAction(fix, fixContext, undefined);
  const search = confirmedEdits.get(fix) ?? findSourceEdits(report.rendered, fix.edits, checker.context.renderOptions);
  confirmedEdits.set(fix, search);
  const edits = await search;
  if (!edits?.every(({ file }) => isSourceCurrent(checker, file, session.findDocument(file)))) return undefined;

  const changes: Record<string, TextEdit[]> = {};
  for (const { file, range, text } of edits) {
    const uri = session.findDocument(file)?.uri ?? toUri(file);
    changes[uri] = [...(changes[uri] ?? []), { range: toDocumentRange(FILE_START, range), newText: text }];
  }
  const fileNames = [...new Set(edits.map(({ file }) => file))].map((file) => basename(file));
  return toCodeAction(fix, fixContext, { changes }, ` (edits ${fileNames.join(", ")})`);
}
