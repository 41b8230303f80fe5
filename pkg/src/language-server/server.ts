// The language server: connects a session to the protocol.
import {
  type Connection,
  DidChangeConfigurationNotification,
  DidChangeWatchedFilesNotification,
  type InitializeParams,
  MessageType,
  type ServerCapabilities,
  TextDocumentSyncKind,
  TextDocuments,
} from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { registerCommands } from "./commands.js";
import { getDebounceFactor } from "./debounce.js";
import { createFoldingRanges } from "./features/margin.js";
import { summarizeTargets } from "./features/target-summary.js";
import { toFileName } from "./files.js";
import { Presenter } from "./presenter.js";
import * as protocol from "./protocol.js";
import { DiagnosticPublisher } from "./publisher.js";
import { registerRequests } from "./requests.js";
import { Session, type SessionHost } from "./session.js";
import { parseSettings } from "./settings.js";

const SETTINGS_SECTION = "fieldlens";
const WATCHED_PATTERNS = ["**/*.{yaml,yml,json,tpl,tgz,env,properties}", "**/Kustomization"];

/** The consents that the user gave on the command line. */
export interface ServerOptions {
  clusterAccess?: protocol.ClusterAccess | undefined;
  renderAccess?: protocol.RenderAccess | undefined;
}

/** Serves one editor over `connection`. */
export function startServer(connection: Connection, options: ServerOptions = {}): void {
  connection.onInitialize((params) => {
    const server = new Server(connection, params);
    if (options.clusterAccess) server.session.setClusterAccess(options.clusterAccess);
    if (options.renderAccess) server.session.setRenderAccess(options.renderAccess);
    return { capabilities: server.getCapabilities(), serverInfo: { name: "fieldlens" } };
  });
  connection.listen();
}

class Server {
  readonly session: Session;
  private readonly presenter: Presenter;
  private readonly publisher: DiagnosticPublisher;
  private readonly isRichClient: boolean;
  private directories: string[];
  /** The settings of a client that sends them instead of implementing `workspace/configuration`. */
  private pushedSettings: unknown;
  private isInitialized = false;

  constructor(
    private readonly connection: Connection,
    private readonly params: InitializeParams,
  ) {
    const { richClient = false, fieldlens }: protocol.InitializationOptions = params.initializationOptions ?? {};
    const canShowDocument = params.capabilities.window?.showDocument?.support ?? false;
    this.isRichClient = richClient;
    this.pushedSettings = fieldlens;
    this.directories = toDirectories(params.workspaceFolders ?? (params.rootUri ? [{ uri: params.rootUri }] : []));
    this.presenter = new Presenter(connection, { isRichClient: richClient, canShowDocument });
    this.publisher = new DiagnosticPublisher(connection, () => this.session);
    this.session = new Session(this.createHost(), this.directories);

    connection.onInitialized(() => this.registerCapabilities());
    this.registerNotifications();
    registerRequests(connection, this.session, this.synchronizeDocuments(), richClient);
    registerCommands(connection, this.session, this.presenter);
  }

  getCapabilities(): ServerCapabilities {
    return {
      textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
      hoverProvider: true,
      codeActionProvider: true,
      codeLensProvider: {},
      // VS Code cannot color inlay hints individually, so its client draws the owners itself.
      inlayHintProvider: !this.isRichClient,
      foldingRangeProvider: true,
      executeCommandProvider: { commands: Object.values(protocol.COMMANDS) },
      workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
    };
  }

  private readonly logError = (error: unknown): void =>
    this.connection.console.error((error as Error).stack ?? String(error));

