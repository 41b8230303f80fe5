// The body of the Result pane: the findings, fixes and diff of each object.
import type { Finding } from "fieldlens";
import { type Child, h, renderChildren, renderPaged } from "../../components/dom.js";
import { type FindingContext, renderFindingCards, renderFindingRows } from "../../components/findings.js";
import { formatCount, needsAttention } from "../../components/labels.js";
import { renderMessage } from "../../components/message.js";
import { renderDiff, renderSection, renderTransfers } from "../../components/sections.js";
import { renderVerdictTag } from "../../components/verdict.js";
import type { PredictedObject, Prediction } from "../../model/prediction.js";
import { state, watchState } from "../state.js";
import { renderCaveatsWithActions } from "./caveats.js";
import { renderFixes } from "./fixes.js";
import { getElement } from "./page-dom.js";
import { RenderCache } from "./render-cache.js";

const cache = new RenderCache();
/** The disclosures that the user has toggled, by key. They keep their state while the user types. */
const expandedByKey = new Map<string, boolean>();

/** `renderBody` runs only once the disclosure is expanded. */
function renderDisclosure(
  key: string,
  summary: Child,
  isExpandedByDefault: boolean,
  renderBody: () => Child,
): HTMLElement {
  const isExpanded = expandedByKey.get(key) ?? isExpandedByDefault;
  const body = h("div", {}, isExpanded && renderBody());
  const handleClick = (): void => {
    expandedByKey.set(key, !details.open);
    if (!body.firstChild) renderChildren(body, renderBody());
  };
  const details = h(
    "details",
    { open: isExpanded },
    h("summary", { "data-key": key, onclick: handleClick }, summary),
    body,
  );
  return details;
}

function isValueChange({ kind }: Finding): boolean {
  return kind === "changed" || kind === "added";
}

function renderObjectReport(predicted: PredictedObject, context: FindingContext): Child {
  const { object, findings, fixes, index, caveats, diffLines, transfers, writer } = predicted;
  const forcedObjects = state.report?.prediction?.forcedObjects ?? [];
  const {
    problems = [],
    changes = [],
    notes = [],
  } = Object.groupBy(findings, (finding) =>
    needsAttention(finding) ? "problems" : isValueChange(finding) ? "changes" : "notes",
  );
  const suffix = predicted.verdict === "conflict" ? ", if forced" : "";
  const renderCached = (data: object, render: () => Child): Child => cache.getOrRender([index, data], render);
  // Notes need no action, so they are collapsed unless they are the only findings.
  const hasOnlyNotes = notes.length === findings.length;
  const renderNotes = (): HTMLElement => {
    const summary = formatCount(notes.length, "informational finding");
    const disclosure = renderDisclosure(`${object.key} notes`, summary, hasOnlyNotes, () =>
      renderFindingRows(notes, context),
    );
    return h("div", { class: "section notes" }, disclosure);
  };
  return [
    renderCached({ problems }, () => renderFindingCards(problems, context)),
    renderCached({ notes, hasOnlyNotes }, () => notes.length > 0 && hasOnlyNotes && renderNotes()),
    renderCached({ fixes, forcedObjects }, () => renderFixes(predicted, forcedObjects)),
    renderCached(
      { changes },
      () => changes.length > 0 && renderSection("Changed values", renderFindingRows(changes, context)),
    ),
    renderCached({ hasOnlyNotes, notes }, () => notes.length > 0 && !hasOnlyNotes && renderNotes()),
    renderCached({ caveats }, () => renderCaveatsWithActions(caveats)),
    renderCached(
      { diffLines, suffix },
      () => diffLines.length > 0 && renderSection(`From live to stored${suffix}`, renderDiff(diffLines)),
    ),
    renderCached({ transfers, suffix }, () =>
      renderTransfers(transfers, `Ownership changes${suffix}`, context.palette),
    ),
    writer?.reason && renderSection("Assumed field manager", h("p", { class: "muted" }, renderMessage(writer.reason))),
  ];
}

/** Lists `objects`, most severe first. Those without any change are collapsed into one row. */
function renderObjectList({ objects, affectedIndexes }: Prediction, context: FindingContext): Child {
  const affected = affectedIndexes.flatMap((index) => objects[index] ?? []);
  const affectedSet = new Set(affected);
  const unchanged = objects.filter((object) => !affectedSet.has(object));
  const openRow = state.scene.dumpSelection?.openRow;
  const initiallyExpanded = (openRow !== undefined && affected.find(({ row }) => row === openRow)) || affected[0];
  const renderItem = (predicted: PredictedObject): HTMLElement => {
    const { object, verdict, summary } = predicted;
    const heading = [renderVerdictTag(verdict), " ", h("strong", { title: object.apiVersion }, object.label)];
    const renderBody = (): Child => [h("p", {}, renderMessage(summary)), renderObjectReport(predicted, context)];
    return h("li", {}, renderDisclosure(object.key, heading, predicted === initiallyExpanded, renderBody));
  };
  const renderList = (items: PredictedObject[]): HTMLElement =>
    h("ul", { class: "objects" }, renderPaged(items, 50, renderItem));
  const unchangedSummary = `${formatCount(unchanged.length, "object")} without changes`;
  return [
    renderList(affected),
    unchanged.length > 0 &&
      h(
        "div",
        { class: "section notes" },
        renderDisclosure("unchanged", unchangedSummary, false, () => renderList(unchanged)),
      ),
  ];
}

export function mountPrediction(context: FindingContext): void {
  watchState(
    () => [state.steps, state.scene.dumpSelection?.openRow],
    () => expandedByKey.clear(),
  );
  watchState(
    () => [state.report?.prediction],
    () => {
      // Managers take their labels and colors from the blame.
      cache.beginRender(state.report?.blame);
      const prediction = state.report?.prediction;
      const [first, second] = prediction?.objects ?? [];
      const isSingle = first !== undefined && !second && first.row === state.scene.dumpSelection?.openRow;
      const content = isSingle
        ? renderObjectReport(first, context)
        : prediction && renderObjectList(prediction, context);
      renderChildren(getElement("prediction"), content, getElement("verdict"));
    },
  );
}
