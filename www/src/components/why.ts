// The explanation of one field: a summary for the hover card, and a panel with advice.
import type { Why } from "fieldlens";
import { type Child, createButton, h, renderCommand } from "./dom.js";
import type { ManagerPalette } from "./manager-palette.js";
import { renderMessage, renderPath } from "./message.js";

export function renderWhySummary({ path, summary, owners }: Why, palette: ManagerPalette): Child {
  const descriptions = owners.map(
    ({ label, about }) =>
      about && h("p", { class: "muted" }, palette.renderChip(label), " ", renderMessage(about.description)),
  );
  return [renderPath(path), h("p", {}, renderMessage(summary)), descriptions];
}

export function renderWhyPanel(why: Why, palette: ManagerPalette, onClose: () => void): HTMLElement {
  const advice = why.advice.map(({ title, text, command }) => [
    h("p", {}, h("strong", {}, `${title}. `), renderMessage(text)),
    command !== undefined && renderCommand(command),
  ]);
  return h(
    "div",
    { class: "why", tabindex: 0 },
    createButton("×", onClose, { class: "quiet icon", "aria-label": "Close the explanation" }),
    renderWhySummary(why, palette),
    why.notes.map((note) => h("p", {}, renderMessage(note))),
    advice,
  );
}
