// Draws the owners beside the lines of a live object, and folds its managedFields.
import { commands, type DecorationOptions, Disposable, type TextEditor, ThemeColor, window, workspace } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { type DocumentStatus, GetMargin, type MarginLine } from "../../pkg/src/language-server/protocol.js";

/** Lines drawn beyond those in view, so that scrolling does not show an empty margin. */
const OVERSCAN_LINES = 200;
const MAX_LABELS = 6;

export class OwnerMargin implements Disposable {
  /** One for each label index, which keeps co-owners in order. */
  private readonly decorationTypes = Array.from({ length: MAX_LABELS }, (_, index) =>
    window.createTextEditorDecorationType({ after: { margin: `0 0 0 ${index === 0 ? 3 : 1}ch`, fontStyle: "italic" } }),
  );
  /** The first line of each managedFields, by document. */
  private readonly foldLinesByUri = new Map<string, number[]>();
  private readonly foldedUris = new Set<string>();
  private readonly listeners = Disposable.from(
    window.onDidChangeVisibleTextEditors(() => this.drawVisibleEditors()),
    window.onDidChangeTextEditorVisibleRanges(({ textEditor }) => this.drawOwners(textEditor)),
    window.onDidChangeActiveTextEditor(() => this.foldManagedFields()),
    workspace.onDidChangeConfiguration(
      (change) => change.affectsConfiguration("fieldlens") && this.drawVisibleEditors(),
    ),
    workspace.onDidCloseTextDocument(({ uri }) => {
      this.foldLinesByUri.delete(uri.toString());
      this.foldedUris.delete(uri.toString());
    }),
  );

  constructor(private readonly client: LanguageClient) {}

  handleAnalysis({ uri, managedFieldsLines }: DocumentStatus): void {
    this.foldLinesByUri.set(uri, managedFieldsLines);
    for (const editor of window.visibleTextEditors)
      if (editor.document.uri.toString() === uri) void this.drawOwners(editor);
    this.foldManagedFields();
  }

  dispose(): void {
    Disposable.from(this.listeners, ...this.decorationTypes).dispose();
  }

  private drawVisibleEditors(): void {
    for (const editor of window.visibleTextEditors) void this.drawOwners(editor);
  }

  private async drawOwners(editor: TextEditor): Promise<void> {
    const { document, visibleRanges } = editor;
    const { version } = document;
    const uri = document.uri.toString();
    if (!this.foldLinesByUri.has(uri)) return;
    const isEnabled = workspace.getConfiguration("fieldlens", document).get("showOwners", true);
    const range = {
      start: { line: Math.max((visibleRanges[0]?.start.line ?? 0) - OVERSCAN_LINES, 0), character: 0 },
      end: { line: (visibleRanges.at(-1)?.end.line ?? 0) + OVERSCAN_LINES, character: 0 },
    };
    const lines = isEnabled ? await this.client.sendRequest(GetMargin, { uri, range }).catch(() => []) : [];
    if (document.version !== version) return;
    for (const [index, decorationType] of this.decorationTypes.entries()) {
      const decorations = lines.flatMap(({ line, labels }): DecorationOptions[] => {
        const label = getLabel(labels, index);
        if (!label) return [];
        const { range } = document.lineAt(line);
        const color = new ThemeColor(
          label.color === undefined ? "fieldlens.noOwner" : `fieldlens.owner${label.color + 1}`,
        );
        return [{ range: range.with(range.end), renderOptions: { after: { contentText: label.text, color } } }];
      });
      editor.setDecorations(decorationType, decorations);
    }
  }

  /** Only the active editor can be folded, and what the user then unfolds stays unfolded. */
  private foldManagedFields(): void {
    const document = window.activeTextEditor?.document;
    const uri = document?.uri.toString() ?? "";
    const selectionLines = this.foldLinesByUri.get(uri);
    if (!selectionLines?.length || this.foldedUris.has(uri)) return;
    this.foldedUris.add(uri);
    if (!workspace.getConfiguration("fieldlens", document).get("foldManagedFields", true)) return;
    void commands.executeCommand("editor.fold", { selectionLines, levels: 1, direction: "down" });
  }
}

function getLabel(labels: MarginLine["labels"], index: number): MarginLine["labels"][number] | undefined {
  if (index === MAX_LABELS - 1 && labels.length > MAX_LABELS) return { text: `+ ${labels.length - index} more` };
  const label = labels[index];
  return label && index > 0 ? { ...label, text: `+ ${label.text}` } : label;
}
