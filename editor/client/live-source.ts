// The status bar item that says where live objects come from, and the user's consent to read a cluster.
import { ConfigurationTarget, commands, Disposable, type ExtensionContext, Uri, window, workspace } from "vscode";
import { type LanguageClient, State } from "vscode-languageclient/node";
import { escapeLabel } from "../../pkg/src/language-server/escape-label.js";
import {
  CLIENT_COMMANDS,
  COMMANDS,
  type DocumentStatus,
  ListContexts,
  UseCluster,
} from "../../pkg/src/language-server/protocol.js";
import { getProgramSetting } from "./programs.js";

const CONNECT = "fieldlens.connect";
const DISCONNECT = "fieldlens.disconnect";
/** In the editor's own storage for this workspace, which no file of the workspace can write. */
const CONSENT_KEY = "context";

export class LiveSourceController implements Disposable {
  private readonly item = window.createStatusBarItem("fieldlens.source");
  private readonly manifestUris = new Set<string>();
  private readonly listeners: Disposable;

  constructor(
    private readonly extension: ExtensionContext,
    private readonly client: LanguageClient,
  ) {
    this.item.name = "fieldlens";
    this.item.command = CLIENT_COMMANDS.chooseSource;
    this.listeners = Disposable.from(
      commands.registerCommand(CLIENT_COMMANDS.chooseSource, () => this.chooseSource()),
      commands.registerCommand(CLIENT_COMMANDS.useSnapshot, ({ uri }) => this.useSnapshot(Uri.parse(uri))),
      commands.registerCommand(CONNECT, () => this.chooseContext()),
      commands.registerCommand(DISCONNECT, () => this.setContext(undefined)),
      client.onDidChangeState(({ newState }) => newState === State.Running && this.sendAccess()),
      window.onDidChangeActiveTextEditor(() => this.updateStatusBar()),
      workspace.onDidGrantWorkspaceTrust(() => this.sendAccess()),
      workspace.onDidCloseTextDocument(({ uri }) => this.manifestUris.delete(uri.toString())),
      workspace.onDidChangeConfiguration((change) => {
        if (change.affectsConfiguration("fieldlens.kubectl")) this.sendAccess();
        else if (change.affectsConfiguration("fieldlens")) this.updateStatusBar();
      }),
    );
  }

  handleAnalysis({ uri, hasManifests }: DocumentStatus): void {
    if (hasManifests) this.manifestUris.add(uri);
    else this.manifestUris.delete(uri);
    this.updateStatusBar();
  }

  dispose(): void {
    Disposable.from(this.listeners, this.item).dispose();
  }

  private get context(): string | undefined {
    return workspace.isTrusted ? this.extension.workspaceState.get<string>(CONSENT_KEY) : undefined;
  }

  private sendAccess(): void {
    const { context } = this;
    void this.client.sendNotification(UseCluster, {
      access: context ? { context, kubectl: getProgramSetting("kubectl") } : null,
    });
    this.updateStatusBar();
  }

  private async setContext(context: string | undefined): Promise<void> {
    await this.extension.workspaceState.update(CONSENT_KEY, context);
    this.sendAccess();
  }

  private updateStatusBar(): void {
    const { context, item } = this;
    const document = window.activeTextEditor?.document;
    const snapshot = workspace.getConfiguration("fieldlens", document).get<string>("snapshot");
    [item.text, item.tooltip] = context
      ? [
          `$(server-environment) ${escapeLabel(context)}`,
          "fieldlens reads live objects from this context, and never writes.",
        ]
      : snapshot
        ? [`$(file) ${escapeLabel(String(snapshot))}`, "fieldlens reads live objects from this snapshot."]
        : ["$(circle-slash) No live objects", "fieldlens checks manifests alone until it has a snapshot or a cluster."];
    item.text = item.text.replace(" ", " fieldlens: ");
    // A cluster that may be read is always shown.
    if (context || this.manifestUris.has(document?.uri.toString() ?? "")) item.show();
    else item.hide();
  }

  private async chooseSource(): Promise<void> {
    const choices = [
      { label: "$(server-environment) Read from a cluster…", run: () => this.chooseContext() },
      { label: "$(file) Read from a snapshot file…", run: () => this.chooseSnapshot(false) },
      { label: "$(folder) Read from a snapshot directory…", run: () => this.chooseSnapshot(true) },
      { label: "$(refresh) Refresh live objects", run: () => commands.executeCommand(COMMANDS.refresh) },
      ...(this.context
        ? [{ label: "$(debug-disconnect) Stop reading the cluster", run: () => this.setContext(undefined) }]
        : []),
    ];
    await (await window.showQuickPick(choices, { placeHolder: "Where do live objects come from?" }))?.run();
  }

  private async chooseContext(): Promise<void> {
    if (!workspace.isTrusted) {
      void window.showWarningMessage("fieldlens reads a cluster only in a trusted workspace.");
      return;
    }
    try {
      const names = await this.client.sendRequest(ListContexts, { kubectl: getProgramSetting("kubectl") });
      if (names.length === 0) throw new Error("Your kubeconfig has no contexts.");
      const items = names.map((name) => ({ label: escapeLabel(name), name }));
      const placeHolder = "Which context may fieldlens read for this workspace? It never writes.";
      const picked = await window.showQuickPick(items, { placeHolder });
      if (picked) await this.setContext(picked.name);
    } catch (error) {
      void window.showWarningMessage(escapeLabel(`fieldlens: ${(error as Error).message}`));
    }
  }

  private async chooseSnapshot(isDirectory: boolean): Promise<void> {
    const options = { openLabel: "Use as snapshot", canSelectFiles: !isDirectory, canSelectFolders: isDirectory };
    const [picked] = (await window.showOpenDialog(options)) ?? [];
    if (picked) await this.useSnapshot(picked);
  }

  private async useSnapshot(picked: Uri): Promise<void> {
    const folders = workspace.workspaceFolders ?? [];
    const path = folders.length === 1 ? workspace.asRelativePath(Uri.file(picked.fsPath), false) : picked.fsPath;
    const target = folders.length > 0 ? ConfigurationTarget.Workspace : ConfigurationTarget.Global;
    await workspace.getConfiguration("fieldlens").update("snapshot", path, target);
    await this.setContext(undefined);
  }
}
