// The VS Code client: starts the server, and draws what the protocol cannot express.
import { homedir } from "node:os";
import { type ExtensionContext, window } from "vscode";
import { LanguageClient, State, TransportKind } from "vscode-languageclient/node";
import * as protocol from "../../pkg/src/language-server/protocol.js";
import { addIndentationRanges } from "./folding.js";
import { LiveSourceController } from "./live-source.js";
import { OwnerMargin } from "./margin.js";
import { pickChoice } from "./pick.js";
import { RenderingController } from "./rendering.js";
import { TargetTree } from "./target-tree.js";
import { ViewPresenter } from "./views.js";

/** Excludes `git` and other revisions of a file, whose diagnostics would duplicate those of the file itself. */
const SCHEMES = ["file", "untitled"];
const LANGUAGES = ["yaml", "json", "jsonc", "helm"];

let activeClient: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const client = createClient(context);
  activeClient = client;
  const views = new ViewPresenter(context);
  const margin = new OwnerMargin(client);
  const liveSource = new LiveSourceController(context, client);
  const targetTree = new TargetTree();
  const sendVisibleDocuments = (): void => {
    const uris = window.visibleTextEditors.map(({ document }) => client.code2ProtocolConverter.asUri(document.uri));
    if (client.isRunning()) void client.sendNotification(protocol.DidChangeVisibleDocuments, { uris });
  };
  context.subscriptions.push(
    views,
    margin,
    liveSource,
    targetTree,
    new RenderingController(context, client),
    window.onDidChangeVisibleTextEditors(sendVisibleDocuments),
    client.onDidChangeState(({ newState }) => newState === State.Running && sendVisibleDocuments()),
    client.onRequest(protocol.ShowView, (view) => views.show(view)),
    client.onRequest(protocol.PickChoice, pickChoice),
    client.onNotification(protocol.DidChangeTargets, ({ targets }) => targetTree.setTargets(targets)),
    client.onNotification(protocol.DidAnalyzeDocument, (status) => {
      margin.handleAnalysis(status);
      liveSource.handleAnalysis(status);
    }),
  );
  await client.start();
}

export async function deactivate(): Promise<void> {
  await activeClient?.stop();
}

function createClient(context: ExtensionContext): LanguageClient {
  const initializationOptions: protocol.InitializationOptions = { richClient: true };
  const client: LanguageClient = new LanguageClient(
    "fieldlens",
    // Windows looks for a program in the working directory first, so that must not be the workspace.
    { module: context.asAbsolutePath("dist/server.js"), transport: TransportKind.ipc, options: { cwd: homedir() } },
    {
      documentSelector: SCHEMES.flatMap((scheme) => LANGUAGES.map((language) => ({ scheme, language }))),
      initializationOptions,
      middleware: {
        provideFoldingRanges: async (document, context, token, next) =>
          addIndentationRanges(document, await next(document, context, token)),
        // A code lens or tree item passes its own argument. From the palette or a menu, the cursor position is used.
        executeCommand: (command, args, next) =>
          next(command, isPlainObject(args[0]) ? args : [getCursorPosition(client)]),
      },
    },
  );
  return client;
}

const isPlainObject = (value: unknown): boolean => value instanceof Object && !("scheme" in value);

function getCursorPosition({ code2ProtocolConverter }: LanguageClient): protocol.CommandArgument {
  const editor = window.activeTextEditor;
  return editor ? { uri: code2ProtocolConverter.asUri(editor.document.uri), line: editor.selection.active.line } : {};
}
