// The open documents, and the state that their analyses depend on: settings, consents, workspace and live objects.
import { homedir } from "node:os";
import { dirname } from "node:path";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { type Analysis, DocumentAnalyzer, mayHoldObjects } from "./analysis.js";
import { toFileName } from "./files.js";
import { LiveSourceProvider } from "./live/provider.js";
import type { ClusterAccess, RenderAccess, Selections } from "./protocol.js";
import type { Settings } from "./settings.js";
import type { Progress } from "./targets/checker.js";
import { TargetManager } from "./targets/manager.js";
import { mayBelongToTarget, Workspace } from "./workspace.js";

/** What a session needs from the editor, and the events that it reports. */
export interface SessionHost {
  readSettings(uri: string): Promise<Settings>;
  startProgress(title: string): Progress;
  showWarning(message: string): void;
  /** Receives each analysis that is still current. */
  onAnalysis(analysis: Analysis): void;
  /** Something other than an edit has changed the analyses. */
  onInvalidate(): void;
  onTargetsChange(): void;
  onSelectionsChange(selections: Selections): void;
  onError(error: unknown): void;
}

interface OpenDocument {
  document: TextDocument;
  fileName: string | undefined;
  analyzer: DocumentAnalyzer;
  /** Unset when it is outdated. */
  analysis?: Promise<Analysis> | undefined;
  /** Set once the document is known to hold objects or to be in a chart or overlay. */
  isRelevant: boolean;
  debounceMs: number;
  debounceTimer?: NodeJS.Timeout;
}

