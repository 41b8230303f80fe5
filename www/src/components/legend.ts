// The managers of one object, each a toggle that highlights its lines.
import type { ManagerShare, ObjectBlame, Owner } from "fieldlens";
import { type Child, createButton, h } from "./dom.js";
import { formatCount } from "./labels.js";
import type { ManagerPalette } from "./manager-palette.js";
import { renderMessage } from "./message.js";

export interface LegendOptions {
  palette: ManagerPalette;
  selectedLabel: string | undefined;
  onSelect(owner: Owner | undefined): void;
  /** Extra controls under the selected manager's description. */
  renderActions(owner: Owner): Child;
}

function renderToggle({ owner, fields }: ManagerShare, options: LegendOptions): HTMLElement {
  const isSelected = owner.label === options.selectedLabel;
  const fieldCount = h("b", { title: formatCount(fields, "field") }, String(fields));
  return createButton(
    [owner.warning && "⚠ ", owner.label, " ", fieldCount],
    () => options.onSelect(isSelected ? undefined : owner),
    {
      class: `chip ${options.palette.getColorClass(owner.label)}`,
      "data-key": owner.label,
      "aria-pressed": String(isSelected),
    },
  );
}

function renderDetails({ owner, fields, shared }: ManagerShare, options: LegendOptions): HTMLElement {
  const { operation, apiVersion, time } = owner.manager;
  const facts = [`${formatCount(fields, "field")}, ${shared} shared`, `${operation} at ${apiVersion}`];
  if (time) facts.push(`entry last changed ${time}`);
  return h(
    "div",
    { class: "manager-details" },
    owner.about && h("p", {}, renderMessage(owner.about.description)),
    owner.warning && h("p", { class: "toned warning" }, renderMessage(owner.warning)),
    h("p", { class: "muted" }, facts.join(" · ")),
    options.renderActions(owner),
  );
}

export function renderLegend({ managers, unowned }: ObjectBlame, options: LegendOptions): Child {
  const selected = managers.find(({ owner }) => owner.label === options.selectedLabel);
  const chips = [
    managers.map((share) => renderToggle(share, options)),
    unowned > 0 && h("span", { class: "chip unowned" }, "no owner ", h("b", {}, String(unowned))),
  ];
  return [
    h("div", { class: "chips", role: "group", "aria-label": "Owners" }, chips),
    selected && renderDetails(selected, options),
  ];
}
