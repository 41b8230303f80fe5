// The user's actions on the state.
import type { Fix } from "fieldlens";
import { formatCount } from "../components/labels.js";
import type { Timeline } from "../model/prediction.js";
import { EMPTY_SCENE, type Scene, type Settings } from "../model/scene.js";
import { engine } from "./engine.js";
import type { Example } from "./examples.js";
import { type State, type Step, setState, state } from "./state.js";

const MAX_LISTED_OBJECTS = 3;

export function showError(error: unknown): void {
  setState({ notice: { tone: "danger", message: error instanceof Error ? error.message : String(error) } });
}

function setScene(scene: Scene, change: Partial<State> = {}): void {
  setState({ scene, undoStack: [], isTyping: false, ...change });
}

/** Opens `scene` with an empty history. */
export function loadScene(scene: Scene, change: Partial<State> = {}): void {
  const history = { steps: [{ label: "Start", scene }], stepIndex: 0 };
  const view = { showSecrets: false, showManagedFields: false, notice: undefined };
  const sources = { example: undefined, dump: undefined, timeline: undefined };
  setScene(scene, { ...history, ...view, ...sources, report: undefined, ...change });
}

export function startEmpty(): void {
  loadScene(EMPTY_SCENE, { schemas: [] });
}

/** Opens `timeline` on the first event that completes a repeated overwrite, or else on its last event. */
export function loadTimeline(timeline: Timeline, scene: Scene, change?: Partial<State>): void {
  const contentionIndex = timeline.events.findIndex(({ contentions }) => contentions.length > 0);
  const eventIndex = contentionIndex >= 0 ? contentionIndex : timeline.events.length - 1;
  const live = timeline.events[eventIndex]?.revision ?? "";
  loadScene({ ...scene, live, eventIndex, dumpSelection: undefined }, { timeline, ...change });
}

export function selectEvent(eventIndex: number): void {
  editScene({ eventIndex, live: state.timeline?.events[eventIndex]?.revision ?? "" });
}

export async function loadExample(example: Example): Promise<void> {
  loadScene(example.scene, { example, userSettings: {} });
  if (example.watchStream === undefined) return;
  const timeline = await (await engine).readTimeline(new File([example.watchStream], example.title), {});
  if (state.scene === example.scene) loadTimeline(timeline, example.scene, { example });
}

/** Returns the current scene without what the open example contributed to it. */
export function getUserScene(): Scene {
  const { scene, example, userSettings } = state;
  if (!example) return scene;
  return {
    live: scene.live === example.scene.live || example.watchStream ? "" : scene.live,
    manifest: scene.manifest === example.scene.manifest ? "" : scene.manifest,
    previous: scene.previous === example.scene.previous ? "" : scene.previous,
    settings: { ...userSettings, force: undefined, prune: undefined, takeOwnership: undefined },
  };
}

export function editScene(change: Partial<Scene>, stateChange?: Partial<State>): void {
  setScene({ ...state.scene, ...change }, stateChange);
}

export function changeSettings(change: Settings): void {
  editScene(
    { settings: { ...state.scene.settings, ...change } },
    { userSettings: { ...state.userSettings, ...change } },
  );
}

/** Returns the history, with the current scene saved in the current step. */
function saveCurrentStep(): Step[] {
  return state.steps.map((step, index) => (index === state.stepIndex ? { ...step, scene: state.scene } : step));
}

export function goToStep(stepIndex: number): void {
  const steps = saveCurrentStep();
  const scene = steps[stepIndex]?.scene;
  if (scene) setScene(scene, { steps, stepIndex, showSecrets: false, notice: undefined });
}

/** Adds a step after the first `keptCount` steps, by default after the current one. */
function addStep(step: Step, keptCount = state.stepIndex + 1): void {
  const steps = [...saveCurrentStep().slice(0, keptCount), step];
  setScene(step.scene, { steps, stepIndex: steps.length - 1, notice: undefined });
}

/** Opens another live object, given in `change`. The user's previous one stays in the history. */
export function replaceLiveObject(change: Partial<Scene>): void {
  const userScene = getUserScene();
  // A fix sets `takeOwnership` for one object, and no control shows it.
  const settings = { ...userScene.settings, takeOwnership: undefined };
  const scene = { ...userScene, settings, dumpSelection: undefined, eventIndex: undefined, ...change };
  if (state.example) loadScene(scene);
  else if (state.scene.live.trim() === "") setScene(scene);
  else addStep({ label: "New object", scene }, state.steps.length);
  setState({ showSecrets: false, notice: undefined });
}

/** Moves the manifest pane's text to the live pane. A text there without managedFields becomes the manifest. */
export function moveManifestToLive(): void {
  const { live, manifest } = getUserScene();
  replaceLiveObject({ live: manifest, manifest: state.currentObject?.managers.length ? "" : live });
}

export async function openRow(row: number): Promise<void> {
  const originalText = await (await engine).getRowText(row);
  const { live, dumpSelection } = state.scene;
  if (!dumpSelection) return;
  const editedRows = { ...dumpSelection.editedRows, [dumpSelection.openRow]: live };
  editScene(
    { live: editedRows[row] ?? originalText, dumpSelection: { openRow: row, editedRows } },
    { showSecrets: false },
  );
}

/** The ranges and indexes of a report are valid only for the scene that it was computed from. */
function isReportCurrent(): boolean {
  return state.report?.scene === state.scene && !state.report.isPredictionStale;
}

/** Makes the predicted objects the live ones. */
export async function applyManifest(): Promise<void> {
  const before = state.scene;
  const { scene, label, appliedCount, unappliedObjects } = await (await engine).applyScene(before);
  if (state.scene !== before) return;
  if (unappliedObjects.length === 0) return addStep({ label, scene });
  const totalCount = appliedCount + unappliedObjects.length;
  addStep({ label: `${label}, ${appliedCount} of ${totalCount}`, scene });
  const labels = unappliedObjects.slice(0, MAX_LISTED_OBJECTS).map((object) => `\`${object.label}\``);
  const ellipsis = unappliedObjects.length > MAX_LISTED_OBJECTS ? ", …" : ".";
  const message = `Applied only ${appliedCount} of ${formatCount(totalCount, "object")}. Not applied: ${labels.join(", ")}${ellipsis}`;
  setState({ notice: { tone: "warning", message } });
}

export async function applyFix(fix: Fix, label: string): Promise<void> {
  if (!isReportCurrent()) return;
  const before = state.scene;
  const scene = await (await engine).applyFix(before, fix);
  if (state.scene === before) setScene(scene, { undoStack: [...state.undoStack, { label, scene: before }] });
}

export function undoFix(): void {
  const last = state.undoStack.at(-1);
  if (last) setScene(last.scene, { undoStack: state.undoStack.slice(0, -1) });
}

/** Adds a step in which the commands of `fix` have been run. */
export async function simulateFix(fix: Fix, objectIndex: number, fixIndex: number): Promise<void> {
  if (!isReportCurrent()) return;
  const before = state.scene;
  const scene = await (await engine).simulateFix(before, state.showSecrets, objectIndex, fixIndex);
  if (state.scene === before) addStep({ label: fix.title, scene });
}
