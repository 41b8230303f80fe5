import { type DiffLineKind, type Finding, type Owner, type Why, why, whyAt } from "fieldlens";
import type { Hover, Position } from "vscode-languageserver";
import { type Analysis, findSectionAt } from "../analysis.js";
import { toDocumentRange, toSectionPosition } from "../sections.js";
import { tryOrUndefined } from "../try-engine.js";
import { formatAge } from "./age.js";
import { formatCode, formatCodeBlock, toMarkdown } from "./markdown.js";

const DIFF_PREFIXES: Record<DiffLineKind, string> = { context: " ", removed: "-", added: "+", omitted: " " };

/** Explains the field at `position`: in a live object that field, and in a manifest the same field of its live object. */
export function createHover(analysis: Analysis, position: Position): Hover | null {
  const { section, result } = findSectionAt(analysis, position.line) ?? {};
  if (!section || (result?.type !== "live" && result?.type !== "manifest")) return null;
  const options = { schemas: result.crds.schemas, kubernetesVersion: analysis.settings.diffOptions.kubernetesVersion };
  if (result.type === "manifest" && !result.objects.some(({ live }) => live)) return null;
  const field = tryOrUndefined(() => whyAt(section.text, toSectionPosition(section, position), options));
  if (!field) return null;

  let paragraphs = [...formatOwnership(field), ...formatAdvice(field), ...formatCaveats(field)];
  if (result.type === "manifest") {
    const { live, report } = result.objects.find(({ listed }) => listed.object.key === field.object.key) ?? {};
    const liveField = live && tryOrUndefined(() => why(live.text, field.segments, options));
    if (!live || !liveField) return null;
    const age = `*${toMarkdown(formatAge(analysis.source, [live]))}*`;
    const hunks = report?.findings.find((finding) => finding.path === liveField.path && finding.hunks?.length)?.hunks;
    paragraphs = [
      ...(hunks ? formatValueDiff(hunks) : formatLiveValue(liveField)),
      ...formatOwnership(liveField),
      ...formatCaveats(liveField),
      age,
    ];
  }
  const { range } = field;
  return {
    contents: { kind: "markdown", value: paragraphs.join("\n\n") },
    // A hover stays open while the pointer is inside its range, so the range of a map or list would cover its fields.
    ...(range && range.start.line === range.end.line && { range: toDocumentRange(section, range) }),
  };
}

/** A long or multi-line value is shown as the lines that differ. */
function formatValueDiff(hunks: NonNullable<Finding["hunks"]>): string[] {
  const blocks = hunks.flatMap(({ path, lines }) => [
    ...(hunks.length > 1 ? [formatCode(path)] : []),
    formatCodeBlock(lines.map(({ kind, text }) => `${DIFF_PREFIXES[kind]} ${text}`).join("\n"), "diff"),
  ]);
  return ["**Live value (-) and manifest (+):**", ...blocks];
}

function formatLiveValue({ value, state }: Why): string[] {
  return value === undefined || state === "container" ? [] : [`**Live value:** ${formatCode(value)}`];
}

/** The summary names every owner, so a description repeats the name only if there are several. */
function formatOwnership({ summary, owners, notes }: Why): string[] {
  const formatOwner = ({ label, about, warning }: Owner): string[] => {
    const description = toMarkdown([about?.description, warning].filter(Boolean).join(" "));
    if (!description) return [];
    return [owners.length > 1 ? `- ${formatCode(label)}: ${description}` : description];
  };
  const descriptions = owners.flatMap(formatOwner).join("\n");
  return [toMarkdown(summary), ...(descriptions ? [descriptions] : []), ...notes.map(toMarkdown)];
}

function formatAdvice({ advice }: Why): string[] {
  return advice.flatMap(({ title, text, command }) => [
    `**${toMarkdown(title)}:** ${toMarkdown(text)}`,
    ...(command ? [formatCodeBlock(command, "sh")] : []),
  ]);
}

function formatCaveats({ caveats }: Why): string[] {
  return caveats.map(({ message }) => `*${toMarkdown(message)}*`);
}
