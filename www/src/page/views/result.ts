// The Result pane's headline and toolbar.
import { type Child, createButton, h, renderChildren } from "../../components/dom.js";
import type { FindingContext } from "../../components/findings.js";
import { formatCount, needsAttention } from "../../components/labels.js";
import { renderMessage, toPlainText } from "../../components/message.js";
import { createHeadline, type Headline, renderHeadline, renderInputError } from "../../components/verdict.js";
import type { PredictedObject } from "../../model/prediction.js";
import { applyManifest, changeSettings, moveManifestToLive, undoFix } from "../actions.js";
import { getSelectedEvent, setState, state, watchState } from "../state.js";
import { createActionButton, getElement } from "./page-dom.js";
import { mountPrediction } from "./prediction.js";

const MAX_DISPLAYED_ERRORS = 3;
const GET_COMMAND = "`kubectl get KIND NAME -n NAMESPACE -o yaml --show-managed-fields`";

const EMPTY_PAGE_HEADLINE: Headline = {
  tone: "neutral",
  icon: "i",
  message: "Nothing to explain yet.",
  hint: "Paste an object from your cluster to see who owns each field. Add a manifest to see what applying it would change, delete or conflict with.",
};

function getHeadline(): Headline | undefined {
  const { report, currentObject: object } = state;
  if (!report) return undefined;
  if (report.prediction) return createHeadline(report.prediction);
  if (report.explanation) {
    const { errors, summary } = report.explanation;
    return { tone: "danger", icon: "×", message: (errors.length === 1 && errors[0]?.summary) || summary };
  }
  const event = getSelectedEvent();
  if (event) return { tone: "info", icon: "i", message: event.summary };
  const missingManagedFields = object?.caveats.find(({ code }) => code === "no-managed-fields");
  if (missingManagedFields) return { tone: "warning", icon: "?", message: missingManagedFields.message };
  if (object) {
    const message = `${object.object.label} has ${formatCount(object.managers.length, "field manager")}.`;
    return { tone: "neutral", icon: "i", message, hint: "Add your manifest to see what applying it would do." };
  }
  return report.errors.length === 0 && report.scene.live.trim() === "" ? EMPTY_PAGE_HEADLINE : undefined;
}

/** Returns the next step for a pane whose text is valid but is not what the pane is for. */
function renderInputHints(): Child {
  const { report } = state;
  if (!report) return undefined;
  const renderHint = (message: string, action?: Child): HTMLElement =>
    h("div", { class: "notice warning" }, h("p", {}, renderMessage(message)), action);
  const isValid = report.errors.length === 0;
  return [
    isValid &&
      !report.blame &&
      report.scene.live.trim() !== "" &&
      renderHint(`The live text holds no object. Check the name and the namespace in ${GET_COMMAND}.`),
    isValid &&
      !report.prediction &&
      report.scene.manifest.trim() !== "" &&
      renderHint("The manifest holds no object. Paste the YAML that you are about to apply."),
    report.isManifestLiveObject &&
      renderHint(
        "The manifest pane holds an object that was read from a cluster.",
        createActionButton("Move to the live pane", moveManifestToLive, { class: "small" }),
      ),
  ];
}

/** Offers the other plausible writers if the writer is assumed, or if the user chose it. */
function renderWriterSwitch(): Child {
  const writer = state.report?.prediction?.writer;
  if (!writer?.candidates.length || !(writer.assumed || state.userSettings.manager)) return undefined;
  const buttons = writer.candidates.map(({ manager }) =>
    createActionButton(
      manager,
      () => changeSettings({ manager, preset: undefined, force: undefined, serverSide: undefined }),
      {
        class: "small",
        "data-key": `writer ${manager}`,
      },
    ),
  );
  const label = h("span", { class: "muted" }, writer.assumed ? "Not your tool? Apply as" : "Apply as");
  return h("div", { class: "actions", role: "group", "aria-label": "Other appliers" }, label, buttons);
}

function renderUndoNotice(): Child {
  const lastFix = state.undoStack.at(-1);
  const button = createActionButton("Undo", undoFix, { class: "small", "data-key": "undo" });
  return lastFix && h("div", { class: "notice good" }, h("p", {}, "Done: ", renderMessage(lastFix.label)), button);
}

