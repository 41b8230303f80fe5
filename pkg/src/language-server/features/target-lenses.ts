// The row of code lenses on the first line of a file that belongs to a chart or an overlay.
import { toFileName } from "../files.js";
import { CLIENT_COMMANDS, COMMANDS } from "../protocol.js";
import type { Session } from "../session.js";
import type { TargetChecker } from "../targets/checker.js";
import { formatAge } from "./age.js";
import { CHOOSE_SOURCE, type LensItem, type LensRow, PREVIEW } from "./lenses.js";
import { isSourceCurrent } from "./target-diagnostics.js";
import { formatTargetStatus } from "./target-summary.js";

export function createTargetLenses(session: Session, uri: string): LensRow[] {
  const fileName = toFileName(uri) ?? "";
  const candidates = session.targets.listTargets(fileName);
  if (candidates.length === 0) return [];
  if (!session.renderAccess) {
    const renderer = candidates.some(({ target }) => target.renderer === "helm") ? "Helm" : "Kustomize";
    return [
      {
        line: 0,
        items: [{ title: `Render with ${renderer} to check this file…`, command: CLIENT_COMMANDS.enableRendering }],
      },
    ];
  }
  const targetId = session.targets.findActiveTarget(fileName)?.id;
  const checker = session.targets.checkersById.get(targetId ?? "");
  if (!checker)
    return [
      { line: 0, items: [{ title: `Choose one of ${candidates.length} targets…`, command: COMMANDS.chooseTarget }] },
    ];
  const isCurrent = isSourceCurrent(checker, fileName, session.findDocument(fileName));
  const status = isCurrent ? createStatusItems(checker) : [{ title: "Save to check again" }];
  return [{ line: 0, targetId, items: [...createSettingItems(checker), ...status] }];
}

function createSettingItems({ context: { target, source }, state }: TargetChecker): LensItem[] {
  const items: LensItem[] = [{ title: `Target: ${target.name}`, command: COMMANDS.chooseTarget }];
  if (target.renderer === "helm" && !target.declaration) {
    items.push({ title: `release: ${target.release ?? "unset"}`, command: COMMANDS.chooseRelease });
  }
  const namespace = state.type === "checked" ? state.report.options.namespace : target.namespace;
  if (namespace || target.renderer === "helm")
    items.push({ title: `namespace: ${namespace ?? "unset"}`, command: COMMANDS.chooseNamespace });
  if (source?.context) items.push({ title: `context: ${source.context}`, command: COMMANDS.chooseContext });
  return items;
}

function createStatusItems(checker: TargetChecker): LensItem[] {
  const { state, context } = checker;
  const title = formatTargetStatus(checker);
  if (state.type !== "checked") return [{ title }];
  if (!state.liveInput) return [CHOOSE_SOURCE];
  const caveats = new Set(state.report.objects.flatMap(({ report }) => report.caveats.map(({ message }) => message)));
  return [
    PREVIEW,
    { title, tooltip: [title, formatAge(context.source, state.liveInput.objects), ...caveats].join("\n") },
  ];
}
