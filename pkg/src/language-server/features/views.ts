// The views that commands show for the object at a line of a document.
import { type DiffOptions, diff, extract, hideSecrets, type ObjectDiff } from "fieldlens";
import {
  type Analysis,
  findSectionAt,
  type ManifestResult,
  type ObjectAnalysis,
  type SectionAnalysis,
} from "../analysis.js";
import { toLiveFiles } from "../live/source.js";
import type { View } from "../protocol.js";
import { findAtLine, toSectionPosition } from "../sections.js";
import { hasSameStart } from "./actions.js";
import { toPlainText } from "./markdown.js";

/** A command cannot run in the current state. The message tells the user why. */
export class CommandError extends Error {}

type ManifestObject = SectionAnalysis<ManifestResult> & { object: ObjectAnalysis };

function findManifestObject(analysis: Analysis, line: number): ManifestObject | undefined {
  const { section, result } = findSectionAt(analysis, line) ?? {};
  if (!section || result?.type !== "manifest") return undefined;
  const position = toSectionPosition(section, { line, character: 0 });
  const object = findAtLine(result.objects, position.line, ({ listed }) => listed.range.start.line);
  return object && { section, result, object };
}

function requireManifestObject(analysis: Analysis, line: number): ManifestObject {
  const result = findSectionAt(analysis, line)?.result;
  if (result?.type === "invalid") throw new CommandError(`This document cannot be parsed: ${result.error.reason}`);
  const found = findManifestObject(analysis, line);
  if (!found) throw new CommandError("Put the cursor in a Kubernetes manifest first.");
  return found;
}

function findLiveObject(analysis: Analysis, line: number) {
  const { section, result } = findSectionAt(analysis, line) ?? {};
  if (!section || result?.type !== "live") return undefined;
  const position = toSectionPosition(section, { line, character: 0 });
  const blamed = findAtLine(result.blame.objects, position.line, ({ range }) => range.start.line);
  const listed = result.objects.find(({ object }) => object.key === blamed?.object.key);
  return blamed && listed && { ...listed, managers: blamed.managers, crds: result.crds };
}

/** Returns true if the object at `line` is applied as written, so that its preview needs no rendering. */
export function hasOwnPreview(analysis: Analysis, line: number): boolean {
  const found = findManifestObject(analysis, line);
  return found !== undefined && found.object.suppressionReason !== "transformed";
}

export function createPreview(analysis: Analysis, line: number): View {
  const { section, result, object } = requireManifestObject(analysis, line);
  if (object.suppressionReason === "transformed")
    throw new CommandError("Kustomize transforms this object: choose a target first.");
  if (!result.liveInput) {
    throw new CommandError(
      analysis.source ? `Reading ${analysis.source.label}…` : "Choose a snapshot or a cluster first.",
    );
  }
  const { objects } = diff(toLiveFiles(result.liveInput), section.text, {
    ...result.options,
    fixes: false,
    preview: true,
  });
  return toPreviewView(objects.find((report) => hasSameStart(report, object.report)) ?? object.report);
}

export function toPreviewView({ object, verdict, summary, preview }: ObjectDiff): View {
  if (!preview) throw new CommandError(toPlainText(summary));
  return {
    type: "diff",
    title: `${object.label}: live ↔ after ${verdict === "conflict" ? "a forced apply" : "apply"}`,
    ...preview,
  };
}

export function createVisualizerView(analysis: Analysis, line: number): View {
  const toView = (label: string, texts: string[], schemas: string[], settings: DiffOptions = {}): View => {
    const [live = "", desired = ""] = hideSecrets(texts).texts;
    return { type: "visualizer", title: `fieldlens: ${label}`, input: { live, desired, schemas, settings } };
  };
  const liveObject = findLiveObject(analysis, line);
  if (liveObject) return toView(liveObject.object.label, [liveObject.text], liveObject.crds.texts);
  const { result, object } = requireManifestObject(analysis, line);
  const { schemas: _, ...settings } = result.options;
  return toView(object.listed.object.label, [object.live?.text ?? "", object.listed.text], result.crds.texts, settings);
}

/** Returns undefined if `pickManager` returns no label. */
export async function createExtractView(
  analysis: Analysis,
  line: number,
  pickManager: (labels: string[]) => Promise<string | undefined>,
): Promise<View | undefined> {
  const live = findLiveObject(analysis, line);
  if (!live?.managers.length) throw new CommandError("Put the cursor in an object that has managedFields first.");
  const owners = live.managers.map(({ owner }) => owner);
  const label = await pickManager(owners.map((owner) => owner.label));
  if (!label) return undefined;
  const manager = owners.find((owner) => owner.label === label)?.manager;
  if (!manager) throw new CommandError(`${live.object.label} has no manager ${label}.`);
  const { name, operation, subresource } = manager;
  const text = extract(live.text, {
    manager: name,
    operation,
    subresource,
    schemas: live.crds.schemas,
    output: "yaml",
  });
  return { type: "text", title: `${live.object.label} as ${label}`, language: "yaml", text };
}
