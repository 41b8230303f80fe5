// Rewrites the locations of a report from the rendered text to the chart or overlay that the user edits.
import type { Diff, FieldOrigin, Fix, LintReport, Range, SourceFile } from "fieldlens";
import pLimit from "p-limit";
import {
  findDiffOrigins,
  findOrigins,
  findSourceEdits,
  type RenderedTarget,
  type RenderOptions,
} from "../render/index.js";
import { toDisplayName } from "./rendered-manifests.js";

const FILE_START: Range = { start: { line: 1, column: 1 }, end: { line: 1, column: 1 } };

/** Confirming the edits of a fix costs at least one rendering. */
const MAX_CONFIRMED_FIXES = 20;
const MAX_CONCURRENT_RENDERS = 4;
const UNCONFIRMED_NOTE = "No edit of the sources was confirmed by rendering, so make this change by hand.";

/** Returns `report` with source locations and confirmed source edits, and the files that those refer to. */
export async function mapDiffToSources(
  report: Diff,
  rendered: RenderedTarget,
  options: RenderOptions,
): Promise<[Diff, SourceFile[]]> {
  const editingFixes = report.objects.flatMap(({ fixes }) => fixes.filter(({ edits }) => edits.length > 0));
  const sourceEdits = new Map(
    await pLimit(MAX_CONCURRENT_RENDERS).map(
      editingFixes.slice(0, MAX_CONFIRMED_FIXES),
      async (fix) => [fix, await findSourceEdits(rendered, fix.edits, options)] as const,
    ),
  );
  const mapFix = (fix: Fix): Fix => {
    const edits = sourceEdits.get(fix)?.map((edit) => ({ ...edit, file: toDisplayName(edit.file) }));
    return edits || fix.edits.length === 0
      ? { ...fix, edits: edits ?? [] }
      : { ...fix, edits: [], detail: `${fix.detail} ${UNCONFIRMED_NOTE}` };
  };
  const getOrigin = findDiffOrigins(rendered, report.objects);
  const objects = report.objects.map((object) => {
    const findings = object.findings.map((finding) => {
      const origin = getOrigin(finding);
      const { file, range } = toLocation(origin);
      const location = finding.desiredRange ? { desiredRange: range } : { anchor: range };
      // A related range in the rendered text has no meaning in the sources.
      const related = finding.related?.input === "desired" ? undefined : finding.related;
      return { ...finding, ...location, file, related, message: appendOrigin(finding.message, origin) };
    });
    const { file, range } = toLocation(getOrigin(object));
    return { ...object, file, desiredRange: object.desiredRange && range, findings, fixes: object.fixes.map(mapFix) };
  });
  return [{ ...report, objects }, rendered.files.map(({ name, text }) => ({ name: toDisplayName(name), text }))];
}

export function mapLintToSources(report: LintReport, rendered: RenderedTarget): LintReport {
  const getOrigin = findOrigins(
    rendered,
    new Map(report.findings.map((it) => [it, { file: it.file, range: it.range }])),
  );
  const findings = report.findings.map((finding) => {
    const origin = getOrigin(finding);
    return { ...finding, ...toLocation(origin), message: appendOrigin(finding.message, origin), related: undefined };
  });
  return { ...report, findings };
}

function toLocation({ location: { file, range = FILE_START } }: FieldOrigin): { file: string; range: Range } {
  return { file: toDisplayName(file), range };
}

/** Says that the line is uncertain, or names the template line that reads a value. */
function appendOrigin(message: string, { location, related }: FieldOrigin): string {
  if (!location.range) return `${message} ${location.description}`.trimEnd();
  const template = related.find(({ isTemplate }) => isTemplate);
  return template
    ? `${message} Rendered by \`${toDisplayName(template.file)}:${template.range?.start.line}\`.`
    : message;
}
