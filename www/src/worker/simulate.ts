// Carries out a write or a fix on a scene, and returns the scene that follows.
import { applyEdits, type Fix, listObjects, type ObjectDiff, type ObjectRef, type Writer } from "fieldlens";
import type { Scene } from "../model/scene.js";
import { getOpenDump } from "./dump.js";
import { diffScene, getRow } from "./predict.js";
import { joinDocuments } from "./text.js";

export interface AppliedScene {
  scene: Scene;
  /** Names the step in the history. */
  label: string;
  appliedCount: number;
  /** The objects whose write fails or cannot be predicted. */
  unappliedObjects: ObjectRef[];
}

/** The new text of one live object. Without `liveRange` the object is created; an empty `stored` deletes it. */
type ObjectChange = Pick<ObjectDiff, "liveFile" | "liveRange"> & { stored: string };

function replaceInText(live: string, changes: ObjectChange[]): string {
  const listed = listObjects(live);
  const textsByStart = new Map(listed.map(({ range, text }) => [JSON.stringify(range.start), text]));
  for (const [index, { liveRange, stored }] of changes.entries())
    textsByStart.set(JSON.stringify(liveRange?.start ?? index), stored);
  return joinDocuments([...textsByStart.values()].filter((text) => text !== ""));
}

function replaceLiveObjects(scene: Scene, changes: ObjectChange[]): Scene {
  if (!scene.dumpSelection) return { ...scene, live: replaceInText(scene.live, changes) };
  const { openRow } = scene.dumpSelection;
  const editedRows = { ...scene.dumpSelection.editedRows, [openRow]: scene.live };
  let nextRow = Math.max(getOpenDump().objects.length, ...Object.keys(editedRows).map((row) => Number(row) + 1));
  for (const change of changes) editedRows[getRow(change) ?? nextRow++] = change.stored;
  return { ...scene, live: editedRows[openRow] ?? "", dumpSelection: { openRow, editedRows } };
}

function formatWriteLabel({ settings: { write = "apply" } }: Scene, writer: Writer | undefined): string {
  const verb = write === "apply" || write === "update" ? write : "patch";
  return `${writer?.manager ?? "manifest"}: ${verb === "apply" && writer?.force ? "forced " : ""}${verb}`;
}

export function applyScene(scene: Scene): AppliedScene {
  const { objects, writer, aborted } = diffScene(scene, { stored: true, fixes: false });
  const blockedIndexes = new Set(aborted?.blocked);
  const changes: ObjectChange[] = [];
  const unappliedObjects: ObjectRef[] = [];
  for (const [index, object] of objects.entries()) {
    const stored = object.verdict === "prune" ? "" : object.stored;
    if (stored !== undefined && !blockedIndexes.has(index)) changes.push({ ...object, stored });
    else if (object.verdict !== "skipped") unappliedObjects.push(object.object);
  }
  const label = formatWriteLabel(scene, writer);
  return { scene: replaceLiveObjects(scene, changes), label, appliedCount: changes.length, unappliedObjects };
}

/** Returns `scene` with the edits and the settings of `fix`. */
export function applyFix(scene: Scene, { edits, force, manager, serverSide, takeOwnership }: Fix): Scene {
  const settings = {
    ...scene.settings,
    ...(force && { force }),
    ...(manager !== undefined && { manager }),
    ...(serverSide && { serverSide }),
    ...(takeOwnership && { takeOwnership }),
  };
  return { ...scene, manifest: applyEdits(scene.manifest, edits), settings };
}

/** Returns `scene` as it would be after the commands and edits of one fix of one object. */
export function simulateFix(scene: Scene, showSecrets: boolean, objectIndex: number, fixIndex: number): Scene {
  const object = diffScene(scene, { stored: true, showSecrets, allFixes: true }).objects[objectIndex];
  const fix = object?.fixes[fixIndex];
  if (!object || !fix) return scene;
  return applyFix(fix.live === undefined ? scene : replaceLiveObjects(scene, [{ ...object, stored: fix.live }]), fix);
}
