// A file is analyzed one YAML document at a time, so an edit costs one document and a syntax error affects only one.
// The engine's positions are one-based and relative to the start of a section.
import type * as engine from "fieldlens";
import { splitDocuments } from "fieldlens";
import type { Position, Range } from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";

export interface Section {
  text: string;
  start: Position;
}

/** For ranges that are relative to a whole file. */
export const FILE_START: Pick<Section, "start"> = { start: { line: 0, character: 0 } };

export function splitSections(document: TextDocument): Section[] {
  const text = document.getText();
  let offset = Number(text.startsWith("\ufeff"));
  return splitDocuments(text.slice(offset)).map((sectionText) => {
    const start = document.positionAt(offset);
    offset += sectionText.length;
    return { text: sectionText, start };
  });
}

export function toDocumentLine({ start }: Pick<Section, "start">, line: number): number {
  return start.line + line - 1;
}

export function toDocumentRange(section: Pick<Section, "start">, { start, end }: engine.Range): Range {
  const toPosition = ({ line, column }: engine.Position): Position => ({
    line: toDocumentLine(section, line),
    character: column - 1 + (line === 1 ? section.start.character : 0),
  });
  return { start: toPosition(start), end: toPosition(end) };
}

export function toSectionPosition({ start }: Section, { line, character }: Position): engine.Position {
  return { line: line - start.line + 1, column: character + 1 - (line === start.line ? start.character : 0) };
}

/** Returns the last of `items` that starts on or before `line`, or else the first. `items` are in text order. */
export function findAtLine<T>(items: T[], line: number, getLine: (item: T) => number): T | undefined {
  return items.findLast((item) => getLine(item) <= line) ?? items[0];
}