export class Session {
  readonly targets: TargetManager;
  readonly liveSources: LiveSourceProvider;
  selections: Selections = { targetIds: [], overridesByTargetId: {}, namespacesByUri: {} };
  renderAccess: RenderAccess | undefined;
  private readonly documents = new Map<string, OpenDocument>();
  private readonly settingsByUri = new Map<string, Promise<Settings>>();
  private workspace: Workspace;
  /** Undefined for a client that does not report them, whose open documents all count as visible. */
  private visibleUris: Set<string> | undefined;
  private refreshTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly host: SessionHost,
    directories: string[],
  ) {
    this.workspace = new Workspace(directories);
    this.liveSources = new LiveSourceProvider({ onChange: () => this.invalidate(), onError: host.showWarning });
    const getEnvironment = () => ({
      workspace: this.workspace,
      liveSources: this.liveSources,
      renderAccess: this.renderAccess,
      selections: this.selections,
      openFiles: [...this.documents].flatMap(([uri, { fileName, isRelevant }]) =>
        fileName && isRelevant ? [{ name: fileName, isVisible: this.isVisible(uri) }] : [],
      ),
      getSettings: (uri: string) => this.getSettings(uri),
    });
    const { onTargetsChange: onChange, onError, startProgress } = host;
    this.targets = new TargetManager(getEnvironment, { onChange, onError, startProgress });
  }

  /** Analyzes `document` after its debounce delay times `debounceFactor`. */
  updateDocument(document: TextDocument, debounceFactor: number): void {
    const { uri } = document;
    const open = this.documents.get(uri) ?? {
      document,
      fileName: toFileName(uri),
      analyzer: new DocumentAnalyzer(),
      isRelevant: false,
      debounceMs: 0,
    };
    this.documents.set(uri, Object.assign(open, { document }));
    this.scheduleAnalysis(open, open.debounceMs * debounceFactor);
  }

  closeDocument(uri: string): void {
    clearTimeout(this.documents.get(uri)?.debounceTimer);
    this.documents.delete(uri);
    this.settingsByUri.delete(uri);
    this.targets.update();
  }

  findDocument(fileName: string): TextDocument | undefined {
    return [...this.documents.values()].find((open) => open.fileName === fileName)?.document;
  }

  /** Returns the analysis of the current text of a document, without waiting for the debounce delay. */
  async getAnalysis(uri: string): Promise<Analysis | undefined> {
    for (let open = this.documents.get(uri); open; open = this.documents.get(uri)) {
      open.analysis ??= this.analyzeDocument(open);
      const started = open.analysis;
      const analysis = await started;
      if (open.analysis === started) return analysis;
    }
    return undefined;
  }

  async handleFileChanges(uris: string[], isSave: boolean): Promise<void> {
    const fileNames = uris.flatMap((uri) => toFileName(uri) ?? []);
    await this.targets.handleFileChanges(fileNames, isSave);
    let isOutdated = false;
    for (const fileName of fileNames) isOutdated = (await this.workspace.updateFile(fileName)) || isOutdated;
    if (isOutdated) this.invalidate();
  }

  handleSettingsChange(): void {
    this.settingsByUri.clear();
    // A snapshot that is no longer configured must not stay in memory.
    if (!this.liveSources.access) this.liveSources.reset(undefined);
    this.invalidate();
  }

  setDirectories(directories: string[]): void {
    this.workspace = new Workspace(directories);
    this.invalidate();
  }

  setClusterAccess(access: ClusterAccess | undefined): void {
    this.liveSources.reset(access);
    this.invalidate();
  }

  setRenderAccess(access: RenderAccess | undefined): void {
    this.renderAccess = access;
    this.targets.restart();
    this.invalidate();
  }

  setVisibleUris(uris: string[]): void {
    this.visibleUris = new Set(uris);
    if (this.liveSources.access) this.invalidate();
  }

  updateSelections(changes: Partial<Selections>): void {
    this.selections = { ...this.selections, ...changes };
    this.host.onSelectionsChange(this.selections);
    this.invalidate();
  }

  /** Discards everything that was read from files or from the cluster, or rendered. */
  refresh(): void {
    this.workspace = new Workspace(this.workspace.directories);
    this.liveSources.reset(this.liveSources.access);
    this.targets.restart();
    this.invalidate();
  }

  private invalidate(): void {
    for (const open of this.documents.values()) this.scheduleAnalysis(open, 0);
    this.targets.update();
    this.host.onInvalidate();
  }

  private scheduleAnalysis(open: OpenDocument, delayMs: number): void {
    open.analysis = undefined;
    clearTimeout(open.debounceTimer);
    const publish = (analysis: Analysis | undefined): void => analysis && this.host.onAnalysis(analysis);
    open.debounceTimer = setTimeout(
      () => this.getAnalysis(open.document.uri).then(publish).catch(this.host.onError),
      delayMs,
    );
  }

  /** The analyses after the invalidation read the outdated live objects of visible documents again. */
  private scheduleRefresh(intervalMs: number): void {
    this.refreshTimer ??= setTimeout(() => {
      this.refreshTimer = undefined;
      this.invalidate();
    }, intervalMs).unref();
  }

  private async analyzeDocument(open: OpenDocument): Promise<Analysis> {
    const { document, fileName, analyzer } = open;
    const { uri } = document;
    const settings = await this.getSettings(uri);
    open.debounceMs = settings.debounceMs;
    const hasObjects = mayHoldObjects(document.getText());
    if (!open.isRelevant && (hasObjects || settings.targets.length > 0 || (fileName && mayBelongToTarget(fileName)))) {
      open.isRelevant = true;
      this.targets.update();
    }
    const isVisible = this.isVisible(uri);
    if (open.isRelevant && isVisible && this.liveSources.access && settings.refreshIntervalMs > 0) {
      this.scheduleRefresh(settings.refreshIntervalMs);
    }
    if (!hasObjects) return { uri, version: document.version, settings, source: undefined, sections: [] };

    const { workspace } = this;
    const directory =
      workspace.findDirectory(fileName) ?? workspace.directories[0] ?? (fileName ? dirname(fileName) : homedir());
    const [source, previous] = await Promise.all([
      this.liveSources.getSource(settings, directory),
      this.liveSources.readPreviousRevision(settings, directory),
      workspace.load(fileName),
    ]);
    const sections = analyzer.analyze(document, {
      uri,
      settings,
      part: workspace.getPart(fileName),
      namespace: this.selections.namespacesByUri[uri],
      source,
      previous,
      isVisible,
      getWorkspaceCrds: () => workspace.getCrds(),
    });
    return { uri, version: document.version, settings, source, sections };
  }

  private getSettings(uri: string): Promise<Settings> {
    const settings = this.settingsByUri.get(uri) ?? this.host.readSettings(uri);
    this.settingsByUri.set(uri, settings);
    return settings;
  }

  private isVisible(uri: string): boolean {
    return this.visibleUris?.has(uri) ?? true;
  }
}
