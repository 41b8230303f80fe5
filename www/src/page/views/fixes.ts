// The fixes of one object. One without commands is applied on the page; one with commands is copied or simulated.
import type { Finding, Fix } from "fieldlens";
import { type Child, createCopyButton, h, renderPaged } from "../../components/dom.js";
import { needsAttention } from "../../components/labels.js";
import { renderMessage } from "../../components/message.js";
import { renderLosses, renderSection } from "../../components/sections.js";
import type { ForcedObject, PredictedObject } from "../../model/prediction.js";
import { applyFix, simulateFix } from "../actions.js";
import { createActionButton } from "./page-dom.js";

function renderForcedObjects(forcedObjects: ForcedObject[]): Child {
  const renderFinding = ({ message }: Finding): HTMLElement => h("li", {}, renderMessage(message));
  const items = renderPaged(forcedObjects, 10, ({ object, findings }) => {
    const effects = findings.filter((finding) => finding.kind === "taken" || needsAttention(finding));
    return h("li", {}, h("strong", {}, object.label), h("ul", {}, renderPaged(effects, 3, renderFinding)));
  });
  return [
    h("p", { class: "muted" }, "Force applies to every object in the manifest."),
    h("ul", { class: "losses toned warning" }, items),
  ];
}

function renderCommands(fix: Fix, objectIndex: number, fixIndex: number): Child {
  const script = fix.commands.join("\n");
  const simulateButton = createActionButton("Simulate", () => simulateFix(fix, objectIndex, fixIndex), {
    class: "small",
    title: "Continue on this page as if the commands had been run",
  });
  return [
    h("details", {}, h("summary", {}, "Commands"), h("pre", { tabindex: 0 }, script)),
    h("div", { class: "actions" }, createCopyButton("Copy commands", script, { class: "small" }), simulateButton),
  ];
}

function renderFix(fix: Fix, fixIndex: number, objectIndex: number, forcedObjects: ForcedObject[]): HTMLElement {
  const forcesSeveral = fix.force && forcedObjects.length > 0;
  const forcesOnly = forcesSeveral && fix.kind === "force";
  const title = forcesOnly ? `Force all ${forcedObjects.length} objects in conflict` : fix.title;
  const effects = [
    !forcesOnly && [h("p", { class: "muted" }, renderMessage(fix.detail)), renderLosses(fix.deletes)],
    forcesSeveral && renderForcedObjects(forcedObjects),
  ];
  if (fix.commands.length > 0)
    return h(
      "li",
      { class: "fix" },
      h("h4", {}, renderMessage(title)),
      effects,
      renderCommands(fix, objectIndex, fixIndex),
    );
  const button = createActionButton(renderMessage(title), () => applyFix(fix, title), {
    class: fixIndex === 0 && "primary",
  });
  return h("li", { class: "fix" }, button, effects);
}

export function renderFixes({ fixes, index }: PredictedObject, forcedObjects: ForcedObject[]): Child {
  const items = renderPaged(fixes, 3, (fix, fixIndex) => renderFix(fix, fixIndex, index, forcedObjects));
  return fixes.length > 0 && renderSection("Fixes, each simulated first", h("ul", { class: "fixes" }, items));
}
