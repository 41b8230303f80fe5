// The worker. Every engine call of the page runs here, so that none blocks the main thread.
import { expose } from "comlink";
import {
  extract,
  hideSecrets,
  init,
  listKubernetesVersions,
  listObjects,
  type Manager,
  type ObjectRef,
  type Position,
  toYaml,
  type Why,
  whyAt,
} from "fieldlens";
import { analyzeLiveText, type LiveAnalysis } from "../model/live-analysis.js";
import type { Scene } from "../model/scene.js";
import { getRowText } from "./dump.js";
import { openFiles, opensAsFile } from "./files.js";
import { analyzeManifest } from "./predict.js";
import { getSchemaOptions, setSchemaFiles } from "./schemas.js";
import { redactScene } from "./share.js";
import { applyFix, applyScene, simulateFix } from "./simulate.js";
import { readTimeline } from "./timeline.js";

function extractConfiguration(
  scene: Scene,
  { key }: ObjectRef,
  { name, subresource, operation }: Manager,
  showSecrets: boolean,
): { text: string; hiddenCount: number } {
  const live = listObjects(scene.live).find(({ object }) => object.key === key)?.text ?? scene.live;
  const text = extract(live, { ...getSchemaOptions(scene), manager: name, subresource, operation, output: "yaml" });
  if (showSecrets) return { text, hiddenCount: 0 };
  const { texts, hidden } = hideSecrets([text]);
  return { text: texts.join(""), hiddenCount: hidden };
}

const api = {
  init: (wasm: ArrayBuffer): Promise<void> => init(wasm),
  listKubernetesVersions,
  setSchemaFiles,
  openFiles,
  opensAsFile,
  readTimeline,
  getRowText,
  analyzeLive: (scene: Scene): LiveAnalysis => analyzeLiveText(scene.live, getSchemaOptions(scene)),
  analyzeManifest,
  explainField: (scene: Scene, position: Position, showSecrets: boolean): Why | undefined =>
    whyAt(scene.live, position, { ...getSchemaOptions(scene), showSecrets }),
  extractConfiguration,
  applyScene,
  applyFix,
  simulateFix,
  redactScene,
  toYaml: (text: string): string => toYaml(text),
};

export type WorkerApi = typeof api;

expose(api);
