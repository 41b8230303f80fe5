import type * as engine from "fieldlens";
import {
  type Diagnostic,
  type DiagnosticRelatedInformation,
  DiagnosticSeverity,
  type Position,
  type Range,
} from "vscode-languageserver";
import { type Analysis, isManagedFieldsError, type ObjectAnalysis, type SectionResult } from "../analysis.js";
import { type Section, toDocumentRange } from "../sections.js";
import { toPlainText } from "./markdown.js";

export const DIAGNOSTIC_SOURCE = "fieldlens";
const SEVERITIES: Record<engine.Severity, DiagnosticSeverity> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
  plain: DiagnosticSeverity.Hint,
};

/** An edit leaves the results of the other sections as they are, and most often their positions too. */
const cache = new WeakMap<SectionResult, { start: Position; diagnostics: Diagnostic[] }>();

export function createDocumentDiagnostics({ uri, sections }: Analysis): Diagnostic[] {
  return sections.flatMap(({ section, result }) => {
    const [cached, { start }] = [cache.get(result), section];
    if (cached?.start.line === start.line && cached.start.character === start.character) return cached.diagnostics;
    const diagnostics = createSectionDiagnostics(uri, section, result);
    cache.set(result, { start, diagnostics });
    return diagnostics;
  });
}

function createSectionDiagnostics(uri: string, section: Section, result: SectionResult): Diagnostic[] {
  if (result.type === "manifest") {
    return result.objects.flatMap((object) =>
      object.reportedFindings.map((finding) => createFindingDiagnostic(uri, section, object, finding)),
    );
  }
  const errors = result.type === "live" ? result.blame.errors.filter(isManagedFieldsError) : [];
  return errors.map(({ code, message, range }) => ({
    range: getFirstLineRange(section, range),
    severity: DiagnosticSeverity.Warning,
    source: DIAGNOSTIC_SOURCE,
    code,
    message: toPlainText(message),
  }));
}

export function createFindingDiagnostic(
  uri: string,
  section: Section,
  object: ObjectAnalysis,
  finding: engine.Finding,
): Diagnostic {
  const { listed, live, report } = object;
  const { related, liveRange } = finding;
  const relatedInformation: DiagnosticRelatedInformation[] = [];
  if (related?.input === "desired") {
    const location = { uri, range: toDocumentRange(section, related.range) };
    relatedInformation.push({ location, message: toPlainText(related.message) });
  }
  if (liveRange && live?.origin) {
    const start = { line: live.origin.line + liveRange.start.line - (report.liveRange?.start.line ?? 1), character: 0 };
    relatedInformation.push({
      location: { uri: live.origin.uri, range: { start, end: start } },
      message: "Live field",
    });
  }
  const range = finding.desiredRange ?? finding.anchor;
  return {
    ...describeFinding(finding),
    range: range ? toDocumentRange(section, range) : getFirstLineRange(section, listed.range),
    ...(relatedInformation.length > 0 && { relatedInformation }),
  };
}

/** Returns the parts of a diagnostic that do not depend on its location. */
export function describeFinding({
  kind,
  severity,
  message,
  guessed,
}: engine.Finding): Omit<Diagnostic, "range" | "message"> & { message: string } {
  return {
    // A finding that depends on an inferred schema may be wrong, so it is never an error.
    severity: guessed ? DiagnosticSeverity.Information : SEVERITIES[severity],
    source: DIAGNOSTIC_SOURCE,
    code: kind,
    message: toPlainText(message) + (guessed ? " (The schema is inferred: add the CRD to the workspace.)" : ""),
  };
}

/** Underlining a whole object would hide its other diagnostics, so only the first line of `range` is used. */
function getFirstLineRange(section: Section, range: engine.Range | undefined): Range {
  const start = range?.start ?? { line: 1, column: 1 };
  const length = section.text.split(/\r\n?|\n/, start.line)[start.line - 1]?.length ?? 0;
  return toDocumentRange(section, {
    start,
    end: range?.end.line === start.line ? range.end : { ...start, column: length + 1 },
  });
}
