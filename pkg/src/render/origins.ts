// Maps the ranges in a result of `diff` or `lint` from the rendered text to the sources.
import { type FieldOrigin, type Finding, type ObjectDiff, type Range, rendering } from "fieldlens";
import { RENDERED_FILE, type RenderedTarget } from "./render.js";

export interface OriginRequest {
  file: string | undefined;
  range: Range | undefined;
  /** The live value of the field, which tells apart the Helm values that feed it. */
  liveValue?: string | undefined;
}

/**
 * Returns the origin of each key of `requests`, with one call to the engine. An item without rendered text, such as a pruned
 * object, gets the target's entry file.
 */
export function findOrigins<Item>(
  rendered: RenderedTarget,
  requests: Map<Item, OriginRequest>,
): (item: Item) => FieldOrigin {
  const located = [...requests].flatMap(([item, { file, range, liveValue }]) => {
    return file === RENDERED_FILE && range ? [{ item, query: { position: range.start, liveValue } }] : [];
  });
  const origins = rendering.findOrigins(
    rendered,
    rendered.text,
    located.map(({ query }) => query),
  );
  const originsByItem = new Map(located.map(({ item }, index) => [item, origins[index]]));
  const entry = { location: { file: rendered.entryFile, description: "", isTemplate: false }, related: [] };
  return (item) => originsByItem.get(item) ?? entry;
}

/** Returns the origin of each of `objects` and of each of their findings. */
export function findDiffOrigins(
  rendered: RenderedTarget,
  objects: ObjectDiff[],
): (item: ObjectDiff | Finding) => FieldOrigin {
  const requests = new Map<ObjectDiff | Finding, OriginRequest>();
  for (const object of objects) {
    const { file, desiredRange } = object;
    requests.set(object, { file, range: desiredRange });
    for (const finding of object.findings) {
      requests.set(finding, {
        file,
        range: finding.desiredRange ?? finding.anchor ?? desiredRange,
        liveValue: finding.before,
      });
    }
  }
  return findOrigins(rendered, requests);
}
