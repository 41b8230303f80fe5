// The findings and render errors of a target, as diagnostics on its source files.
import type { RenderFailure, SourceLocation } from "fieldlens";
import { type Diagnostic, DiagnosticSeverity, type Location, type Range } from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { getSourceText } from "../../render/index.js";
import { toUri } from "../files.js";
import { FILE_START, toDocumentRange } from "../sections.js";
import type { TargetChecker, TargetState } from "../targets/checker.js";
import type { LocatedFinding, TargetObject } from "../targets/report.js";
import { DIAGNOSTIC_SOURCE, describeFinding } from "./diagnostics.js";
import { toPlainText } from "./markdown.js";

/** Clients clamp a range to the length of its line. */
const END_OF_LINE = 10_000;

type FileDiagnostic = [fileName: string, diagnostic: Diagnostic];

const cache = new WeakMap<TargetState, Map<string, Diagnostic[]>>();

/** Returns the diagnostics of the current state of `checker`, by file name. */
export function createTargetDiagnostics({ state, context }: TargetChecker): Map<string, Diagnostic[]> {
  const cached = cache.get(state);
  if (cached) return cached;
  const { name } = context.target;
  const byFile = new Map<string, Diagnostic[]>();
  const addDiagnostic = ([file, diagnostic]: FileDiagnostic): void => {
    if (!byFile.get(file)?.push(diagnostic)) byFile.set(file, [diagnostic]);
  };
  if (state.type === "failed") addDiagnostic(createFailureDiagnostic(state.failure, name));
  for (const object of state.type === "checked" ? state.report.objects : []) {
    createVerdictDiagnostics(object).forEach(addDiagnostic);
    for (const located of object.findings) createOriginDiagnostics(object, located).forEach(addDiagnostic);
  }
  cache.set(state, byFile);
  return byFile;
}

/** Returns false if `document`, the open copy of `fileName`, has been edited since the target was rendered. */
export function isSourceCurrent(
  { state }: TargetChecker,
  fileName: string,
  document: TextDocument | undefined,
): boolean {
  if (!document || state.type !== "checked") return true;
  const removeBom = (text: string): string => text.replace(/^\ufeff/, "");
  return removeBom(document.getText()) === removeBom(getSourceText(state.report.rendered, fileName));
}

/** Returns the diagnostic on the line to edit and, for a chart's value, another on the template line that reads it. */
export function createOriginDiagnostics(
  { report }: TargetObject,
  { finding, origin }: LocatedFinding,
): FileDiagnostic[] {
  const description = describeFinding(finding);
  const locations = [origin.location, ...origin.related];
  const marked = locations.filter((location) => location === origin.location || location.isTemplate);
  return marked.map((location) => {
    const others = locations.filter((other) => other !== location);
    const uncertainty = location.range ? "" : ` ${location.description}`;
    const diagnostic = {
      ...description,
      range: toLocation(location).range,
      message: `${report.object.label}: ${description.message}${uncertainty}`.trimEnd(),
      relatedInformation: others.map((other) => ({ location: toLocation(other), message: other.description })),
    };
    return [location.file, diagnostic];
  });
}

export function toLocation({ file, range }: SourceLocation): Location {
  return { uri: toUri(file), range: range ? toDocumentRange(FILE_START, range) : getLineRange(0) };
}

/** An object that could not be checked has no finding, and must not look as if it had passed. */
function createVerdictDiagnostics({ report, origin }: TargetObject): FileDiagnostic[] {
  if (report.verdict !== "unknown" && report.verdict !== "error") return [];
  const diagnostic = {
    range: toLocation(origin.location).range,
    severity: report.verdict === "error" ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning,
    source: DIAGNOSTIC_SOURCE,
    code: report.verdict,
    message: toPlainText(`${report.object.label}: ${report.summary}`),
  };
  return [[origin.location.file, diagnostic]];
}

function createFailureDiagnostic({ file, line = 1, message }: RenderFailure, targetName: string): FileDiagnostic {
  const diagnostic = {
    range: getLineRange(line - 1),
    severity: DiagnosticSeverity.Error,
    source: DIAGNOSTIC_SOURCE,
    code: "render-error",
    message: toPlainText(`Cannot render ${targetName}: ${message}`),
  };
  return [file, diagnostic];
}

function getLineRange(line: number): Range {
  return { start: { line, character: 0 }, end: { line, character: END_OF_LINE } };
}
