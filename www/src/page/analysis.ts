// Derives `state.report` from the scene. The worker handles one request at a time, and the newest scene goes next.
import type { LiveAnalysis } from "../model/live-analysis.js";
import type { ManifestAnalysis } from "../model/prediction.js";
import type { SchemaFile } from "../model/scene.js";
import { showError } from "./actions.js";
import { engine } from "./engine.js";
import { type Report, type State, setState, state, watchState } from "./state.js";

/** Most syntax errors disappear with the next key press, and would only shift the layout. */
const ERROR_DEBOUNCE_MS = 400;

let errorTimer: ReturnType<typeof setTimeout> | undefined;
let isRunning = false;
let isPending = false;
let workerSchemas: SchemaFile[] = [];
let liveCache: { dependencies: unknown[]; analysis: Promise<LiveAnalysis> } | undefined;

async function analyzeLive({ scene, schemas, dump }: State): Promise<LiveAnalysis> {
  const dependencies = [scene.live, scene.settings.kubernetesVersion, scene.dumpSelection && dump, schemas];
  if (!liveCache || dependencies.some((value, index) => value !== liveCache?.dependencies[index]))
    liveCache = { dependencies, analysis: engine.then((api) => api.analyzeLive(scene)) };
  return liveCache.analysis;
}

function createReport(
  { scene, showSecrets, report: last }: State,
  live: LiveAnalysis,
  manifest: ManifestAnalysis,
): Report {
  const isBlameStale = !live.blame && live.errors.length > 0;
  const isPredictionStale = !manifest.prediction && manifest.errors.length > 0;
  // A stale prediction must not keep showing Secret values that have been hidden since.
  const lastPrediction = last?.showSecrets && !showSecrets ? undefined : last?.prediction;
  return {
    scene,
    showSecrets,
    blame: isBlameStale ? last?.blame : live.blame,
    prediction: isPredictionStale ? lastPrediction : manifest.prediction,
    explanation: manifest.explanation,
    errors: [...live.errors, ...manifest.errors.filter(({ input }) => input !== "live" || live.errors.length === 0)],
    secrets: { live: live.secrets, ...manifest.secrets },
    isBlameStale,
    isPredictionStale,
    isManifestLiveObject: manifest.isLiveObject,
  };
}

async function analyzeScene(): Promise<void> {
  clearTimeout(errorTimer);
  const api = await engine;
  const input = { ...state };
  if (input.schemas !== workerSchemas) await api.setSchemaFiles(input.schemas);
  workerSchemas = input.schemas;

  const analyses = await Promise.all([analyzeLive(input), api.analyzeManifest(input.scene, input.showSecrets)]);
  const report = createReport(input, ...analyses);
  const publishReport = (): void => {
    // If `steps` changed, another example or step is open, and its own analysis is pending.
    if (state.steps === input.steps) setState({ report });
  };
  const hasNewError = input.report?.errors.length === 0 && report.errors.length > 0;
  if (hasNewError && input.isTyping) errorTimer = setTimeout(publishReport, ERROR_DEBOUNCE_MS);
  else publishReport();
}

async function requestAnalysis(): Promise<void> {
  isPending = true;
  if (isRunning) return;
  isRunning = true;
  while (isPending) {
    isPending = false;
    await analyzeScene().catch(showError);
  }
  isRunning = false;
}

export function startAnalysis(): void {
  watchState(() => [state.scene, state.steps, state.schemas, state.dump, state.showSecrets], requestAnalysis);
}
