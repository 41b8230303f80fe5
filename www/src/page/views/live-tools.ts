// The live pane's toolbar, and its empty state.
import { type Child, createButton, h, renderChildren, renderCommand } from "../../components/dom.js";
import type { FindingContext } from "../../components/findings.js";
import { editScene } from "../actions.js";
import { engine } from "../engine.js";
import { openTextAsFile } from "../files.js";
import { setState, state, watchState } from "../state.js";
import { createActionButton, getElement } from "./page-dom.js";

async function formatAsYaml(): Promise<void> {
  editScene({ live: await (await engine).toYaml(state.scene.live) });
}

function renderObjectPicker({ editors }: FindingContext): Child {
  const objects = state.report?.blame?.objects ?? [];
  if (objects.length < 2) return undefined;
  const revealObject = (): void => {
    const start = objects[picker.selectedIndex]?.range.start;
    if (start) editors.live?.revealPosition(start);
    picker.focus();
  };
  const options = objects.map((object) =>
    h("option", { selected: object === state.currentObject }, object.object.label),
  );
  const picker = h("select", { "aria-label": "Go to", "data-key": "picker", onchange: revealObject }, options);
  return [picker, createActionButton("List all", () => openTextAsFile(state.scene.live, "live"), { class: "quiet" })];
}

function renderToolbar(context: FindingContext): void {
  const { currentObject: object, showManagedFields } = state;
  const isOneLine = object !== undefined && object.range.start.line === object.range.end.line;
  const foldLabel = showManagedFields ? "Fold managedFields" : "Show managedFields";
  const toggleFold = (): void => setState({ showManagedFields: !showManagedFields });
  renderChildren(getElement("live-tools"), [
    renderObjectPicker(context) ?? (object && h("span", { class: "subject" }, object.object.label)),
    isOneLine && createActionButton("Format as YAML", formatAsYaml, { class: "primary small" }),
    object?.managedFields && createButton(foldLabel, toggleFold, { class: "quiet", "data-key": "fold" }),
  ]);
}

export function mountLiveTools(context: FindingContext): void {
  watchState(
    () => [state.currentObject, state.showManagedFields],
    () => renderToolbar(context),
  );
  const emptyState = getElement("live-empty");
  renderChildren(emptyState, [
    h("h3", {}, "Get the object from your cluster"),
    renderCommand("kubectl get deploy NAME -o yaml --show-managed-fields"),
    h("p", {}, "Any kind works. To audit many objects, drop a dump here:"),
    renderCommand("kubectl get all -A -o json --show-managed-fields > dump.json"),
  ]);
  watchState(
    () => [state.scene.live === ""],
    () => {
      emptyState.hidden = state.scene.live !== "";
    },
  );
}
