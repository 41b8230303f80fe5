// Runs `diff` on a rendered target, and maps each finding to its source.
import type { Diff, DiffOptions, FieldOrigin, Finding, InputFile, ObjectDiff, SourceFile } from "fieldlens";
import { diff } from "fieldlens";
import { findDiffOrigins, type RenderedTarget, toManifestFiles } from "../../render/index.js";

export interface LocatedFinding {
  finding: Finding;
  origin: FieldOrigin;
}

export interface TargetObject {
  report: ObjectDiff;
  origin: FieldOrigin;
  /** The findings that get a diagnostic. */
  findings: LocatedFinding[];
}

export interface TargetReport {
  rendered: RenderedTarget;
  /** The arguments of `diff`, for computing fixes or a preview later. */
  live: InputFile[] | null;
  manifests: SourceFile[];
  options: DiffOptions;
  summary: Diff["summary"];
  /** In the order of `Diff.objects`. */
  objects: TargetObject[];
}

export function createTargetReport(
  rendered: RenderedTarget,
  live: InputFile[] | null,
  options: DiffOptions,
): TargetReport {
  const manifests = toManifestFiles(rendered);
  const { summary, objects: reports } = diff(live, manifests, { ...options, fixes: false });
  const getOrigin = findDiffOrigins(rendered, reports);
  const objects = reports.map((report) => {
    const reported = report.findings.filter(({ severity }) => severity !== "plain");
    return {
      report,
      origin: getOrigin(report),
      findings: reported.map((finding) => ({ finding, origin: getOrigin(finding) })),
    };
  });
  return { rendered, live, manifests, options, summary, objects };
}
