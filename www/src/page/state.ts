// The state of the page. Actions write it, `analysis` derives `report` from it, and views render it.
import type { Blame, Explanation, InputError, ObjectBlame, Range } from "fieldlens";
import type { Dump, Prediction, Timeline, TimelineEvent } from "../model/prediction.js";
import { EMPTY_SCENE, type Pane, type Scene, type SchemaFile, type Settings } from "../model/scene.js";
import type { Example } from "./examples.js";

export interface Step {
  /** The action that produced `scene`. */
  label: string;
  scene: Scene;
}

/** The engine's results for one scene. While a text cannot be parsed, it keeps the last valid ones. */
export interface Report {
  scene: Scene;
  showSecrets: boolean;
  blame: Blame | undefined;
  prediction: Prediction | undefined;
  explanation: Explanation | undefined;
  errors: InputError[];
  secrets: Record<Pane, Range[]>;
  isBlameStale: boolean;
  isPredictionStale: boolean;
  isManifestLiveObject: boolean;
}

export interface Notice {
  message: string;
  tone: "info" | "warning" | "danger";
  /** From 0 to 1, while a file is being read. */
  progress?: number;
  action?: { label: string; run(): void };
}

export interface State {
  scene: Scene;
  /** The history. `scene` is the step at `stepIndex`, with the edits made since. */
  steps: Step[];
  stepIndex: number;
  /** The fixes made since the last manual edit, each with the scene before it. */
  undoStack: Step[];
  schemas: SchemaFile[];
  example?: Example | undefined;
  /** The settings that the user changed while `example` was open. They outlast it. */
  userSettings: Settings;
  dump?: Dump | undefined;
  timeline?: Timeline | undefined;
  report?: Report | undefined;
  /** The object of the live text that the cursor is in. */
  currentObject?: ObjectBlame | undefined;
  /** The last change of `scene` was a key press. */
  isTyping: boolean;
  showSecrets: boolean;
  showManagedFields: boolean;
  notice?: Notice | undefined;
}

export const state: Readonly<State> = {
  scene: EMPTY_SCENE,
  steps: [],
  stepIndex: 0,
  undoStack: [],
  schemas: [],
  userSettings: {},
  isTyping: false,
  showSecrets: false,
  showManagedFields: false,
};

const watchers: (() => void)[] = [];
let isNotificationScheduled = false;

/** Watchers run in a microtask, so an editor may call this during its own update. */
export function setState(change: Partial<State>): void {
  Object.assign(state, change);
  if (isNotificationScheduled) return;
  isNotificationScheduled = true;
  queueMicrotask(() => {
    isNotificationScheduled = false;
    for (const watcher of watchers) watcher();
  });
}

/** Runs `effect` now, and again whenever a value that `getDependencies` returns has changed. */
export function watchState(getDependencies: () => unknown[], effect: () => void): void {
  let dependencies = getDependencies();
  watchers.push(() => {
    const previous = dependencies;
    dependencies = getDependencies();
    if (dependencies.some((value, index) => value !== previous[index])) effect();
  });
  effect();
}

/** Returns the dump that the current scene belongs to. */
export function getActiveDump(): Dump | undefined {
  return state.scene.dumpSelection && state.dump;
}

/** Returns the timeline that the current scene belongs to. */
export function getActiveTimeline(): Timeline | undefined {
  return state.scene.eventIndex === undefined ? undefined : state.timeline;
}

export function getSelectedEvent(): TimelineEvent | undefined {
  return state.timeline?.events[state.scene.eventIndex ?? -1];
}
