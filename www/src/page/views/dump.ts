// The objects of a dump as a searchable list, with the verdict of each.
import type { AuditCode } from "fieldlens";
import { h, renderChildren, renderPaged } from "../../components/dom.js";
import { formatCount, VERDICT_STYLES } from "../../components/labels.js";
import { toPlainText } from "../../components/message.js";
import { renderVerdictTag } from "../../components/verdict.js";
import type { Dump, DumpRow, PredictedObject } from "../../model/prediction.js";
import { openRow } from "../actions.js";
import { getActiveDump, state, watchState } from "../state.js";
import { renderAudit } from "./audit.js";
import { createActionButton, getElement } from "./page-dom.js";

const PAGE_SIZE = 50;

interface ListedRow extends DumpRow {
  index: number;
  predicted: PredictedObject | undefined;
}

function renderRow({ object, managers, findings, index, predicted }: ListedRow, { audit }: Dump): HTMLElement {
  const findingTags = findings.map(({ code, message }) => {
    const title = audit.topics.find((topic) => topic.code === code)?.title ?? code;
    return h("span", { class: "tag neutral", title: toPlainText(message) }, toPlainText(title));
  });
  const cells = [
    h("strong", { title: object.apiVersion }, object.label),
    h("span", { class: "muted" }, managers.join(", ")),
    h("span", {}, predicted && renderVerdictTag(predicted.verdict, toPlainText(predicted.summary)), findingTags),
  ];
  const attributes = { "data-key": index, "aria-current": index === state.scene.dumpSelection?.openRow && "true" };
  return h(
    "li",
    {},
    createActionButton(cells, () => openRow(index), attributes),
  );
}

/** Returns the rows that match `query` and `topic`, most severe verdict first, then in the dump's order. */
function filterRows({ rows }: Dump, query: string, topic: AuditCode | undefined): ListedRow[] {
  const predictedByRow = new Map(state.report?.prediction?.objects.map((object) => [object.row, object]));
  const words = query.toLowerCase().split(/\s+/);
  const isMatch = ({ object, managers, findings, predicted }: ListedRow): boolean => {
    const verdict = predicted ? `${predicted.verdict} ${VERDICT_STYLES[predicted.verdict].label}` : "";
    const text = `${object.label} ${managers.join(" ")} ${verdict}`.toLowerCase();
    return words.every((word) => text.includes(word)) && (!topic || findings.some(({ code }) => code === topic));
  };
  const { objects = [], affectedIndexes = [] } = state.report?.prediction ?? {};
  const predictedRows = [...affectedIndexes.map((index) => objects[index]), ...objects].map((object) => object?.row);
  return [...new Set([...predictedRows, ...rows.keys()])]
    .flatMap((index = -1) => (rows[index] ? [{ ...rows[index], index, predicted: predictedByRow.get(index) }] : []))
    .filter(isMatch);
}

export function mountDump(): void {
  let topic: AuditCode | undefined;
  const placeholder = "Search kind, name, manager or verdict";
  const search = h("input", { type: "search", "aria-label": "Search objects", placeholder });
  const rowCount = h("p", { class: "muted", role: "status" });
  const list = h("ul", { class: "object-rows" });
  const audit = h("div", { class: "side-panel", tabindex: 0 });
  const header = h("div", { class: "pane-head" }, h("h2", {}, "Objects"), search, rowCount);
  renderChildren(getElement("dump"), [h("div", { class: "listing" }, header, list), audit]);

  const renderList = (): void => {
    const dump = getActiveDump();
    if (!dump) return;
    const rows = filterRows(dump, search.value, topic);
    const prefix = rows.length < dump.rows.length ? `${rows.length.toLocaleString("en")} of ` : "";
    rowCount.textContent = prefix + formatCount(dump.rows.length, "object");
    // Pages that the user has loaded stay loaded.
    const pageSize = Math.max(PAGE_SIZE, Math.min(list.children.length - 1, 10 * PAGE_SIZE));
    renderChildren(
      list,
      renderPaged(rows, pageSize, (row) => renderRow(row, dump)),
    );
  };
  const selectTopic = (code: AuditCode | undefined): void => {
    const dump = getActiveDump();
    topic = code === topic ? undefined : code;
    renderChildren(audit, dump && renderAudit(dump.audit, topic, selectTopic));
    renderList();
  };
  search.addEventListener("input", renderList);
  watchState(
    () => [getActiveDump()],
    () => {
      getElement("dump").hidden = !getActiveDump();
      search.value = "";
      renderChildren(list, undefined);
      selectTopic(undefined);
    },
  );
  watchState(() => [state.report], renderList);
}
