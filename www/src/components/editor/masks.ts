// Text that an editor keeps out of the DOM: Secret values, managedFields, and pasted text that is not yet analyzed.
import { type EditorState, type Extension, type StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import type { Range } from "fieldlens";
import { h } from "../dom.js";
import { createLayer } from "./layer.js";
import { type Span, toSpan } from "./positions.js";
import { KeyedWidget } from "./widget.js";

export interface Mask {
  range: Range;
  label: string;
  title: string;
  onClick(): void;
}

/** A longer insertion is a paste, a drop or an undo. */
export const MAX_TYPED_LENGTH = 4;

function provideAtomicDecorations(field: StateField<DecorationSet>): Extension {
  return [EditorView.decorations.from(field), EditorView.atomicRanges.of((view) => view.state.field(field))];
}

const secretLayer = createLayer<Decoration>(provideAtomicDecorations);
const foldLayer = createLayer<Decoration>(provideAtomicDecorations);
const PENDING_MASK = Decoration.replace({ widget: new KeyedWidget("pending", () => h("span", { class: "pending" })) });

/** Masks each paste in the transaction that inserts it. The next update of the Secret masks removes it. */
const pendingField = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(masks, { changes, effects }) {
    if (effects.some(secretLayer.isReplacement)) return Decoration.none;
    let updated = masks.map(changes);
    changes.iterChangedRanges((_fromBefore, _toBefore, from, to) => {
      if (to - from > MAX_TYPED_LENGTH) updated = updated.update({ add: [PENDING_MASK.range(from, to)] });
    });
    return updated;
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** The runs of text that the user typed. They stay visible, so that a Secret can be edited by hand. */
const typedSpansField = StateField.define<Span[]>({
  create: () => [],
  update(spans, transaction) {
    const { changes } = transaction;
    if (changes.empty) return spans;
    const mapped = spans
      .map(({ from, to }) => ({ from: changes.mapPos(from, 1), to: changes.mapPos(to, -1) }))
      .filter(({ from, to }) => from < to);
    changes.iterChangedRanges((_fromBefore, _toBefore, from, to) => {
      const isTyped = transaction.isUserEvent("input.type") && to - from <= MAX_TYPED_LENGTH;
      const index = mapped.findIndex((span) => span.from <= from && from <= span.to);
      const adjacent = mapped[index];
      if (isTyped && adjacent) adjacent.to = Math.max(adjacent.to, to);
      else if (isTyped) mapped.push({ from, to });
      else if (adjacent && from < to) mapped.splice(index, 1);
    });
    return mapped;
  },
});

export const masking: Extension = [pendingField, typedSpansField, foldLayer.field, secretLayer.field];

export function hasPendingMask(state: EditorState): boolean {
  return state.field(pendingField).size > 0;
}

function createDecorations(doc: Text, masks: Mask[], visibleSpans: Span[]): DecorationSet {
  const decorations = masks.flatMap(({ range, label, title, onClick }) => {
    const { from, to } = toSpan(doc, range);
    if (from >= to || visibleSpans.some((span) => span.from <= from && to <= span.to)) return [];
    const createElement = (): HTMLElement => h("span", { class: "mask", title, "data-text": label, onclick: onClick });
    return [Decoration.replace({ widget: new KeyedWidget(label, createElement) }).range(from, to)];
  });
  return Decoration.set(decorations, true);
}

/** `doc` is the text that the ranges of `masks` refer to. It may be about to replace the text of `state`. */
export function replaceSecretMasks(state: EditorState, doc: Text, masks: Mask[]): StateEffect<DecorationSet> {
  return secretLayer.replace(createDecorations(doc, masks, doc === state.doc ? state.field(typedSpansField) : []));
}

export function replaceFolds(doc: Text, folds: Mask[]): StateEffect<DecorationSet> {
  return foldLayer.replace(createDecorations(doc, folds, []));
}
