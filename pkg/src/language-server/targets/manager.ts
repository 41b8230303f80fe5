// Decides which targets are checked: for each open file, the one that the user chose, or its only one.
import { stat } from "node:fs/promises";
import { isInput } from "../../render/index.js";
import { toUri } from "../files.js";
import type { LiveSourceProvider } from "../live/provider.js";
import type { RenderAccess, Selections } from "../protocol.js";
import type { Settings } from "../settings.js";
import type { Workspace } from "../workspace.js";
import { listWorkspaceTargets, type WorkspaceTarget } from "./catalog.js";
import { type CheckContext, type CheckerEvents, TargetChecker } from "./checker.js";

/** The state of the session that targets depend on. */
export interface TargetEnvironment {
  workspace: Workspace;
  liveSources: LiveSourceProvider;
  renderAccess: RenderAccess | undefined;
  selections: Selections;
  /** The open files that may belong to a target. */
  openFiles: { name: string; isVisible: boolean }[];
  getSettings(uri: string): Promise<Settings>;
}

export class TargetManager {
  readonly checkersById = new Map<string, TargetChecker>();
  private targets: WorkspaceTarget[] = [];
  private selectedIds: string[] = [];
  private readonly fileVersions = new Map<string, string>();
  /** Updates run in sequence, so that an older one cannot overwrite a newer one. */
  private lastUpdate = Promise.resolve();

  constructor(
    private readonly getEnvironment: () => TargetEnvironment,
    private readonly events: CheckerEvents,
  ) {}

  get ready(): Promise<void> {
    return this.lastUpdate;
  }

  listTargets(fileName: string | undefined): WorkspaceTarget[] {
    return this.targets.filter(({ inputs }) => fileName !== undefined && isInput(inputs, fileName));
  }

  /** Returns the most recently chosen target of `fileName`, else its first configured one, else its only one. */
  findActiveTarget(fileName: string | undefined): WorkspaceTarget | undefined {
    const candidates = this.listTargets(fileName);
    const [selected] = this.selectedIds.flatMap((id) => candidates.filter((candidate) => candidate.id === id));
    return (
      selected ?? candidates.find((it) => it.isConfigured) ?? (candidates.length === 1 ? candidates[0] : undefined)
    );
  }

  /** Starts, updates and stops checks to match the environment. */
  update(): void {
    this.lastUpdate = this.lastUpdate.then(() => this.synchronize()).catch(this.events.onError);
  }

  /** Discards every result, and renders again. */
  restart(): void {
    for (const checker of this.checkersById.values()) checker.cancel();
    this.checkersById.clear();
    this.update();
  }

  /** Renders the targets that read one of `fileNames`. A file watcher's event for an already handled save is ignored. */
  async handleFileChanges(fileNames: string[], isSave: boolean): Promise<void> {
    const getCheckers = (name: string): TargetChecker[] =>
      this.listTargets(name).flatMap(({ id }) => this.checkersById.get(id) ?? []);
    const outdated = new Set<TargetChecker>();
    for (const name of fileNames.filter((it) => getCheckers(it).length > 0)) {
      const status = await stat(name).catch(() => undefined);
      const version = `${status?.mtimeMs} ${status?.size}`;
      if (isSave || this.fileVersions.get(name) !== version)
        for (const checker of getCheckers(name)) outdated.add(checker);
      this.fileVersions.set(name, version);
    }
    for (const checker of outdated) checker.render();
  }

  private async synchronize(): Promise<void> {
    const environment = this.getEnvironment();
    const { workspace, openFiles, selections, renderAccess } = environment;
    if (openFiles.length === 0 && this.targets.length === 0) return;
    for (const { name } of openFiles) await workspace.load(name);
    const listTargets = async (directory: string): Promise<WorkspaceTarget[]> =>
      listWorkspaceTargets(workspace, directory, await environment.getSettings(toUri(directory)));
    this.targets = (await Promise.all(workspace.directories.map(listTargets))).flat();
    this.selectedIds = selections.targetIds;

    const active = new Set(renderAccess ? openFiles.flatMap(({ name }) => this.findActiveTarget(name) ?? []) : []);
    const activeIds = new Set([...active].map(({ id }) => id));
    for (const [id, checker] of this.checkersById) {
      if (activeIds.has(id)) continue;
      checker.cancel();
      this.checkersById.delete(id);
    }
    for (const target of active) {
      const context = await createCheckContext(target, environment);
      // The consent may have been withdrawn meanwhile, in which case another update follows.
      if (this.getEnvironment().renderAccess !== renderAccess) return;
      const checker = this.checkersById.get(target.id) ?? new TargetChecker(context, this.events);
      this.checkersById.set(target.id, checker);
      checker.update(context);
    }
    this.events.onChange();
  }
}

async function createCheckContext(
  workspaceTarget: WorkspaceTarget,
  environment: TargetEnvironment,
): Promise<CheckContext> {
  const { id, target, inputs, directory, settings, isConfigured } = workspaceTarget;
  const { workspace, liveSources, renderAccess, selections, openFiles } = environment;
  const overrides = selections.overridesByTargetId[id] ?? {};
  const source = await liveSources.getSource(settings, directory, overrides.context);
  // The release of a discovered chart is only its name, so the setting takes precedence over it.
  const isReleaseExplicit = isConfigured || target.declaration !== undefined || target.renderer !== "helm";
  const defaultRelease = isReleaseExplicit ? target.release : (settings.diffOptions.release ?? target.release);
  return {
    target: {
      ...target,
      release: overrides.release ?? defaultRelease,
      namespace: overrides.namespace ?? target.namespace ?? settings.diffOptions.namespace,
    },
    settings,
    renderOptions: {
      ...renderAccess,
      cluster: source?.context ? { context: source.context } : undefined,
      kubernetesVersion: settings.diffOptions.kubernetesVersion,
      isUpgrade: source !== undefined,
      disablePlugins: true,
      timeoutMs: settings.renderTimeoutMs,
    },
    source,
    previous: await liveSources.readPreviousRevision(settings, directory),
    isVisible: openFiles.some(({ name, isVisible }) => isVisible && isInput(inputs, name)),
    getWorkspaceCrds: () => workspace.getCrds(),
  };
}
