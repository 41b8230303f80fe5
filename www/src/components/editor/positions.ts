// Conversions between the engine's positions and CodeMirror's offsets.
import type { Text } from "@codemirror/state";
import type { Position, Range } from "fieldlens";

export interface Span {
  from: number;
  to: number;
}

export function toOffset(doc: Text, { line, column }: Position): number {
  if (line > doc.lines) return doc.length;
  const { from, to } = doc.line(line);
  return Math.min(from + column - 1, to);
}

export function toSpan(doc: Text, { start, end }: Range): Span {
  return { from: toOffset(doc, start), to: toOffset(doc, end) };
}

export function toPosition(doc: Text, offset: number): Position {
  const line = doc.lineAt(offset);
  return { line: line.number, column: offset - line.from + 1 };
}
