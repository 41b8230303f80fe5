// Findings and errors, displayed on their lines.
import type { Range as DecorationRange, Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import type { Finding, InputError, Range } from "fieldlens";
import { h } from "../dom.js";
import { getFindingLabel, getFindingTone, type Tone } from "../labels.js";
import { renderMessage, toPlainText } from "../message.js";
import { createLayer } from "./layer.js";
import { toSpan } from "./positions.js";
import { KeyedWidget } from "./widget.js";

export interface LineAnnotation {
  range: Range;
  message: string;
  /** Without a tag, the whole message is displayed under the line. */
  tag?: { code: string; label: string; tone: Tone; highlightsRange: boolean };
}

const TEXT_START = { line: 1, column: 1 };

export const annotationLayer = createLayer<Decoration>((field) => EditorView.decorations.from(field));

export function annotateErrors(errors: InputError[]): LineAnnotation[] {
  return errors.map(({ message, range = { start: TEXT_START, end: TEXT_START } }) => ({ range, message }));
}

/** Annotates each finding on its field or, in a manifest that lacks the field, on the nearest key. Errors come first. */
export function annotateFindings(findings: Finding[], input: "live" | "desired"): LineAnnotation[] {
  const sorted = findings.toSorted((a, b) => Number(b.severity === "error") - Number(a.severity === "error"));
  return sorted.flatMap((finding) => {
    const { kind, severity, message, segments } = finding;
    const fieldRange = input === "live" ? finding.liveRange : finding.desiredRange;
    const range = fieldRange ?? (input === "desired" && severity !== "plain" ? finding.anchor : undefined);
    if (!range || kind === "unmanaged" || kind === "claimed") return [];
    const lastSegment = segments.at(-1);
    const prefix = !fieldRange && lastSegment && "field" in lastSegment ? `${lastSegment.field}: ` : "";
    const highlightsRange = fieldRange !== undefined && severity !== "plain";
    const tag = { code: kind, label: prefix + getFindingLabel(kind), tone: getFindingTone(finding), highlightsRange };
    return [{ range, message, tag }];
  });
}

function decorateAnnotation(doc: Text, { range, message, tag }: LineAnnotation): DecorationRange<Decoration>[] {
  const { from, to } = toSpan(doc, range);
  const line = doc.lineAt(from);
  const lineTint = Decoration.line({ class: `marked ${tag?.tone ?? "danger"}` });
  if (!tag) {
    const widget = new KeyedWidget(message, () => h("div", { class: "line-error" }, renderMessage(message)));
    return [lineTint.range(line.from), Decoration.widget({ widget, block: true, side: 2 }).range(line.to)];
  }
  const title = toPlainText(message);
  // CSS draws the label from `data-text`, so that it is not part of the editor's text content.
  const attributes = { class: `line-tag ${tag.tone}`, title, "data-text": tag.label };
  const widget = new KeyedWidget(tag.label + title, () => h("span", attributes));
  const decorations = [Decoration.widget({ widget, side: 1 }).range(line.to)];
  if (!tag.highlightsRange) return decorations;

  for (let number = line.number; number <= doc.lineAt(to).number; number++)
    decorations.push(lineTint.range(doc.line(number).from));
  const underline = Decoration.mark({ class: `finding-mark ${tag.tone}`, attributes: { "data-finding": tag.code } });
  if (Math.min(to, line.to) > from) decorations.push(underline.range(from, Math.min(to, line.to)));
  return decorations;
}

/** A line displays only the first of its annotations. */
export function decorateAnnotations(doc: Text, annotations: LineAnnotation[]): DecorationSet {
  const annotationsByLine = Map.groupBy(annotations, ({ range }) => range.start.line);
  const decorations = [...annotationsByLine.values()].flatMap(([first]) =>
    first ? decorateAnnotation(doc, first) : [],
  );
  return Decoration.set(decorations, true);
}
