// The contents of the custom element's shadow root, assembled from the page's components.
import { type Blame, type Diff, type DiffOptions, diff, type InputError, type Owner, type Why, whyAt } from "fieldlens";
import baseStyles from "../../styles/base.css";
import editorStyles from "../../styles/editor.css";
import elementStyles from "../../styles/element.css";
import resultStyles from "../../styles/result.css";
import themeStyles from "../../styles/theme.css";
import { type Child, createButton, h, renderChildren } from "../components/dom.js";
import { annotateErrors, annotateFindings } from "../components/editor/annotations.js";
import { type FindingContext, renderFindingCards } from "../components/findings.js";
import { needsAttention } from "../components/labels.js";
import { OwnershipView } from "../components/ownership-view.js";
import { renderCaveats } from "../components/sections.js";
import { createHeadline, renderHeadline, renderInputError } from "../components/verdict.js";
import { toInputError } from "../model/errors.js";
import { analyzeLiveText } from "../model/live-analysis.js";

export interface ViewInput {
  live: string;
  manifest: string | undefined;
  options: DiffOptions;
}

export interface ViewResult {
  blame: Blame | undefined;
  diff: Diff | undefined;
  errors: InputError[];
}

export interface ViewListeners {
  onFieldSelect(why: Why): void;
  onManagerSelect(owner: Owner | undefined): void;
}

/** Shared by all instances. */
const styleSheet = new CSSStyleSheet();
styleSheet.replaceSync([themeStyles, baseStyles, editorStyles, resultStyles, elementStyles].join("\n"));

function predictApply({ live, manifest, options }: ViewInput): Omit<ViewResult, "blame"> {
  if (manifest === undefined) return { diff: undefined, errors: [] };
  try {
    const report = diff(live === "" ? null : live, manifest, { fixes: false, ...options });
    return { diff: report, errors: report.objects.flatMap(({ error }) => error ?? []) };
  } catch (error) {
    return { diff: undefined, errors: [toInputError(error)] };
  }
}

export class ElementView {
  readonly #header = h("div", { class: "pane-head", part: "header" });
  readonly #result = h("div", { class: "result", part: "result" });
  readonly #ownership: OwnershipView;
  readonly #context: FindingContext;
  #input: ViewInput = { live: "", manifest: undefined, options: {} };
  #isRevealedByUser = false;
  #showManagedFields = false;

  constructor(root: ShadowRoot, listeners: ViewListeners) {
    this.#ownership = new OwnershipView({
      ...listeners,
      root,
      ariaAttributes: { "aria-label": "Live object" },
      placeholder: "No live object",
      explainField: async (position) => {
        const { schemas, kubernetesVersion, context, showSecrets } = this.#getOptions();
        return whyAt(this.#input.live, position, { schemas, kubernetesVersion, context, showSecrets });
      },
      onRevealSecrets: () => this.#toggleSecrets(),
      onShowManagedFields: () => this.#toggleManagedFields(),
    });
    this.#context = { palette: this.#ownership.palette, editors: { live: this.#ownership.editor } };
    // CodeMirror has added its own style sheet.
    root.adoptedStyleSheets.push(styleSheet);
    root.append(
      h(
        "div",
        { class: "frame" },
        h("div", { class: "ownership" }, this.#header, this.#ownership.elements),
        this.#result,
      ),
    );
  }

  update(input: ViewInput): ViewResult {
    this.#isRevealedByUser &&= input.live === this.#input.live && input.manifest === this.#input.manifest;
    this.#input = input;
    return this.#render();
  }

  /** Replaces the contents with `error`, for a failure that precedes any analysis. */
  showError(error: InputError): void {
    this.#input = { live: "", manifest: undefined, options: {} };
    const emptyContent = { text: "", blame: undefined, isStale: false, secrets: [], annotations: [] };
    this.#ownership.update({ ...emptyContent, showManagedFields: false });
    renderChildren(this.#header, undefined);
    renderChildren(this.#result, renderInputError(error, this.#context));
  }

  #getOptions(): DiffOptions {
    return { ...this.#input.options, showSecrets: this.#input.options.showSecrets || this.#isRevealedByUser };
  }

  #toggleSecrets(): void {
    this.#isRevealedByUser = !this.#isRevealedByUser;
    this.#render();
  }

  #toggleManagedFields(): void {
    this.#showManagedFields = !this.#showManagedFields;
    this.#render();
  }

  #render(): ViewResult {
    const { live: text } = this.#input;
    const options = this.#getOptions();
    const { schemas, kubernetesVersion, showSecrets } = options;
    const { blame, errors: liveErrors, secrets } = analyzeLiveText(text, { schemas, kubernetesVersion });
    const prediction =
      liveErrors.length > 0 ? { diff: undefined, errors: liveErrors } : predictApply({ ...this.#input, options });
    const findings = prediction.diff?.objects.flatMap((object) => object.findings) ?? [];
    this.#ownership.update({
      text,
      blame,
      isStale: false,
      secrets: showSecrets ? [] : secrets,
      showManagedFields: this.#showManagedFields,
      annotations: [...annotateErrors(liveErrors), ...annotateFindings(findings, "live")],
    });
    const result = { blame, ...prediction };
    renderChildren(this.#header, this.#renderHeader(blame, secrets.length > 0));
    renderChildren(this.#result, this.#renderResult(result));
    this.#result.tabIndex = this.#result.hasChildNodes() ? 0 : -1;
    return result;
  }

  #renderHeader(blame: Blame | undefined, hasSecrets: boolean): Child {
    const object = blame?.objects[0];
    const secretsLabel = this.#isRevealedByUser ? "Hide Secret values" : "Reveal Secret values";
    const foldLabel = this.#showManagedFields ? "Fold managedFields" : "Show managedFields";
    return [
      h("span", { class: "subject" }, object?.object.label),
      hasSecrets &&
        !this.#input.options.showSecrets &&
        createButton(secretsLabel, () => this.#toggleSecrets(), { class: "quiet", "data-key": "reveal" }),
      object?.managedFields &&
        createButton(foldLabel, () => this.#toggleManagedFields(), { class: "quiet", "data-key": "fold" }),
    ];
  }

  #renderResult({ blame, diff: report, errors }: ViewResult): Child {
    const findings = report?.objects.flatMap((object) => object.findings.filter(needsAttention)) ?? [];
    const caveats = report
      ? report.objects.flatMap((object) => object.caveats)
      : (blame?.objects[0]?.caveats.filter(({ code }) => code === "no-managed-fields") ?? []);
    return [
      errors.map((error) => renderInputError(error, this.#context)),
      report && renderHeadline(createHeadline(report)),
      renderFindingCards(findings, this.#context),
      renderCaveats(caveats),
    ];
  }
}
