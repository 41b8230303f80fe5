// Renders one target when its sources change, and compares it again when its live objects change.
import { FieldlensError, listObjects, type ObjectRef, type RenderFailure, type RenderTarget } from "fieldlens";
import { RenderError, type RenderedTarget, type RenderOptions, renderTarget } from "../../render/index.js";
import { getCacheKeys, type LiveInput, type LiveSource, toLiveFiles } from "../live/source.js";
import { areItemsIdentical, type CrdCollection, listCustomKinds, loadCrds } from "../schemas.js";
import type { Settings } from "../settings.js";
import { tryOrError } from "../try-engine.js";
import { createTargetReport, type TargetReport } from "./report.js";

export type TargetState =
  | { type: "rendering" }
  | { type: "canceled" }
  | { type: "failed"; failure: RenderFailure }
  | { type: "reading" }
  | { type: "checked"; report: TargetReport; liveInput: LiveInput | undefined };

/** Everything that a check depends on, apart from the source files. */
export interface CheckContext {
  /** With the user's release and namespace filled in. */
  target: RenderTarget;
  settings: Settings;
  renderOptions: RenderOptions;
  source: LiveSource | undefined;
  /** The manifests of the previous revision, from the settings. */
  previous: string | undefined;
  isVisible: boolean;
  getWorkspaceCrds(): CrdCollection;
}

export interface Progress {
  /** Aborts when the user cancels. */
  signal: AbortSignal;
  done(): void;
}

export interface CheckerEvents {
  onChange(): void;
  onError(error: unknown): void;
  startProgress(title: string): Progress;
}

export class TargetChecker {
  state: TargetState = { type: "rendering" };
  private output: { rendered: RenderedTarget; references: ObjectRef[]; customKinds: ObjectRef[] } | undefined;
  private renderKey: string | undefined;
  private reportKeys: unknown[] = [];
  private currentRender = new AbortController();

  constructor(
    public context: CheckContext,
    private readonly events: CheckerEvents,
  ) {}

  /** Renders again if `context` changes the renderer's arguments, and else compares again if it changes the inputs. */
  update(context: CheckContext): void {
    this.context = context;
    const renderKey = JSON.stringify([context.target, context.renderOptions]);
    if (renderKey === this.renderKey) return void this.compare();
    this.renderKey = renderKey;
    this.render();
  }

  /** Cancels any rendering in progress, and starts a new one. */
  render(): void {
    this.cancel();
    this.currentRender = new AbortController();
    this.output = undefined;
    this.setState({ type: "rendering" });
    this.runRenderer(this.currentRender).catch(this.events.onError);
  }

  cancel(): void {
    this.currentRender.abort();
  }

  private async runRenderer(controller: AbortController): Promise<void> {
    const { target, renderOptions } = this.context;
    const progress = this.events.startProgress(`Rendering ${target.name}`);
    const signal = AbortSignal.any([controller.signal, progress.signal]);
    try {
      const rendered = await renderTarget(target, { ...renderOptions, signal });
      signal.throwIfAborted();
      const listed = tryOrError(() => listObjects(rendered.text));
      if (listed instanceof FieldlensError) {
        throw new RenderError({
          message: `the rendered output is invalid: ${listed.reason}`,
          file: rendered.entryFile,
        });
      }
      const references = listed
        .map(({ object }) => object)
        .filter(({ apiVersion, kind, name }) => apiVersion && kind && name);
      this.output = { rendered, references, customKinds: listCustomKinds(references) };
      this.compare();
    } catch (error) {
      if (controller.signal.aborted) return;
      if (signal.aborted) this.setState({ type: "canceled" });
      else if (error instanceof RenderError) this.setState({ type: "failed", failure: error.failure });
      else throw error;
    } finally {
      progress.done();
    }
  }

  private compare(): void {
    if (!this.output) return;
    const { rendered, references, customKinds } = this.output;
    const { target, settings, source, isVisible } = this.context;
    const preset =
      target.declaration?.preset ?? settings.diffOptions.preset ?? (target.renderer === "helm" ? "helm" : undefined);
    // A declaration names its own release.
    const release = target.declaration ? undefined : (target.release ?? settings.diffOptions.release);
    const { manager, prune, serverSide } = settings.diffOptions;
    const wholeRelease = { targetName: target.name, manager, preset, release, prune };
    const request = { references, namespace: target.namespace, isVisible, settings, wholeRelease };
    const liveInput = source?.getLiveInput(request);
    const { schemas } = loadCrds([
      ...(customKinds.length > 0 ? this.context.getWorkspaceCrds().select(customKinds) : []),
      ...(source?.getCrds(customKinds, request) ?? []),
    ]);
    const options = {
      ...settings.diffOptions,
      preset,
      release,
      serverSide: serverSide ?? liveInput?.serverSide,
      previous: this.context.previous ?? liveInput?.previous,
      namespace: liveInput?.namespace ?? target.namespace,
      context: source?.context,
      schemas,
    };
    const keys = [rendered, source, ...Object.values(options), ...getCacheKeys(liveInput)];
    if (areItemsIdentical(this.reportKeys, keys)) return;
    this.reportKeys = keys;
    if (source && !liveInput) return void this.setState({ type: "reading" });
    const report = tryOrError(() => createTargetReport(rendered, toLiveFiles(liveInput), options));
    if (report instanceof FieldlensError)
      this.setState({ type: "failed", failure: { message: report.message, file: rendered.entryFile } });
    else this.setState({ type: "checked", report, liveInput });
  }

  private setState(state: TargetState): void {
    this.state = state;
    this.events.onChange();
  }
}