  private createHost(): SessionHost {
    const { connection, presenter, publisher, isRichClient, logError } = this;
    const supported = this.params.capabilities.workspace;
    const refreshLenses = (): void => {
      if (!this.isInitialized || !supported?.codeLens?.refreshSupport) return;
      connection.sendRequest("workspace/codeLens/refresh").catch(logError);
    };
    return {
      readSettings: async (scopeUri) => {
        const item = { scopeUri, section: SETTINGS_SECTION };
        const pulled = supported?.configuration
          ? await connection.workspace.getConfiguration(item).catch(logError)
          : undefined;
        return parseSettings(pulled ?? this.pushedSettings);
      },
      startProgress: (title) => presenter.startProgress(title),
      showWarning: (message) => presenter.showMessage(message, MessageType.Warning),
      onAnalysis: (analysis) => {
        publisher.publishAnalysis(analysis);
        if (!isRichClient) return;
        void connection.sendNotification(protocol.DidAnalyzeDocument, {
          uri: analysis.uri,
          hasManifests:
            analysis.sections.some(({ result }) => result.type === "manifest" || result.type === "invalid") ||
            this.session.targets.listTargets(toFileName(analysis.uri)).length > 0,
          managedFieldsLines: createFoldingRanges(analysis).map(({ startLine }) => startLine),
        });
      },
      onInvalidate: () => {
        refreshLenses();
        if (this.isInitialized && supported?.inlayHint?.refreshSupport && !isRichClient) {
          connection.languages.inlayHint.refresh().catch(logError);
        }
      },
      onTargetsChange: () => {
        publisher.publishTargets();
        refreshLenses();
        if (isRichClient)
          void connection.sendNotification(protocol.DidChangeTargets, {
            targets: summarizeTargets(this.session.targets),
          });
      },
      onSelectionsChange: (selections) => {
        if (isRichClient) void connection.sendNotification(protocol.DidChangeSelections, selections);
      },
      onError: logError,
    };
  }

  private registerCapabilities(): void {
    const { connection, logError } = this;
    const supported = this.params.capabilities.workspace;
    this.isInitialized = true;
    if (supported?.didChangeConfiguration?.dynamicRegistration) {
      connection.client
        .register(DidChangeConfigurationNotification.type, { section: SETTINGS_SECTION })
        .catch(logError);
    }
    if (supported?.didChangeWatchedFiles?.dynamicRegistration) {
      const watchers = WATCHED_PATTERNS.map((globPattern) => ({ globPattern }));
      connection.client.register(DidChangeWatchedFilesNotification.type, { watchers }).catch(logError);
    }
    if (!supported?.workspaceFolders) return;
    connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
      const kept = this.directories.filter((directory) => !toDirectories(removed).includes(directory));
      this.directories = [...kept, ...toDirectories(added)];
      this.session.setDirectories(this.directories);
    });
  }

  private registerNotifications(): void {
    const { connection, session } = this;
    connection.onDidChangeConfiguration(({ settings }) => {
      this.pushedSettings = settings?.[SETTINGS_SECTION] ?? this.pushedSettings;
      session.handleSettingsChange();
    });
    connection.onDidChangeWatchedFiles(({ changes }) => {
      session
        .handleFileChanges(
          changes.map(({ uri }) => uri),
          false,
        )
        .catch(this.logError);
    });
    connection.onNotification(protocol.UseCluster, ({ access }) => session.setClusterAccess(access ?? undefined));
    connection.onNotification(protocol.UseRenderers, ({ access }) => session.setRenderAccess(access ?? undefined));
    connection.onNotification(protocol.RestoreSelections, (selections) => session.updateSelections(selections));
    connection.onNotification(protocol.DidChangeVisibleDocuments, ({ uris }) => session.setVisibleUris(uris));
  }

  private synchronizeDocuments(): TextDocuments<TextDocument> {
    const { session } = this;
    const debounceFactors = new WeakMap<TextDocument, number>();
    const documents = new TextDocuments({
      create: TextDocument.create,
      update(document: TextDocument, changes, version) {
        TextDocument.update(document, changes, version);
        debounceFactors.set(document, getDebounceFactor(document, changes.at(-1)));
        return document;
      },
    });
    documents.onDidChangeContent(({ document }) =>
      session.updateDocument(document, debounceFactors.get(document) ?? 1),
    );
    documents.onDidSave(({ document }) => session.handleFileChanges([document.uri], true).catch(this.logError));
    documents.onDidClose(({ document: { uri } }) => {
      session.closeDocument(uri);
      this.publisher.closeDocument(uri);
    });
    documents.listen(this.connection);
    return documents;
  }
}

function toDirectories(folders: { uri: string }[]): string[] {
  return folders.flatMap(({ uri }) => toFileName(uri) ?? []);
}
