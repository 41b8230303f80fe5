// A row of code lenses above each object: its commands and its verdict.
import type { Writer } from "fieldlens";
import type { CodeLens, Command } from "vscode-languageserver";
import type { Analysis, ManifestResult, ObjectAnalysis, SectionAnalysis } from "../analysis.js";
import { escapeLabel } from "../escape-label.js";
import type { LiveSource } from "../live/source.js";
import { CLIENT_COMMANDS, COMMANDS } from "../protocol.js";
import { toDocumentLine } from "../sections.js";
import { toPlainText } from "./markdown.js";

/** A lens without a command is a label. */
export interface LensItem {
  title: string;
  command?: string;
  tooltip?: string;
}

export interface LensRow {
  /** Zero-based, in the document. */
  line: number;
  targetId?: string;
  items: LensItem[];
}

export type CommandLens = CodeLens & { command: Command };

/** A code lens does not wrap, so a longer title is truncated, and is complete in the tooltip. */
const MAX_TITLE_LENGTH = 72;
const RICH_CLIENT_COMMANDS: string[] = [COMMANDS.visualize, ...Object.values(CLIENT_COMMANDS)];
const VISUALIZE: LensItem = { title: "Open in visualiser", command: COMMANDS.visualize };
export const PREVIEW: LensItem = { title: "Preview apply", command: COMMANDS.preview };
export const CHOOSE_SOURCE: LensItem = { title: "Compare with a live object…", command: CLIENT_COMMANDS.chooseSource };

export function toCodeLenses(rows: LensRow[], uri: string, isRichClient: boolean): CommandLens[] {
  return rows.flatMap(({ line, targetId, items }) => {
    const start = { line, character: 0 };
    const supported = items.filter(({ command = "" }) => isRichClient || !RICH_CLIENT_COMMANDS.includes(command));
    return supported.map(({ title, command = "", tooltip = title }) => ({
      range: { start, end: start },
      command: {
        title: escapeLabel(truncateTitle(toPlainText(title))),
        command,
        tooltip: toPlainText(tooltip),
        arguments: [{ uri, line, targetId }],
      },
    }));
  });
}

function truncateTitle(title: string): string {
  return title.length <= MAX_TITLE_LENGTH ? title : `${title.slice(0, MAX_TITLE_LENGTH).replace(/[ ,.:;]+\S*$/, "")}…`;
}

export function createObjectLenses({ sections, source }: Analysis): LensRow[] {
  return sections.flatMap((analysis) =>
    createSectionRows(analysis, source).map(({ line, items }) => ({
      line: toDocumentLine(analysis.section, line),
      items,
    })),
  );
}

/** The lines of the result are one-based and relative to the section. */
function createSectionRows({ section, result }: SectionAnalysis, source: LiveSource | undefined): LensRow[] {
  const getFirstContentLine = (): number =>
    Math.max(
      section.text.split(/\r\n?|\n/).findIndex((line) => !/^(---|\s*#|\s*$)/.test(line)),
      0,
    ) + 1;
  switch (result.type) {
    case "manifest":
      return result.objects.map((object) => ({
        line: object.listed.range.start.line,
        items: createVerdictItems(object, result, source),
      }));
    case "live": {
      const items = [{ title: "Extract a manager's configuration", command: COMMANDS.extract }, VISUALIZE];
      return result.blame.objects
        .filter(({ managers }) => managers.length > 0)
        .map(({ range }) => ({ line: range.start.line, items }));
    }
    case "invalid": {
      // Half-typed text gets no diagnostic, but the lens explains why there is no verdict.
      const { range, reason } = result.error;
      const location = range ? `line ${toDocumentLine(section, range.start.line) + 1}: ` : "";
      return [{ line: getFirstContentLine(), items: [{ title: `Not checked: ${location}${reason}` }] }];
    }
    case "snapshot-header":
      return [
        {
          line: getFirstContentLine(),
          items: [{ title: "Compare manifests with this snapshot", command: CLIENT_COMMANDS.useSnapshot }],
        },
      ];
    case "other":
      return [];
  }
}

function createVerdictItems(
  object: ObjectAnalysis,
  { liveInput }: ManifestResult,
  source: LiveSource | undefined,
): LensItem[] {
  const { listed, report, live, suppressionReason } = object;
  const { verdict, summary, writer, caveats } = report;
  const isSchemaInferred = caveats.some(({ code }) => code === "guessed-schema");
  // Many tools use apiVersion and kind in files that are never sent to a cluster.
  if (isSchemaInferred && !live && verdict !== "unknown" && suppressionReason !== "pending") return [];
  if (suppressionReason === "transformed") return [{ title: "Checked as text only: Kustomize transforms this object" }];
  if (suppressionReason === "no-live-source") return [CHOOSE_SOURCE];
  if (suppressionReason === "pending") return [{ title: `Reading ${source?.label}…` }];
  if (suppressionReason === "variable-name") return [{ title: "Checked as text only: the object has no literal name" }];
  if (suppressionReason === "patch" && !live) return [{ title: "Looks like a patch, and has no live object" }];
  if (verdict === "unknown") return [{ title: `Unknown · ${summary}` }];

  const tooltip = [summary, writer?.description ?? [], writer?.reason ?? [], caveats.map(({ message }) => message)]
    .flat()
    .join("\n");
  const commands = verdict === "refused" || verdict === "error" ? [VISUALIZE] : [PREVIEW, VISUALIZE];
  if (verdict === "create" && !listed.object.namespace && liveInput?.namespace) {
    const title = `Not found in namespace ${liveInput.namespace} of ${source?.label}. Choose a namespace…`;
    return [...commands, { title, command: COMMANDS.chooseNamespace, tooltip }];
  }
  const prefix = suppressionReason ? "Looks like a patch. Applied as it is: " : live ? "" : `Not in ${source?.label}. `;
  const writerLabel = writer && live ? formatWriter(writer) : "";
  const uncertainty = caveats.some(({ code }) => code !== "admission") ? "uncertain" : "";
  // The verdict comes last, so that the commands do not move when it changes.
  return [...commands, { title: [writerLabel, uncertainty, prefix + summary].filter(Boolean).join(" · "), tooltip }];
}

function formatWriter({ manager, assumed, mode, force }: Writer): string {
  return [`as ${manager}`, assumed && "assumed", mode !== "server-side" && mode, force && "forced"]
    .filter(Boolean)
    .join(", ");
}
