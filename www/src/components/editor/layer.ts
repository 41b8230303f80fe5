import { type Extension, RangeSet, type RangeValue, StateEffect, StateField } from "@codemirror/state";

/** Ranges that come from a report, and move with edits until the next report replaces them. */
export interface Layer<Value extends RangeValue> {
  field: StateField<RangeSet<Value>>;
  replace(ranges: RangeSet<Value>): StateEffect<RangeSet<Value>>;
  isReplacement(effect: StateEffect<unknown>): boolean;
}

export function createLayer<Value extends RangeValue>(
  provide?: (field: StateField<RangeSet<Value>>) => Extension,
): Layer<Value> {
  const replaceEffect = StateEffect.define<RangeSet<Value>>();
  const field = StateField.define<RangeSet<Value>>({
    create: () => RangeSet.empty,
    update: (ranges, { changes, effects }) =>
      effects.find((effect) => effect.is(replaceEffect))?.value ?? ranges.map(changes),
    provide,
  });
  return { field, replace: (ranges) => replaceEffect.of(ranges), isReplacement: (effect) => effect.is(replaceEffect) };
}
