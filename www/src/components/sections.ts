// The secondary sections of a result.
import type { Caveat, Loss, Transfer } from "fieldlens";
import { type Child, h, renderPaged } from "./dom.js";
import { formatCount } from "./labels.js";
import type { ManagerPalette } from "./manager-palette.js";
import { renderMessage, renderPath } from "./message.js";

const DIFF_LINE_CLASSES: Record<string, string> = { "+": "toned good", "-": "toned danger", "⋯": "gap" };

export function renderSection(title: string, content: Child): HTMLElement {
  return h("div", { class: "section" }, h("h3", { class: "eyebrow" }, title), content);
}

export function renderCaveats(caveats: Caveat[], renderAction?: (caveat: Caveat) => Child): Child {
  const items = caveats.map((caveat) => h("li", {}, renderMessage(caveat.message), " ", renderAction?.(caveat)));
  return caveats.length > 0 && renderSection("Not known offline", h("ul", { class: "caveats" }, items));
}

/** Renders `lines` of a unified diff. Each starts with `+`, `-` or a space, or is the hunk separator `⋯`. */
export function renderDiff(lines: string[]): HTMLElement {
  const renderLine = (line: string): HTMLElement => h("li", { class: DIFF_LINE_CLASSES[line.charAt(0)] }, line);
  return h("ul", { class: "diff" }, renderPaged(lines, 40, renderLine));
}

function renderTransferredPaths(verb: string, paths: string[]): Child {
  const items = renderPaged(paths, 10, (path) => h("li", {}, renderPath(path)));
  const summary = h("summary", {}, `${verb} ${formatCount(paths.length, "field")}`);
  return paths.length > 0 && h("details", { open: paths.length <= 2 }, summary, h("ul", { class: "plain" }, items));
}

export function renderTransfers(transfers: Transfer[], title: string, palette: ManagerPalette): Child {
  const items = transfers.map(({ manager, gains, loses }) => {
    const paths = [renderTransferredPaths("gains", gains), renderTransferredPaths("loses", loses)];
    return h("li", {}, h("div", {}, palette.renderChip(manager)), h("div", {}, paths));
  });
  return items.length > 0 && renderSection(title, h("ul", { class: "transfers" }, items));
}

function renderLoss({ path, before, after }: Loss): HTMLElement {
  const values = [h("code", {}, before), after !== undefined && [" → ", h("code", {}, after)]];
  return h("li", {}, after === undefined ? "Removes " : "Resets ", renderPath(path), ": ", values);
}

export function renderLosses(losses: Loss[]): Child {
  return losses.length > 0 && h("ul", { class: "losses toned warning" }, renderPaged(losses, 3, renderLoss));
}
