// A live object with its legend, ownership gutter and explanations. The page and the custom element both use it.
import type { Extension } from "@codemirror/state";
import { EditorView, hoverTooltip, type Tooltip, tooltips } from "@codemirror/view";
import type { Blame, ObjectBlame, Owner, Position, Range, Why } from "fieldlens";
import { type Child, h, renderChildren } from "./dom.js";
import type { LineAnnotation } from "./editor/annotations.js";
import { ownersGutter, showOwners } from "./editor/gutter.js";
import type { Mask } from "./editor/masks.js";
import { toPosition } from "./editor/positions.js";
import { SourceEditor, type SourceEditorOptions } from "./editor/source-editor.js";
import { formatCount } from "./labels.js";
import { renderLegend } from "./legend.js";
import { ManagerPalette } from "./manager-palette.js";
import { renderWhyPanel, renderWhySummary } from "./why.js";

export interface OwnershipViewOptions extends SourceEditorOptions {
  /** Returns undefined where there is no field at `position`. */
  explainField(position: Position): Promise<Why | undefined>;
  onShowManagedFields(): void;
  /** Called with the object at the cursor, of which the text may have several. */
  onObjectChange?(object: ObjectBlame | undefined): void;
  onFieldSelect?(why: Why): void;
  onManagerSelect?(owner: Owner | undefined): void;
  renderManagerActions?(object: ObjectBlame, owner: Owner): Child;
}

export interface OwnershipContent {
  text: string;
  blame: Blame | undefined;
  /** `blame` describes an earlier text, since `text` cannot be parsed. */
  isStale: boolean;
  /** The ranges to mask. */
  secrets: Range[];
  showManagedFields: boolean;
  annotations: LineAnnotation[];
}

export class OwnershipView {
  readonly palette = new ManagerPalette();
  readonly editor: SourceEditor;
  /** The legend, the editor and the explanation panel, for a flex column. */
  readonly elements: HTMLElement[];
  readonly #legend = h("div", { id: "legend", part: "legend" });
  readonly #whyPanel = h("div", { id: "why", part: "explanation", "aria-live": "polite" });
  readonly #options: OwnershipViewOptions;
  #content: OwnershipContent | undefined;
  #object: ObjectBlame | undefined;
  #cursor: Position | undefined;
  #selectedLabel: string | undefined;

  constructor(options: OwnershipViewOptions) {
    this.#options = options;
    const extensions = [options.extensions ?? [], ownersGutter, this.#createHoverCard(), this.#createCursorListener()];
    this.editor = new SourceEditor({ ...options, extensions });
    this.elements = [this.#legend, this.editor.element, this.#whyPanel];
  }

  update(content: OwnershipContent): void {
    const previous = this.#content;
    const { text, blame, isStale, secrets, annotations } = content;
    const isTextChanged = text !== this.editor.text;
    const isBlameChanged = isTextChanged || blame !== previous?.blame || isStale !== previous?.isStale;
    this.#content = content;
    if (isTextChanged) this.#cursor = undefined;
    if (isBlameChanged) this.palette.update(blame);
    // A stale gutter and its folds move with the edits.
    this.editor.update({ text, secrets, annotations, folds: isStale ? undefined : this.#createFolds(content) });
    this.editor.element.classList.toggle("stale", isStale);
    if (isBlameChanged) {
      this.#selectObject();
      this.#renderOwners();
    }
    if (isBlameChanged || secrets.length !== previous?.secrets.length) void this.#renderExplanation();
  }

  #createFolds({ blame, showManagedFields }: OwnershipContent): Mask[] {
    if (showManagedFields) return [];
    return (blame?.objects ?? []).flatMap(({ managedFields: range, managers }) => {
      const label = `managedFields: ${formatCount(managers.length, "entry", "entries")}`;
      return range ? [{ range, label, title: "Show managedFields", onClick: this.#options.onShowManagedFields }] : [];
    });
  }

  /** Returns true if the object at the cursor changed. */
  #selectObject(): boolean {
    const objects = this.#content?.blame?.objects ?? [];
    const object = objects.findLast(({ range }) => range.start.line <= (this.#cursor?.line ?? 1)) ?? objects[0];
    if (object === this.#object) return false;
    this.#object = object;
    if (!object?.managers.some(({ owner }) => owner.label === this.#selectedLabel)) this.#selectedLabel = undefined;
    this.#options.onObjectChange?.(object);
    return true;
  }

  #renderOwners(): void {
    const [object, palette, selectedLabel] = [this.#object, this.palette, this.#selectedLabel];
    const onSelect = (owner: Owner | undefined): void => {
      this.#selectedLabel = owner?.label;
      this.#renderOwners();
      this.#options.onManagerSelect?.(owner);
    };
    const renderActions = (owner: Owner): Child => object && this.#options.renderManagerActions?.(object, owner);
    renderChildren(this.#legend, object && renderLegend(object, { palette, selectedLabel, onSelect, renderActions }));
    const isCurrent = !this.#content?.isStale && this.#content?.text === this.editor.text;
    if (isCurrent) showOwners(this.editor.view, this.#content?.blame, palette, selectedLabel);
  }

  async #explainField(position: Position): Promise<Why | undefined> {
    return this.#content?.blame && !this.#content.isStale ? this.#options.explainField(position) : undefined;
  }

  async #renderExplanation(): Promise<Why | undefined> {
    const cursor = this.#cursor;
    const why = cursor && (await this.#explainField(cursor));
    if (cursor !== this.#cursor) return undefined;
    const close = (): Promise<void> => this.#moveCursor(undefined);
    const hint = h("p", { class: "hint" }, "Hover over a line, or click it, to see who owns it and why.");
    renderChildren(this.#whyPanel, why ? renderWhyPanel(why, this.palette, close) : this.#object && hint);
    return why;
  }

  async #moveCursor(cursor: Position | undefined): Promise<void> {
    this.#cursor = cursor;
    if (cursor && this.#selectObject()) this.#renderOwners();
    const why = await this.#renderExplanation();
    if (why) this.#options.onFieldSelect?.(why);
  }

  #createCursorListener(): Extension {
    return EditorView.updateListener.of(({ transactions, state: { doc, selection } }) => {
      const userEvent = selection.main.empty ? "select" : "select.search";
      if (transactions.some((transaction) => transaction.isUserEvent(userEvent)))
        void this.#moveCursor(toPosition(doc, selection.main.from));
    });
  }

  #createHoverCard(): Extension {
    const createTooltip = async (view: EditorView, offset: number): Promise<Tooltip | null> => {
      const why = await this.#explainField(toPosition(view.state.doc, offset));
      if (!why) return null;
      const dom = h("div", { class: "why-tip" }, renderWhySummary(why, this.palette));
      return { pos: offset, above: true, create: () => ({ dom }) };
    };
    return [hoverTooltip(createTooltip, { hideOnChange: true }), tooltips({ position: "fixed" })];
  }
}
