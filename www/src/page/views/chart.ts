// A bar chart of which managers own each part of the object.
import type { Holding, ObjectBlame, Part } from "fieldlens";
import { type Child, createButton, h, renderChildren, renderPaged } from "../../components/dom.js";
import type { FindingContext } from "../../components/findings.js";
import { formatCount } from "../../components/labels.js";
import { renderPath } from "../../components/message.js";
import { renderSection } from "../../components/sections.js";
import { state, watchState } from "../state.js";
import { renderCaveatsWithActions } from "./caveats.js";
import { getElement } from "./page-dom.js";

const MIN_BAR_PERCENT = 6;

function countFields({ holdings }: Part): number {
  return holdings.reduce((sum, { fields }) => sum + fields, 0);
}

function getOwnerLabels({ managers }: ObjectBlame, indexes: number[]): string[] {
  return indexes.flatMap((index) => managers[index]?.owner.label ?? []);
}

function formatHolding(object: ObjectBlame, { owners, fields }: Holding): string {
  return `${getOwnerLabels(object, owners).join(" + ") || "no owner"}:\u00a0${fields}`;
}

/** A segment of shared fields has one stripe for each owner. */
function renderSegment(object: ObjectBlame, holding: Holding, { palette }: FindingContext): HTMLElement {
  const stripes = getOwnerLabels(object, holding.owners).map((label) =>
    h("i", { class: palette.getColorClass(label) }),
  );
  const attributes = { style: `flex-grow: ${holding.fields}`, title: formatHolding(object, holding) };
  return h("span", attributes, stripes.length > 0 ? stripes : h("i", { class: "unowned" }));
}

function renderChart(object: ObjectBlame, context: FindingContext): Child {
  const parts = object.parts.filter(({ holdings }) => holdings.some(({ owners }) => owners.length > 0));
  const maxFieldCount = parts.reduce((max, part) => Math.max(max, countFields(part)), 0);
  const renderRow = (part: Part): HTMLElement => {
    const width = Math.max((100 * countFields(part)) / maxFieldCount, MIN_BAR_PERCENT);
    const segments = part.holdings.map((holding) => renderSegment(object, holding, context));
    const reveal = (): void => context.editors.live?.revealPosition({ line: part.line, column: 1 });
    return h(
      "li",
      {},
      createButton(part.path, reveal, { class: "link path" }),
      h("div", { class: "bar", style: `width: ${width}%` }, segments),
      h("span", { class: "muted" }, part.holdings.map((holding) => formatHolding(object, holding)).join(" · ")),
    );
  };
  const rows = renderPaged(parts, 12, renderRow);
  return parts.length > 0 && renderSection("Current ownership", h("ul", { class: "chart" }, rows));
}

function renderAbsentFields(object: ObjectBlame, { palette }: FindingContext): Child {
  const items = renderPaged(object.absent, 5, ({ path, owners }) => {
    const chips = getOwnerLabels(object, owners).map((label) => [" ", palette.renderChip(label)]);
    return h("li", {}, renderPath(path), chips);
  });
  const title = `Owned but not stored: ${formatCount(object.absent.length, "field")}`;
  return object.absent.length > 0 && renderSection(title, h("ul", { class: "plain" }, items));
}

export function mountChart(context: FindingContext): void {
  watchState(
    () => [state.currentObject, state.report?.prediction === undefined],
    () => {
      const object = state.currentObject;
      // A prediction includes the object's caveats, and missing managedFields is the headline.
      const caveats = state.report?.prediction ? [] : (object?.caveats ?? []);
      const listedCaveats = renderCaveatsWithActions(caveats.filter(({ code }) => code !== "no-managed-fields"));
      const content = object && [listedCaveats, renderChart(object, context), renderAbsentFields(object, context)];
      renderChildren(getElement("chart"), content);
    },
  );
}
