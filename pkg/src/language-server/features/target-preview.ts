// The preview of a rendered object against its live object.
import { diff } from "fieldlens";
import { toFileName } from "../files.js";
import type { Presenter } from "../presenter.js";
import type { CommandArgument, View } from "../protocol.js";
import type { TargetChecker } from "../targets/checker.js";
import type { TargetObject } from "../targets/report.js";
import { formatTargetStatus } from "./target-summary.js";
import { CommandError, toPreviewView } from "./views.js";

/** Previews the object with `objectKey`, or else prompts for one, listing those that come from `uri` first. */
export async function createTargetPreview(
  checker: TargetChecker,
  { uri = "", objectKey }: CommandArgument,
  presenter: Presenter,
): Promise<View | undefined> {
  const { state } = checker;
  if (state.type !== "checked" || !state.liveInput) throw new CommandError(formatTargetStatus(checker));
  const { objects, live, manifests, options } = state.report;
  const fileName = toFileName(uri);
  const isFromFile = ({ origin, findings }: TargetObject): boolean =>
    [origin, ...findings.map((it) => it.origin)].some(({ location }) => location.file === fileName);
  const candidates = objects
    .filter(({ report }) => (objectKey ? report.object.key === objectKey : report.verdict !== "skipped"))
    .sort((a, b) => Number(isFromFile(b)) - Number(isFromFile(a)));
  if (candidates.length === 0) throw new CommandError("The target has no such object.");

  const choices = candidates.map(({ report }) => `${report.object.label} (${report.verdict})`);
  const choice =
    choices.length > 1 ? await presenter.pickChoice({ prompt: "Select the object to preview", choices }) : choices[0];
  const selected = candidates[choices.indexOf(choice ?? "")];
  if (!selected) return undefined;
  const reports = diff(live, manifests, { ...options, fixes: false, preview: true }).objects;
  return toPreviewView(reports[objects.indexOf(selected)] ?? selected.report);
}
