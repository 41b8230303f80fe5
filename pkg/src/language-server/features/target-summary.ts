// The status of a target in one line, and its objects for the tree view.
import type { TargetSummary } from "../protocol.js";
import type { TargetChecker } from "../targets/checker.js";
import type { TargetManager } from "../targets/manager.js";
import { toPlainText } from "./markdown.js";
import { toLocation } from "./target-diagnostics.js";

export function formatTargetStatus({ state, context: { source } }: TargetChecker): string {
  switch (state.type) {
    case "rendering":
      return "Rendering…";
    case "canceled":
      return "Rendering was canceled. Save to render again.";
    case "failed":
      return `Cannot render: ${state.failure.message}`;
    case "reading":
      return `Reading ${source?.label}…`;
    case "checked": {
      const { liveInput, report } = state;
      if (!liveInput) return "Rendered, and not compared with live objects.";
      const isAbsent =
        report.objects.length > 0 &&
        report.objects.every((it) => it.report.verdict === "create" || it.report.verdict === "skipped");
      const namespace = liveInput.namespace ? `namespace ${liveInput.namespace} of ` : "";
      return isAbsent ? `Not found in ${namespace}${source?.label}. ${report.summary}` : report.summary;
    }
  }
}

export function summarizeTargets({ checkersById }: TargetManager): TargetSummary[] {
  return [...checkersById].map(([id, checker]) => {
    const { state } = checker;
    const checked = state.type === "checked" && state.liveInput ? state.report.objects : [];
    // The declaration is passed to `diff` only for its settings.
    const { declaration } = checker.context.target;
    const objects = checked.filter(({ report }) => !declaration || report.file !== declaration.file);
    return {
      id,
      name: checker.context.target.name,
      status: toPlainText(formatTargetStatus(checker)),
      objects: objects.map(({ report: { object, verdict, summary }, origin, findings }) => ({
        key: object.key,
        label: object.label,
        verdict,
        summary: toPlainText(summary),
        location: toLocation((findings[0]?.origin ?? origin).location),
      })),
    };
  });
}