function renderVerdict(context: FindingContext): void {
  const { report } = state;
  const headline = getHeadline();
  const isSourceStale = report?.isPredictionStale ? report.prediction !== undefined : report?.isBlameStale;
  const isStale = headline !== undefined && Boolean(isSourceStale);
  getElement("result-pane").classList.toggle("stale", isStale);
  getElement("prediction").inert = isStale;
  const content = [
    report?.errors.slice(0, MAX_DISPLAYED_ERRORS).map((error) => renderInputError(error, context)),
    renderInputHints(),
    isStale &&
      h("p", { class: "muted" }, h("span", { class: "tag neutral" }, "Stale"), " This is the last valid result."),
    headline && renderHeadline(isStale ? { ...headline, tone: "neutral" } : headline),
    !isStale && renderWriterSwitch(),
    renderUndoNotice(),
  ];
  renderChildren(getElement("verdict"), content, getElement("verdict"));

  const jumpButton = getElement("jump");
  jumpButton.hidden = !report?.prediction || isStale;
  jumpButton.className = headline?.tone ?? "";
  // CSS draws it from `data-text`, so that the page's text holds the verdict only once.
  jumpButton.dataset.text = toPlainText(headline?.message ?? "");
}

/** The verdict is a live region, so it is rendered, and announced, only when what it displays changes. */
function getVerdictKey(): string {
  const { report, userSettings } = state;
  if (!report) return "";
  const { errors, prediction, blame, scene, isBlameStale, isPredictionStale, isManifestLiveObject } = report;
  const emptiness = [blame, prediction, scene.live.trim(), scene.manifest.trim(), userSettings.manager].map(Boolean);
  const flags = [isBlameStale, isPredictionStale, isManifestLiveObject];
  return JSON.stringify([getHeadline(), errors, prediction?.writer, emptiness, flags]);
}

function changesLiveState({ verdict }: PredictedObject): boolean {
  return !["error", "refused", "conflict", "unknown", "unchanged", "skipped"].includes(verdict);
}

function getToolbarState(): { canApply: boolean; hasSecrets: boolean; areFixesOffscreen: boolean } {
  const { report } = state;
  const objects = (!report?.isPredictionStale && report?.prediction?.objects) || [];
  const only = objects.length === 1 ? objects[0] : undefined;
  return {
    canApply: objects.some(changesLiveState),
    hasSecrets: Object.values(report?.secrets ?? {}).some((ranges) => ranges.length > 0),
    areFixesOffscreen: only !== undefined && only.fixes.length > 0 && only.findings.filter(needsAttention).length > 2,
  };
}

function renderToolbar(): void {
  const { canApply, hasSecrets, areFixesOffscreen } = getToolbarState();
  const { showSecrets } = state;
  const title = canApply
    ? "Make this the live object, on this page only"
    : "No write would succeed and change anything";
  const revealLabel = showSecrets ? "Hide Secret values" : "Reveal Secret values";
  const focusFirstFix = (): void => getElement("prediction").querySelector<HTMLElement>(".fix button")?.focus();
  const content = [
    areFixesOffscreen && createButton("Go to fixes", focusFirstFix, { class: "quiet" }),
    hasSecrets &&
      createButton(revealLabel, () => setState({ showSecrets: !showSecrets }), {
        class: "quiet",
        "data-key": "reveal",
      }),
    createActionButton("Apply", applyManifest, { "data-key": "apply", disabled: !canApply, title }),
  ];
  renderChildren(getElement("result-tools"), content, getElement("verdict"));
}

/** In a narrow window, a button shows the verdict while the Result pane is off screen. */
function mountJumpButton(): void {
  getElement("jump").addEventListener("click", () => {
    getElement("result-pane").scrollIntoView();
    getElement("verdict").focus({ preventScroll: true });
  });
  new IntersectionObserver((entries) => {
    document.body.classList.toggle("result-visible", entries.at(-1)?.isIntersecting);
  }).observe(getElement("result-pane"));
}

export function mountResult(context: FindingContext): void {
  mountJumpButton();
  mountPrediction(context);
  watchState(
    () => [getVerdictKey(), state.undoStack.at(-1)],
    () => renderVerdict(context),
  );
  watchState(() => [...Object.values(getToolbarState()), state.showSecrets], renderToolbar);
}
