// Connects the three editors to the state.
import type { Input } from "fieldlens";
import { annotateErrors, annotateFindings, type LineAnnotation } from "../../components/editor/annotations.js";
import { type EditorContent, SourceEditor, type SourceEditorOptions } from "../../components/editor/source-editor.js";
import type { FindingContext } from "../../components/findings.js";
import { OwnershipView } from "../../components/ownership-view.js";
import type { Pane } from "../../model/scene.js";
import { showError } from "../actions.js";
import { engine } from "../engine.js";
import { EXAMPLES } from "../examples.js";
import { handleEdit } from "../files.js";
import { getSelectedEvent, type Report, setState, state, watchState } from "../state.js";
import { showConfiguration } from "./configuration.js";
import { createActionButton, getElement } from "./page-dom.js";

const INPUTS: Record<Pane, Input> = { live: "live", manifest: "desired", previous: "previous" };

function createEditorOptions(pane: Pane, placeholder: string): SourceEditorOptions {
  return {
    ariaAttributes: { "aria-labelledby": `${pane}-title` },
    placeholder,
    onEdit: (edit) => handleEdit(pane, edit).catch(showError),
    onRevealSecrets: () => setState({ showSecrets: true }),
  };
}

/** Annotates the live fields that the pasted error names, and those that the selected event changed. */
function annotateIncident({ explanation, blame }: Report): LineAnnotation[] {
  const errorAnnotations = (explanation?.errors ?? []).flatMap(({ kind, fields }) => {
    const tag = { code: kind, label: kind, tone: "danger", highlightsRange: true } as const;
    return fields.flatMap(({ range, message }) => (range ? [{ range, message, tag }] : []));
  });
  const messagesByPath = new Map(getSelectedEvent()?.changes.map(({ path, message }) => [path, message]));
  const changedLines = messagesByPath.size > 0 ? (blame?.objects[0]?.lines ?? []) : [];
  const changeAnnotations = changedLines.flatMap(({ path = "", line }) => {
    const [message, start] = [messagesByPath.get(path), { line, column: 1 }];
    const tag = { code: "changed", label: "changed", tone: "info", highlightsRange: true } as const;
    return message === undefined ? [] : [{ range: { start, end: start }, message, tag }];
  });
  return [...errorAnnotations, ...changeAnnotations];
}

function collectAnnotations(report: Report, input: Input): LineAnnotation[] {
  const { errors, prediction, isPredictionStale, isBlameStale } = report;
  const findings = (!isPredictionStale && prediction?.objects.flatMap((object) => object.findings)) || [];
  return [
    ...annotateErrors(errors.filter((error) => error.input === input)),
    ...(input === "live" && !isBlameStale ? annotateIncident(report) : []),
    ...(input === "live" || input === "desired" ? annotateFindings(findings, input) : []),
  ];
}

/** Calls `render` with the text of `pane` once its Secret values have been located. */
function watchPane(pane: Pane, render: (content: EditorContent, report?: Report) => void): void {
  let isFirstReportPending = true;
  watchState(
    () => [state.scene[pane], state.report, state.showSecrets, state.showManagedFields],
    () => {
      const { report, showSecrets } = state;
      const text = state.scene[pane];
      isFirstReportPending &&= report === undefined;
      if (report?.scene[pane] === text) {
        const secrets = showSecrets ? [] : report.secrets[pane];
        render({ text, secrets, annotations: collectAnnotations(report, INPUTS[pane]) }, report);
      } else if (text === "" || (isFirstReportPending && text === EXAMPLES[0]?.scene[pane])) {
        // The first example holds no Secret, so it is displayed while the engine loads.
        render({ text, secrets: [], annotations: [] });
      }
    },
  );
}

function mountLiveView(): OwnershipView {
  const view = new OwnershipView({
    ...createEditorOptions("live", "Paste an object, an apply error or a watch stream, or drop a file"),
    explainField: async (position) =>
      (await engine).explainField(state.scene, position, state.showSecrets).catch(() => undefined),
    onShowManagedFields: () => setState({ showManagedFields: true }),
    onObjectChange: (currentObject) => setState({ currentObject }),
    renderManagerActions: ({ object }, owner) =>
      createActionButton("Show its configuration", () => showConfiguration(object, owner, state.showSecrets), {
        class: "small",
        "data-key": "extract",
      }),
  });
  getElement("live-pane").append(...view.elements);
  view.editor.element.append(getElement("live-empty"));
  watchPane("live", (content, report) => {
    const { showManagedFields } = state;
    view.update({ ...content, blame: report?.blame, isStale: report?.isBlameStale ?? false, showManagedFields });
  });
  return view;
}

function mountManifestEditor(pane: "manifest" | "previous", placeholder: string): SourceEditor {
  const editor = new SourceEditor(createEditorOptions(pane, placeholder));
  getElement(`${pane}-editor`).replaceWith(editor.element);
  watchPane(pane, (content) => editor.update(content));
  return editor;
}

function mountPreviousToggle(editor: SourceEditor): void {
  const [toggle, section] = [getElement("toggle-previous"), getElement("previous-section")];
  const setExpanded = (isExpanded: boolean): void => {
    section.hidden = !isExpanded;
    toggle.ariaExpanded = String(isExpanded);
  };
  toggle.addEventListener("click", () => {
    setExpanded(toggle.ariaExpanded !== "true");
    editor.view.focus();
  });
  watchState(
    () => [state.scene.previous === ""],
    () => setExpanded(state.scene.previous !== "" || editor.view.hasFocus),
  );
}

async function loadEditingExtensions(editors: SourceEditor[]): Promise<void> {
  await new Promise((resolve) => {
    for (const type of ["pointermove", "pointerdown", "focusin"]) addEventListener(type, resolve, { once: true });
  });
  const { editing } = await import("../editing.js");
  for (const editor of editors) editor.addExtension(editing);
}

export function mountEditors(): FindingContext {
  const { editor: live, palette } = mountLiveView();
  const desired = mountManifestEditor("manifest", "Paste what you are about to apply");
  const previous = mountManifestEditor("previous", "Paste the output of helm get manifest");
  mountPreviousToggle(previous);
  loadEditingExtensions([live, desired, previous]).catch(showError);
  return { palette, editors: { live, desired, previous } };
}
