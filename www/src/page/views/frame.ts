// The parts around the panes: the header, the examples, notices, the history and the schemas in use.
import { createButton, h, renderChildren } from "../../components/dom.js";
import { formatCount } from "../../components/labels.js";
import { renderMessage } from "../../components/message.js";
import { startOptions } from "../../host.js";
import { goToStep, loadExample, showError, startEmpty } from "../actions.js";
import { EXAMPLES, type Example } from "../examples.js";
import { pickFiles } from "../files.js";
import { getActiveDump, setState, state, watchState } from "../state.js";
import { createActionButton, getElement } from "./page-dom.js";
import { openShareDialog } from "./share.js";

function mountThemeToggle(): void {
  const toggle = getElement("theme");
  const isDark = (): boolean => {
    const { theme } = document.documentElement.dataset;
    return theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  };
  const setTheme = (theme: string | undefined): void => {
    if (theme) document.documentElement.dataset.theme = theme;
    toggle.ariaPressed = String(isDark());
  };
  setTheme(startOptions.theme);
  toggle.addEventListener("click", () => setTheme(isDark() ? "light" : "dark"));
}

/** A share link in the address bar would restore its texts on a reload. */
function clearShareLink(): void {
  if (location.hash && !startOptions.embedded) history.replaceState(null, "", location.pathname + location.search);
}

function mountExamples(): void {
  const selectExample = (example: Example): void => {
    clearShareLink();
    loadExample(example).catch(showError);
  };
  const buttons = EXAMPLES.map((example) => createButton(example.title, () => selectExample(example)));
  const description = h("p", { class: "description" });
  const choices = h("div", { class: "choices" }, h("span", { class: "eyebrow" }, "Examples"), buttons);
  renderChildren(getElement("examples"), [choices, description]);
  watchState(
    () => [state.example],
    () => {
      for (const [index, button] of buttons.entries()) button.ariaPressed = String(EXAMPLES[index] === state.example);
      description.textContent = state.example?.description ?? "";
    },
  );
}

function renderNotice(): void {
  const { notice } = state;
  const controls =
    notice?.progress === undefined
      ? [
          notice?.action && createActionButton(notice.action.label, notice.action.run, { class: "small" }),
          createButton("Dismiss", () => setState({ notice: undefined }), { class: "small" }),
        ]
      : h("progress", { value: notice.progress, "aria-label": "Reading" });
  const content =
    notice && h("div", { class: `notice ${notice.tone}` }, h("p", {}, renderMessage(notice.message)), controls);
  renderChildren(getElement("notice"), content);
}

function renderHistory(): void {
  const steps = state.steps.map(({ label }, index) => {
    const attributes = { "data-key": index, "aria-current": index === state.stepIndex && "step" };
    return h(
      "li",
      {},
      createButton(renderMessage(label), () => goToStep(index), attributes),
    );
  });
  const navigation = getElement("history");
  navigation.hidden = steps.length < 2;
  renderChildren(navigation, [h("span", { class: "eyebrow" }, "History"), h("ol", {}, steps)]);
}

function renderSchemas(): void {
  const files = state.schemas.map((file) => {
    const remove = (): void => setState({ schemas: state.schemas.filter((other) => other !== file) });
    return h("span", { class: "file" }, file.name, createButton("×", remove, { "aria-label": `Remove ${file.name}` }));
  });
  const crdCount = getActiveDump()?.crdCount ?? 0;
  const dumpCrds = crdCount > 0 && h("span", { class: "muted" }, `${formatCount(crdCount, "CRD")} from the dump`);
  const addButton = createButton("Add CRDs or OpenAPI…", () => pickFiles("schema"), { class: "quiet" });
  renderChildren(getElement("schemas"), [dumpCrds, files, addButton], addButton);
}

export function mountFrame(): void {
  document.body.classList.toggle("embedded", startOptions.embedded ?? false);
  mountThemeToggle();
  mountExamples();
  getElement("clear").addEventListener("click", () => {
    clearShareLink();
    startEmpty();
  });
  getElement("open-any").addEventListener("click", () => pickFiles());
  for (const pane of ["live", "manifest", "previous"] as const)
    getElement(`open-${pane}`).addEventListener("click", () => pickFiles(pane));
  getElement("share").addEventListener("click", openShareDialog);
  watchState(() => [state.notice], renderNotice);
  watchState(() => [state.steps, state.stepIndex], renderHistory);
  watchState(() => [state.schemas, getActiveDump()], renderSchemas);
}
