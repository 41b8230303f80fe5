// The user's consent to run Helm and Kustomize, and the stored choices of targets and namespaces.
import { commands, Disposable, type ExtensionContext, window, workspace } from "vscode";
import { type LanguageClient, State } from "vscode-languageclient/node";
import * as protocol from "../../pkg/src/language-server/protocol.js";
import { getProgramSetting } from "./programs.js";

/** Keys in VS Code's own storage for the workspace, which no file of the workspace can write. */
const CONSENT_KEY = "rendering";
const SELECTIONS_KEY = "selections";
const PROGRAMS = ["kubectl", "helm", "kustomize"] as const;

export class RenderingController implements Disposable {
  private readonly listeners: Disposable;

  constructor(
    private readonly extension: ExtensionContext,
    private readonly client: LanguageClient,
  ) {
    this.listeners = Disposable.from(
      commands.registerCommand(protocol.CLIENT_COMMANDS.enableRendering, () => this.requestConsent()),
      commands.registerCommand("fieldlens.disableRendering", () => this.setConsent(false)),
      client.onDidChangeState(({ newState }) => newState === State.Running && this.restoreState()),
      client.onNotification(
        protocol.DidChangeSelections,
        (selections) => void extension.workspaceState.update(SELECTIONS_KEY, selections),
      ),
      workspace.onDidGrantWorkspaceTrust(() => this.sendAccess()),
      workspace.onDidChangeConfiguration((change) => {
        if (PROGRAMS.some((name) => change.affectsConfiguration(`fieldlens.${name}`))) this.sendAccess();
      }),
    );
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private restoreState(): void {
    const selections = this.extension.workspaceState.get<protocol.Selections>(SELECTIONS_KEY);
    if (selections) void this.client.sendNotification(protocol.RestoreSelections, selections);
    this.sendAccess();
  }

  private sendAccess(): void {
    const isEnabled = workspace.isTrusted && this.extension.workspaceState.get(CONSENT_KEY, false);
    const access = isEnabled ? Object.fromEntries(PROGRAMS.map((name) => [name, getProgramSetting(name)])) : null;
    void this.client.sendNotification(protocol.UseRenderers, { access });
  }

  private async setConsent(isEnabled: boolean): Promise<void> {
    await this.extension.workspaceState.update(CONSENT_KEY, isEnabled);
    this.sendAccess();
  }

  private async requestConsent(): Promise<void> {
    if (!workspace.isTrusted) {
      void window.showWarningMessage("fieldlens runs Helm and Kustomize only in a trusted workspace.");
      return;
    }
    const detail =
      "fieldlens runs your helm and kubectl when you open or save a file of a chart or overlay. They may download remote charts and bases. Nothing is written to a cluster.";
    const choice = await window.showInformationMessage(
      "Render the charts and overlays of this workspace?",
      { modal: true, detail },
      "Turn On Rendering",
    );
    if (choice) await this.setConsent(true);
  }
}
