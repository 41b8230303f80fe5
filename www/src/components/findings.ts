// One finding: its path, message, values and owners, with links to its lines.
import type { DiffLineKind, Finding, Hunk, Input, Position, Range } from "fieldlens";
import { type Child, createButton, h, renderPaged } from "./dom.js";
import { getFindingLabel, getFindingTone } from "./labels.js";
import type { ManagerPalette } from "./manager-palette.js";
import { renderMessage, renderPath } from "./message.js";
import { renderDiff, renderLosses } from "./sections.js";

export interface FindingContext {
  palette: ManagerPalette;
  /** The editor of each input that is displayed. Lines of other inputs get no link. */
  editors: Partial<Record<Input, { revealPosition(position: Position): void }>>;
}

export function renderLineLink(input: Input | undefined, range: Range | undefined, context: FindingContext): Child {
  const editor = input && context.editors[input];
  if (!editor || !range) return undefined;
  const label = `${input === "desired" ? "manifest" : input} line ${range.start.line}`;
  return createButton(label, () => editor.revealPosition(range.start), { class: "link" });
}

function renderHeading(finding: Finding): HTMLElement {
  const tag = h("span", { class: `tag ${getFindingTone(finding)}` }, getFindingLabel(finding.kind));
  return h(
    "div",
    { class: "finding-head" },
    tag,
    " ",
    renderPath(finding.path),
    finding.writer && h("span", { class: "muted" }, ` if applied as ${finding.writer}`),
  );
}

export function renderValue(value: string | undefined): HTMLElement {
  return value === undefined ? h("span", { class: "muted" }, "absent") : h("code", { class: "value" }, value);
}

export function renderValueRow(name: string, content: Child, link: Child): HTMLElement {
  return h("div", {}, h("dt", {}, name), h("dd", {}, h("div", {}, content), link));
}

const DIFF_LINE_PREFIXES: Record<DiffLineKind, string> = { context: " ", removed: "-", added: "+", omitted: "⋯" };

/** Renders the parts in which a long value changes. */
function renderHunks(hunks: Hunk[]): Child {
  return hunks.map(({ path, lines }) => [
    path !== "" && h("p", {}, renderPath(path)),
    renderDiff(lines.map(({ kind, text }) => DIFF_LINE_PREFIXES[kind] + text)),
  ]);
}

function renderFindingCard(finding: Finding, context: FindingContext): HTMLElement {
  const { before, after, owners, related, hunks, losses = [] } = finding;
  const chips = owners.map((owner) => [context.palette.renderChip(owner), " "]);
  const ownedBy = owners.length > 0 && h("span", { class: "owned-by" }, "owned by ", chips);
  const liveLink = renderLineLink("live", finding.liveRange, context);
  const manifestLink = renderLineLink("desired", finding.desiredRange, context);
  const afterName =
    (finding.severity === "error" || before === undefined) && finding.desiredRange ? "Manifest" : "After";
  const rows = [
    // A finding about the manifest alone has no `before`, even if the live object has the field.
    before !== undefined && renderValueRow("Live", [renderValue(before), " ", ownedBy], liveLink),
    renderValueRow(afterName, renderValue(after), manifestLink),
  ];
  const hasValues = !hunks && (before !== undefined || after !== undefined);
  const relatedLink = related && renderLineLink(related.input, related.range, context);
  return h(
    "li",
    { class: `finding card ${getFindingTone(finding)}` },
    renderHeading(finding),
    h("p", {}, renderMessage(finding.message)),
    hunks ? renderHunks(hunks) : renderLosses(losses),
    hasValues
      ? h("dl", { class: "values" }, rows)
      : h("p", { class: "links" }, hunks && ownedBy, liveLink, manifestLink),
    related && h("p", { class: "muted" }, renderMessage(related.message), " ", relatedLink),
    finding.guessed && h("p", { class: "muted" }, "This finding depends on an inferred schema."),
  );
}

function renderFindingRow(finding: Finding, context: FindingContext): HTMLElement {
  const { before, after, kind, hunks, desiredRange, liveRange } = finding;
  const link = renderLineLink("desired", desiredRange, context) || renderLineLink("live", liveRange, context);
  const change =
    kind === "changed" ? [renderValue(before), " → ", renderValue(after)] : kind === "added" && renderValue(after);
  if (hunks)
    return h(
      "li",
      { class: "finding" },
      h("div", { class: "finding-body" }, renderHeading(finding), link),
      renderHunks(hunks),
    );
  const body = h("div", {}, change || renderMessage(finding.message));
  return h("li", { class: "finding" }, renderHeading(finding), h("div", { class: "finding-body" }, body, link));
}

/** Renders errors and warnings. Each kind is paged separately, so that many deletions do not hide a conflict. */
export function renderFindingCards(findings: Finding[], context: FindingContext): Child {
  const groups = [...Map.groupBy(findings, ({ kind }) => kind).values()];
  const cards = groups.map((group) => renderPaged(group, 20, (finding) => renderFindingCard(finding, context)));
  return findings.length > 0 && h("ul", { class: "cards" }, cards);
}

/** Renders findings that need no action, compactly. */
export function renderFindingRows(findings: Finding[], context: FindingContext): HTMLElement {
  const rows = renderPaged(findings, 8, (finding) => renderFindingRow(finding, context));
  return h("ul", { class: "rows" }, rows);
}
