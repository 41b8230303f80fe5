// Formats text with the owners of each line in a gutter.
import type { Blame, BlameLine, ObjectBlame, Range } from "fieldlens";
import { colorize, colorizeManager, escapeControls } from "./terminal.js";

/** A longer list of owners shifts its line to the right. No owner is omitted. */
const MAX_GUTTER_WIDTH = 64;
/** Rows are printed in batches, so that the heap does not grow. */
const ROWS_PER_BATCH = 500;
const NEEDS_ESCAPES = /[^\t\n\r -~\u00a0-\u2027\u202f-\u2065\u206a-\uffff]/;

interface Cell {
  styledText: string;
  width: number;
}

interface Replacement {
  range: Range;
  text: string;
}

interface Lines {
  count: number;
  /** One-based, and empty past the end. */
  at(line: number): string;
}

const BLANK: Cell = { styledText: "", width: 0 };

/** Formats the pieces of one input, with the same color for a manager in all of them. */
export class Gutter {
  readonly #colors = new Map<string, number>();
  #width = 0;

  /** Yields the lines of `text` in batches. Only managedFields, Secret values and control characters are replaced. */
  *formatRows(text: string, { objects, secrets }: Blame, showSecrets: boolean): Generator<string[]> {
    // A bare carriage return ends a line too, and would overwrite the gutter.
    const lines = indexLines(text.replace(/\r(?!\n)/g, "\n"));
    const cells = new Array<Cell>(lines.count + 1).fill(BLANK);
    const notes = new Map<number, [Cell, string][]>();
    for (const object of objects) this.#annotate(object, cells, notes);

    const collapsed = objects.flatMap(({ managedFields: range }) =>
      range ? [{ range, text: "managedFields: …" }] : [],
    );
    const hidden = showSecrets ? [] : secrets.map((range) => ({ range, text: "(hidden)" }));
    const replacements = [...collapsed, ...hidden].sort(
      ({ range: { start: a } }, { range: { start: b } }) => a.line - b.line || a.column - b.column,
    );
    const [separator, noteSeparator] = [colorize("dim", "│"), colorize("dim", "┆")];
    const padCell = ({ styledText, width }: Cell): string =>
      styledText + " ".repeat(Math.max(this.#width - width, 0) + 1);
    // `join` returns a flat string, which is faster to copy for each of the lines that share it.
    const prefixes = new Map([...new Set(cells)].map((cell) => [cell, [padCell(cell), separator, " "].join("")]));
    const escapeRow = NEEDS_ESCAPES.test(text)
      ? (row: string) => row.replace(/[^\r]+/g, escapeControls)
      : (row: string) => row;
    const rows: string[] = [];
    for (const { first, last, row } of applyReplacements(lines, replacements)) {
      rows.push(prefixes.get(cells[first] ?? BLANK) + escapeRow(row));
      for (const [cell, note] of notes.get(last) ?? [])
        rows.push(`${padCell(cell)}${noteSeparator} ${colorize("dim", escapeControls(note))}`);
      if (rows.length >= ROWS_PER_BATCH) yield rows.splice(0);
    }
    if (rows.length > 0) yield rows;
  }

  #annotate(object: ObjectBlame, cells: Cell[], notes: Map<number, [Cell, string][]>): void {
    if (object.managers.length === 0) return;
    const labels = object.managers.map((share) => escapeControls(share.owner.label));
    const cellCache = new Map<unknown, Cell>();
    const getCell = ({ state, owners, mixed }: Pick<BlameLine, "state" | "owners" | "mixed">): Cell => {
      const key = owners.length === 1 && !mixed ? owners[0] : `${state}${owners}${mixed}`;
      const cell =
        cellCache.get(key) ??
        this.#createCell(
          owners.map((index) => labels[index] ?? ""),
          mixed ? "(mixed)" : state === "unowned" ? "(nobody)" : "",
        );
      cellCache.set(key, cell);
      return cell;
    };
    for (const line of object.lines) {
      // A line with several objects has no single set of owners.
      cells.fill(
        cells[line.line] === BLANK ? getCell(line) : this.#createCell([], "(mixed)"),
        line.line,
        line.lastLine + 1,
      );
    }
    const below = notes.get(object.range.end.line) ?? [];
    for (const { path, owners } of object.absent)
      below.push([getCell({ state: "owned", owners }), `owned but absent: ${path}`]);
    for (const [index, { owner }] of object.managers.entries()) {
      if (owner.warning) below.push([getCell({ state: "owned", owners: [index] }), owner.warning]);
    }
    notes.set(object.range.end.line, below);
  }

  #createCell(labels: string[], note: string): Cell {
    for (const label of labels) if (!this.#colors.has(label)) this.#colors.set(label, this.#colors.size);
    const names = labels.map((label) => colorizeManager(this.#colors.get(label) ?? 0, label)).join(", ");
    const width = [labels.join(", "), note].filter(Boolean).join(" ").length;
    this.#width = Math.max(this.#width, Math.min(width, MAX_GUTTER_WIDTH));
    return { styledText: [names, colorize("dim", note)].filter(Boolean).join(" "), width };
  }
}

/** Slices a line only on demand, since half of them are collapsed. */
function indexLines(text: string): Lines {
  const ends = [-1];
  for (let end = text.indexOf("\n"); end >= 0; end = text.indexOf("\n", end + 1)) ends.push(end);
  if (ends.at(-1) !== text.length - 1) ends.push(text.length);
  return { count: ends.length - 1, at: (line) => text.slice((ends[line - 1] ?? text.length) + 1, ends[line]) };
}

/** Yields each row with its first and last source line. `replacements` are sorted, and a nested one is ignored. */
function* applyReplacements(
  lines: Lines,
  replacements: Replacement[],
): Generator<{ first: number; last: number; row: string }> {
  let next = 0;
  for (let line = 1; line <= lines.count; line++) {
    const first = line;
    let [text, column] = ["", 1];
    for (
      let replacement = replacements[next];
      replacement && replacement.range.start.line <= line;
      replacement = replacements[++next]
    ) {
      const { start, end } = replacement.range;
      if (start.line < line || start.column < column) continue;
      text += lines.at(line).slice(column - 1, start.column - 1) + replacement.text;
      ({ line, column } = end);
    }
    yield { first, last: line, row: text + lines.at(line).slice(column - 1) };
  }
}
