// The Result pane's sections for a pasted error and for the selected event of a watch stream.
import type { ExplainedError, ExplainedField, Explanation, FieldChange, Remedy } from "fieldlens";
import { type Child, h, renderChildren, renderCommand, renderPaged } from "../../components/dom.js";
import { type FindingContext, renderLineLink, renderValue, renderValueRow } from "../../components/findings.js";
import { renderMessage, renderPath } from "../../components/message.js";
import { renderDiff, renderSection } from "../../components/sections.js";
import type { TimelineEvent } from "../../model/prediction.js";
import { editScene } from "../actions.js";
import { getSelectedEvent, state, watchState } from "../state.js";
import { createActionButton, getElement } from "./page-dom.js";

function renderRemedy({ title, description, command, simulated }: Remedy): HTMLElement {
  return h(
    "li",
    { class: "fix" },
    h("h4", {}, renderMessage(title), " ", simulated && h("span", { class: "tag good" }, "simulated")),
    h("p", { class: "muted" }, renderMessage(description)),
    command !== undefined && renderCommand(command),
  );
}

function renderExplainedError(error: ExplainedError, context: FindingContext): Child {
  const renderField = ({ path, message, manager, value, range }: ExplainedField): HTMLElement => {
    const valueRow =
      value !== undefined && renderValueRow("Live", renderValue(value), renderLineLink("live", range, context));
    return h(
      "li",
      { class: "finding card danger" },
      h("div", {}, h("span", { class: "tag danger" }, error.kind), " ", renderPath(path)),
      h("p", {}, renderMessage(message)),
      manager?.about && h("p", { class: "muted" }, renderMessage(manager.about.description)),
      valueRow && h("dl", { class: "values" }, valueRow),
    );
  };
  const fetchHint = h("p", { class: "muted" }, "Paste the output into the live pane for values and simulated fixes.");
  return [
    h("ul", { class: "cards" }, renderPaged(error.fields, 10, renderField)),
    error.liveIndex === undefined && renderSection("Get the object", [renderCommand(error.command), fetchHint]),
    error.remedies.length > 0 &&
      renderSection("Remedies", h("ul", { class: "fixes" }, error.remedies.map(renderRemedy))),
  ];
}

function renderExplanation({ errors }: Explanation, context: FindingContext): Child {
  const showsSummaries = errors.length > 1 || state.report?.prediction !== undefined;
  const renderError = (error: ExplainedError): HTMLElement =>
    h("li", {}, showsSummaries && h("p", {}, renderMessage(error.summary)), renderExplainedError(error, context));
  const closeButton = createActionButton("Close the error", () => editScene({ errorLog: undefined }), {
    class: "quiet",
  });
  return [
    h("div", { class: "section-head" }, h("h3", { class: "eyebrow" }, "Pasted error"), closeButton),
    h("ul", { class: "explained-errors" }, renderPaged(errors, 3, renderError)),
  ];
}

function renderEvent({ changes, diffLines }: TimelineEvent): Child {
  const renderChange = ({ message }: FieldChange): HTMLElement => h("li", {}, h("p", {}, renderMessage(message)));
  return [
    changes.length > 0 &&
      renderSection("In this event", h("ul", { class: "rows" }, renderPaged(changes, 8, renderChange))),
    diffLines.length > 0 && renderSection("From the previous revision", renderDiff(diffLines)),
  ];
}

export function mountIncident(context: FindingContext): void {
  watchState(
    () => [state.report?.explanation, getSelectedEvent()],
    () => {
      const [explanation, event] = [state.report?.explanation, getSelectedEvent()];
      const content = [explanation && renderExplanation(explanation, context), event && renderEvent(event)];
      renderChildren(getElement("incident"), content, getElement("verdict"));
    },
  );
}
