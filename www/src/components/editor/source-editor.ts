// A CodeMirror editor for YAML or JSON that masks Secret values and displays findings on their lines.
import {
  Annotation,
  type ChangeDesc,
  type ChangeSpec,
  EditorState,
  type Extension,
  StateEffect,
  type TransactionSpec,
} from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  lineNumbers,
  placeholder,
  type ViewUpdate,
} from "@codemirror/view";
import type { Position, Range } from "fieldlens";
import { h } from "../dom.js";
import { annotationLayer, decorateAnnotations, type LineAnnotation } from "./annotations.js";
import { syntaxHighlighting } from "./highlighting.js";
import { hasPendingMask, MAX_TYPED_LENGTH, type Mask, masking, replaceFolds, replaceSecretMasks } from "./masks.js";
import { toOffset } from "./positions.js";

export interface UserEdit {
  text: string;
  /** The inserted text, if it was not typed. */
  pastedText: string | undefined;
  /** Most of the previous text was removed at once, as by a paste over all of it. */
  isReplacement: boolean;
}

export interface SourceEditorOptions {
  /** ARIA attributes that name the editor. */
  ariaAttributes: Record<string, string>;
  placeholder: string;
  /** The shadow root that will contain the editor. */
  root?: ShadowRoot;
  extensions?: Extension;
  /** Without it, the editor is read-only. Answer each edit with `update`, until which a paste is masked. */
  onEdit?(edit: UserEdit): void;
  onRevealSecrets(): void;
}

export interface EditorContent {
  text: string;
  /** The ranges to mask. */
  secrets: Range[];
  annotations: LineAnnotation[];
  /** Undefined keeps the current folds. */
  folds?: Mask[] | undefined;
}

/** Marks a transaction that `update` dispatched. */
export const programmaticChange = Annotation.define<true>();

/** Returns the single change from `before` to `after` that keeps their common prefix and suffix. */
function computeChange(before: string, after: string): ChangeSpec {
  const maxLength = Math.min(before.length, after.length);
  let [prefix, suffix] = [0, 0];
  while (prefix < maxLength && before[prefix] === after[prefix]) prefix++;
  while (prefix + suffix < maxLength && before.at(-1 - suffix) === after.at(-1 - suffix)) suffix++;
  return { from: prefix, to: before.length - suffix, insert: after.slice(prefix, after.length - suffix) };
}

export class SourceEditor {
  readonly element = h("div", { class: "editor", part: "editor" });
  readonly view: EditorView;
  readonly #options: SourceEditorOptions;
  #text = "";
  #renderedKey = "";
  #firstMessage: string | undefined;
  #wasReplaced = false;

  constructor(options: SourceEditorOptions) {
    this.#options = options;
    this.view = new EditorView({
      parent: this.element,
      root: options.root,
      extensions: [
        options.extensions ?? [],
        lineNumbers(),
        syntaxHighlighting,
        masking,
        annotationLayer.field,
        highlightActiveLine(),
        highlightSpecialChars(),
        placeholder(options.placeholder),
        EditorState.readOnly.of(!options.onEdit),
        EditorView.contentAttributes.of({ ...options.ariaAttributes, tabindex: "0" }),
        EditorView.updateListener.of((update) => this.#reportEdit(update)),
      ],
    });
  }

  /** The text, with its original line endings until the user edits it. */
  get text(): string {
    return this.#text;
  }

  addExtension(extension: Extension): void {
    this.view.dispatch({ effects: StateEffect.appendConfig.of(extension) });
  }

  /** Displays `text` with its masks in one transaction, so that no Secret value reaches the DOM. */
  update({ text, secrets, annotations, folds }: EditorContent): void {
    const { state } = this.view;
    const isTextChanged = text !== this.#text;
    const key = JSON.stringify([secrets, annotations, folds]);
    if (!isTextChanged && key === this.#renderedKey && !hasPendingMask(state)) return;
    [this.#text, this.#renderedKey] = [text, key];

    const changes = state.changes(
      isTextChanged ? computeChange(state.doc.toString(), text.replace(/\r\n?/g, "\n")) : [],
    );
    const doc = isTextChanged ? changes.apply(state.doc) : state.doc;
    const onClick = this.#options.onRevealSecrets;
    const masks = secrets.map((range) => ({ range, label: "••••••••", title: "Reveal Secret values", onClick }));
    const effects = [
      replaceSecretMasks(state, doc, masks),
      annotationLayer.replace(decorateAnnotations(doc, annotations)),
    ];
    if (folds) effects.push(replaceFolds(doc, folds));
    const transaction: TransactionSpec = { changes, effects, annotations: programmaticChange.of(true) };
    this.view.dispatch(transaction);
    this.#scrollToFirstAnnotation(annotations[0], this.#wasReplaced || (isTextChanged && isMostlyReplaced(changes)));
    this.#wasReplaced = false;
  }

  /** Moves the cursor to `position`, scrolls it into view and focuses the editor. */
  revealPosition(position: Position): void {
    const anchor = toOffset(this.view.state.doc, position);
    const effects = EditorView.scrollIntoView(anchor, { y: "center" });
    this.view.dispatch({ selection: { anchor }, userEvent: "select", effects });
    this.view.focus();
  }

  #reportEdit({ docChanged, changes, transactions, state }: ViewUpdate): void {
    if (!docChanged || transactions.some((transaction) => transaction.annotation(programmaticChange))) return;
    let insertedText = "";
    changes.iterChanges((_fromBefore, _toBefore, _from, _to, inserted) => {
      insertedText += inserted.toString();
    });
    const pastedText = insertedText.length > MAX_TYPED_LENGTH ? insertedText : undefined;
    const isReplacement = isMostlyReplaced(changes) && (pastedText !== undefined || changes.length > MAX_TYPED_LENGTH);
    [this.#text, this.#renderedKey] = [state.doc.toString(), ""];
    this.#wasReplaced = isReplacement;
    this.#options.onEdit?.({ text: this.#text, pastedText, isReplacement });
  }

  /** Scrolls to a new annotation unless the user is typing. `scrollIntoView` is avoided, as it also scrolls the page. */
  #scrollToFirstAnnotation(annotation: LineAnnotation | undefined, isNewText: boolean): void {
    const isNewAnnotation = annotation !== undefined && annotation.message !== this.#firstMessage;
    this.#firstMessage = annotation?.message;
    if (!isNewText && (!isNewAnnotation || this.view.hasFocus)) return;
    this.view.requestMeasure({
      read: (view) => {
        const { scrollTop, clientHeight } = view.scrollDOM;
        const { top, bottom } = view.lineBlockAt(annotation ? toOffset(view.state.doc, annotation.range.start) : 0);
        return top < scrollTop || bottom > scrollTop + clientHeight ? top - clientHeight / 3 : scrollTop;
      },
      write: (top, view) => view.scrollDOM.scrollTo({ top, left: 0 }),
    });
  }
}

function isMostlyReplaced(changes: ChangeDesc): boolean {
  let keptLength = 0;
  changes.iterGaps((_before, _after, length) => {
    keptLength += length;
  });
  return keptLength <= changes.length / 2;
}
