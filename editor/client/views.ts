// Shows the result of a server command: a diff, a text, a message, or the visualizer.
import { commands, Disposable, type ExtensionContext, Uri, ViewColumn, window, workspace } from "vscode";
import { escapeLabel } from "../../pkg/src/language-server/escape-label.js";
import type { View } from "../../pkg/src/language-server/protocol.js";
import { openVisualizer } from "./visualizer.js";

const SCHEME = "fieldlens";

export class ViewPresenter implements Disposable {
  /** Read-only documents, which exist only in memory. */
  private readonly textsById = new Map<string, string>();
  private documentCount = 0;
  private readonly listeners = Disposable.from(
    workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: ({ query }) => this.textsById.get(query),
    }),
    workspace.onDidCloseTextDocument(({ uri }) => uri.scheme === SCHEME && this.textsById.delete(uri.query)),
  );

  constructor(private readonly extension: ExtensionContext) {}

  async show(view: View): Promise<void> {
    if (view.type === "visualizer") return openVisualizer(this.extension.extensionUri, view.title, view.input);
    if (view.type === "message") return void window.showInformationMessage(escapeLabel(view.text));
    if (view.type === "diff") {
      const sides = [
        this.createReadOnlyDocument("live.yaml", view.before),
        this.createReadOnlyDocument("stored.yaml", view.after),
      ];
      return commands.executeCommand("vscode.diff", ...sides, view.title);
    }
    // A configuration is the start of a new manifest, so it can be edited and saved.
    const document = await (view.language === "yaml"
      ? workspace.openTextDocument({ language: "yaml", content: view.text })
      : workspace.openTextDocument(this.createReadOnlyDocument("fix.sh", view.text)));
    await window.showTextDocument(document, ViewColumn.Beside);
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private createReadOnlyDocument(path: string, text: string): Uri {
    const query = String(++this.documentCount);
    this.textsById.set(query, text);
    return Uri.from({ scheme: SCHEME, path, query });
  }
}
