// Shows views and prompts: through the VS Code client, or with what the protocol offers every editor.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createTwoFilesPatch } from "diff";
import { type Connection, MessageType, ShowMessageNotification } from "vscode-languageserver";
import { escapeLabel } from "./escape-label.js";
import { toUri } from "./files.js";
import { PickChoice, type PickRequest, ShowView, type View } from "./protocol.js";
import type { Progress } from "./targets/checker.js";

export interface PresenterCapabilities {
  isRichClient: boolean;
  canShowDocument: boolean;
}

export class Presenter {
  private temporaryDirectory: string | undefined;
  private fileCount = 0;

  constructor(
    private readonly connection: Connection,
    private readonly capabilities: PresenterCapabilities,
  ) {}

  showMessage(message: string, type: MessageType): void {
    void this.connection.sendNotification(ShowMessageNotification.type, {
      type,
      message: escapeLabel(`fieldlens: ${message}`),
    });
  }

  /** Returns the user's choice, or undefined if the prompt was dismissed. */
  async pickChoice(request: PickRequest): Promise<string | undefined> {
    if (this.capabilities.isRichClient) return (await this.connection.sendRequest(PickChoice, request)) ?? undefined;
    const actions = request.choices.map((title) => ({ title }));
    return (await this.connection.window.showInformationMessage(request.prompt, ...actions))?.title;
  }

  async showView(view: View): Promise<void> {
    if (view.type === "message") return this.showMessage(view.text, MessageType.Info);
    if (this.capabilities.isRichClient) return this.connection.sendRequest(ShowView, view);
    if (view.type === "visualizer" || !this.capabilities.canShowDocument) return;
    const [extension, text] =
      view.type === "diff"
        ? ["diff", `${view.title}\n${createTwoFilesPatch("live", "stored", view.before, view.after)}`]
        : [view.language === "yaml" ? "yaml" : "sh", view.text];
    const path = join(this.getTemporaryDirectory(), `fieldlens-${++this.fileCount}.${extension}`);
    writeFileSync(path, text);
    await this.connection.window.showDocument({ uri: toUri(path), takeFocus: true });
  }

  /** Returns at once, so that the work does not wait for the client to create the progress indicator. */
  startProgress(title: string): Progress {
    const controller = new AbortController();
    const reporter = this.connection.window.createWorkDoneProgress().then((created) => {
      created.begin("fieldlens", undefined, escapeLabel(title), true);
      created.token.onCancellationRequested(() => controller.abort());
      return created;
    });
    return { signal: controller.signal, done: () => void reporter.then((created) => created.done()).catch(() => {}) };
  }

  /** Only the user can read the directory, and it is deleted when the server exits. */
  private getTemporaryDirectory(): string {
    if (this.temporaryDirectory) return this.temporaryDirectory;
    const directory = mkdtempSync(join(tmpdir(), "fieldlens-"));
    process.once("exit", () => rmSync(directory, { recursive: true, force: true }));
    process.once("SIGTERM", () => process.exit(1));
    this.temporaryDirectory = directory;
    return directory;
  }
}
