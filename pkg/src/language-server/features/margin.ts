// What is drawn on a live object: the owners beside each line, and a folding range for managedFields.
import type { BlameLine, ObjectBlame } from "fieldlens";
import type { FoldingRange, InlayHint, Range } from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import type { Analysis } from "../analysis.js";
import { escapeLabel } from "../escape-label.js";
import { COLOR_COUNT, type MarginLine } from "../protocol.js";
import { type Section, toDocumentLine, toDocumentRange } from "../sections.js";

function listLiveObjects({ sections }: Analysis): [Section, ObjectBlame][] {
  return sections.flatMap(({ section, result }) =>
    result.type === "live" ? result.blame.objects.map((object): [Section, ObjectBlame] => [section, object]) : [],
  );
}

export function createMargin(analysis: Analysis, { start, end }: Range): MarginLine[] {
  // Colors are assigned in order of appearance, so a manager has the same one throughout the file.
  const colorsByLabel = new Map<string, number>();
  return listLiveObjects(analysis).flatMap(([section, { managers, lines }]) => {
    const ownerLabels = managers.map(({ owner: { label } }) => {
      const color = colorsByLabel.get(label) ?? colorsByLabel.size % COLOR_COUNT;
      colorsByLabel.set(label, color);
      return { text: escapeLabel(label), color };
    });
    const getLabels = ({ state, owners }: BlameLine): MarginLine["labels"] => {
      if (state === "unowned") return [{ text: "no owner" }];
      return state === "owned" ? owners.flatMap((index) => ownerLabels[index] ?? []) : [];
    };
    return lines.flatMap((run) => {
      const firstLine = Math.max(toDocumentLine(section, run.line), start.line);
      const length = Math.min(toDocumentLine(section, run.lastLine), end.line) - firstLine + 1;
      const labels = length > 0 ? getLabels(run) : [];
      return labels.length > 0 ? Array.from({ length }, (_, index) => ({ line: firstLine + index, labels })) : [];
    });
  });
}

export function createInlayHints(analysis: Analysis, document: TextDocument, range: Range): InlayHint[] {
  return createMargin(analysis, range).map(({ line, labels }) => {
    const text = document.getText({ start: { line, character: 0 }, end: { line: line + 1, character: 0 } });
    const position = { line, character: text.replace(/[\r\n]+$/, "").length };
    return { position, label: labels.map((label) => label.text).join(" + "), paddingLeft: true };
  });
}

export function createFoldingRanges(analysis: Analysis): FoldingRange[] {
  return listLiveObjects(analysis).flatMap(([section, { managedFields }]) => {
    if (!managedFields || managedFields.start.line === managedFields.end.line) return [];
    const { start, end } = toDocumentRange(section, managedFields);
    return [{ startLine: start.line, endLine: end.line, kind: "region" }];
  });
}
