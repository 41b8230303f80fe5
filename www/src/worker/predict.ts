// Predicts the write of a scene.
import {
  classify,
  type Diff,
  type DiffOptions,
  type Documents,
  diff,
  type Explanation,
  explainError,
  findSecrets,
  type ObjectDiff,
  outlineDiff,
} from "fieldlens";
import { toInputError } from "../model/errors.js";
import type { ForcedObject, ManifestAnalysis, PredictedObject } from "../model/prediction.js";
import type { Scene } from "../model/scene.js";
import { selectLiveFiles } from "./dump.js";
import { getSchemaOptions } from "./schemas.js";
import { computeDiffLines } from "./text.js";

function getLiveInput(scene: Scene): Documents | null {
  if (scene.dumpSelection) return selectLiveFiles(scene, scene.dumpSelection);
  return scene.live.trim() === "" ? null : scene.live;
}

export function diffScene(scene: Scene, options: DiffOptions): Diff {
  const { manifest, previous, settings } = scene;
  const previousInput = previous.trim() === "" ? undefined : previous;
  return diff(getLiveInput(scene), manifest, {
    ...settings,
    ...getSchemaOptions(scene),
    previous: previousInput,
    ...options,
  });
}

export function getRow({ liveFile }: Pick<ObjectDiff, "liveFile">): number | undefined {
  return liveFile === undefined ? undefined : Number(liveFile);
}

function toPredictedObject({ preview, ...object }: ObjectDiff, index: number, scene: Scene): PredictedObject {
  const row = getRow(object);
  // The live editor holds only the open row, so the lines of other rows cannot be linked or marked.
  const isDisplayed = row === scene.dumpSelection?.openRow;
  const findings = isDisplayed ? object.findings : object.findings.map(({ liveRange: _, ...finding }) => finding);
  return { ...object, findings, index, row, diffLines: preview ? computeDiffLines(preview) : [] };
}

function predictForcedObjects(scene: Scene, objects: ObjectDiff[], showSecrets: boolean): ForcedObject[] {
  const conflictKeys = new Set(objects.filter(({ verdict }) => verdict === "conflict").map(({ object }) => object.key));
  if (conflictKeys.size < 2) return [];
  return diffScene(scene, { showSecrets, force: true, fixes: false })
    .objects.filter(({ object }) => conflictKeys.has(object.key))
    .map(({ object, findings }) => ({ object, findings }));
}

function listAffectedIndexes(report: Diff): number[] {
  if (report.objects.length === 1) return [0];
  const { sections, repeated } = outlineDiff(report);
  const repeatedIndexes = repeated.flatMap(({ occurrences }) => occurrences.map(([objectIndex]) => objectIndex));
  return [...new Set([...sections.map(({ object }) => object), ...repeatedIndexes])];
}

function predictScene(scene: Scene, showSecrets: boolean): Pick<ManifestAnalysis, "prediction" | "errors"> {
  if (scene.manifest.trim() === "") return { prediction: undefined, errors: [] };
  try {
    const report = diffScene(scene, { showSecrets, preview: true, allFixes: true });
    const { verdict, summary, notes, objects, writer } = report;
    const objectErrors = objects.flatMap(({ error }) => error ?? []);
    const errors = [...(report.errors ?? []), ...objectErrors];
    if (objectErrors.length === objects.length) return { prediction: undefined, errors };
    const predictedObjects = objects.map((object, index) => toPredictedObject(object, index, scene));
    const forcedObjects = predictForcedObjects(scene, objects, showSecrets);
    const affectedIndexes = listAffectedIndexes(report);
    return {
      prediction: { verdict, summary, notes, writer, objects: predictedObjects, affectedIndexes, forcedObjects },
      errors,
    };
  } catch (error) {
    return { prediction: undefined, errors: [toInputError(error)] };
  }
}

function explainLog(scene: Scene, log: string, showSecrets: boolean): Explanation {
  const { manager, namespace, context } = scene.settings;
  const options = { ...getSchemaOptions(scene), manager, namespace, context, showSecrets };
  try {
    const { summary, errors } = explainError(log, { ...options, live: getLiveInput(scene) });
    for (const error of errors)
      if (getRow(error) !== scene.dumpSelection?.openRow) for (const field of error.fields) delete field.range;
    return { summary, errors };
  } catch (error) {
    // The live text cannot be parsed, which its own analysis reports.
    toInputError(error);
    return explainError(log);
  }
}

export function analyzeManifest(scene: Scene, showSecrets: boolean): ManifestAnalysis {
  const { manifest, previous, settings } = scene;
  // The body of an update is a live object with changes.
  const isLiveObject = (settings.write ?? "apply") === "apply" && classify(manifest) === "live-object";
  const secrets = { manifest: findSecrets(manifest), previous: findSecrets(previous) };
  const explanation = scene.errorLog === undefined ? undefined : explainLog(scene, scene.errorLog, showSecrets);
  return { ...predictScene(scene, showSecrets), secrets, isLiveObject, explanation };
}
