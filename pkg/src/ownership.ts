import { type Doc, isText, toBytes } from "./documents.js";
import { call } from "./engine.js";
import { validateOptions } from "./options.js";
import type { SchemaOptions } from "./schemas.js";
import type { Caveat, Manager, Range, Segment } from "./types.js";

/** A path and its owners. An atomic value is one field, whose owners own all that is inside its range. */
export interface Field {
  /** As the API server prints it: `.spec.containers[name="app"].image`. */
  path: string;
  /** The same path, step by step, since keys contain dots. */
  segments: Segment[];
  /** Several where ownership is shared; none for a value that nobody owns. */
  owners: Manager[];
  /** Set for an owned path that the object does not have. */
  absent?: true;
  /** From the key to the end of the value. Absent for object input, and for an absent path. */
  range?: Range;
}

export interface Ownership {
  /** One for each entry of `managedFields`, in its order. */
  managers: Manager[];
  /** Parents come before their children. */
  fields: Field[];
  caveats: Caveat[];
}

const IS_FIELD = 1;
const IS_ABSENT = 2;
const HAS_RANGE = 4;

/** Every path that some manager owns, and every value that none does. */
export function ownership(live: Doc, options: SchemaOptions = {}): Ownership {
  validateOptions(options, {});
  const bytes = toBytes(live, "live");
  const [summary, steps, items, rows] = call(options, (engine) => engine.ownership(bytes, isText(live)));
  const { managers, caveats }: Omit<Ownership, "fields"> = JSON.parse(summary);
  return { managers, fields: unpackOwnership(rows, steps, JSON.parse(items), managers), caveats };
}

/** Reads the rows that src/wasm/ownership.rs describes. */
function unpackOwnership(rows: Uint32Array, steps: string, items: Segment[], managers: Manager[]): Field[] {
  const fields: Field[] = [];
  const paths = [""];
  const trail: Segment[] = [];
  let [at, stepStart, itemIndex] = [0, 0, 0];
  const next = (): number => rows[at++] as number;
  while (at < rows.length) {
    const depth = next();
    const step = steps.slice(stepStart, stepStart + next());
    const flags = next();
    stepStart += step.length;
    const path = paths[depth - 1] + step;
    paths[depth] = path;
    trail[depth - 1] = step[0] === "." ? { field: step.slice(1) } : (items[itemIndex++] as Segment);
    const range =
      flags & HAS_RANGE ? { start: { line: next(), column: next() }, end: { line: next(), column: next() } } : null;
    const owners: Manager[] = new Array(next());
    for (let index = 0; index < owners.length; index++) owners[index] = managers[next()] as Manager;
    if (!(flags & IS_FIELD)) continue;
    const segments = trail.slice(0, depth);
    if (range) fields.push({ path, segments, owners, range });
    else fields.push(flags & IS_ABSENT ? { path, segments, owners, absent: true } : { path, segments, owners });
  }
  return fields;
}
