// Input that arrives as a whole: picked, dropped or pasted files, and the scene of a share link.
import { proxy } from "comlink";
import type { UserEdit } from "../components/editor/source-editor.js";
import type { Pane, Scene, SchemaFile } from "../model/scene.js";
import type { FileRole, OpenedFiles } from "../worker/files.js";
import { editScene, getUserScene, loadScene, loadTimeline, replaceLiveObject, showError } from "./actions.js";
import { engine } from "./engine.js";
import { type Notice, setState, state } from "./state.js";

function createSchemaNotice({ name, text }: SchemaFile): Notice {
  const action = { label: "Open as live object", run: () => replaceLiveObject({ live: text }) };
  return { tone: "info", message: `\`${name}\` was loaded as a schema.`, action };
}

function showOpenedFiles(
  { texts, dump, timeline, schemas: addedSchemas }: OpenedFiles,
  target: FileRole | undefined,
): void {
  const addedNames = new Set(addedSchemas.map(({ name }) => name));
  const schemas = [...state.schemas.filter(({ name }) => !addedNames.has(name)), ...addedSchemas];
  const scene = { ...getUserScene(), ...texts };
  const hasTexts = Object.keys(texts).length > 0;
  if (timeline) loadTimeline(timeline, scene);
  else if (dump)
    loadScene({ ...scene, eventIndex: undefined, dumpSelection: { openRow: 0, editedRows: {} } }, { dump });
  else if (texts.live !== undefined) replaceLiveObject(texts);
  else if (hasTexts && state.example) loadScene(scene);
  else if (hasTexts) editScene(texts, { showSecrets: false });
  const redirected = target === "live" ? addedSchemas[0] : undefined;
  setState({ schemas, notice: redirected && createSchemaNotice(redirected) });
}

/** Without `target`, each file's content decides its role. */
export async function openFiles(files: File[], target?: FileRole): Promise<void> {
  const message = `Reading ${files.length === 1 ? files[0]?.name : `${files.length} files`}`;
  // Progress has its own message channel, so some of it may arrive after the result.
  let isReading = true;
  const showProgress = (progress: number): void => {
    if (isReading) setState({ notice: { tone: "info", message, progress } });
  };
  showProgress(0);
  try {
    showOpenedFiles(await (await engine).openFiles(files, target, proxy(showProgress)), target);
  } catch (error) {
    showError(error);
  }
  isReading = false;
}

export function openTextAsFile(text: string, target: Pane): Promise<void> {
  return openFiles([new File([text], "the pasted text")], target);
}

export async function openScene(scene: Scene, schemas: SchemaFile[]): Promise<void> {
  loadScene(scene, { schemas });
  const opensAsFile = await (await engine).opensAsFile(scene.live, "live");
  if (opensAsFile && state.scene === scene) await openTextAsFile(scene.live, "live");
}

export function pickFiles(target?: FileRole): void {
  const picker = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  picker.addEventListener("change", () => picker.files?.length && openFiles([...picker.files], target));
  picker.click();
}

/** Stores an edit of `pane`. A paste that turns out to be a file of another role is reverted and opened as one. */
export async function handleEdit(pane: Pane, { text, pastedText, isReplacement }: UserEdit): Promise<void> {
  const { scene, steps, stepIndex, undoStack, example, dump, timeline } = state;
  if (pane === "live" && isReplacement) replaceLiveObject({ live: text });
  else editScene({ [pane]: text }, { isTyping: pastedText === undefined });
  if (pastedText === undefined) return;
  setState({ showSecrets: false });

  const editedScene = state.scene;
  if (!(await (await engine).opensAsFile(pastedText, pane)) || state.scene !== editedScene) return;
  setState({ scene: { ...scene }, steps: [...steps], stepIndex, undoStack, example, dump, timeline });
  await openTextAsFile(pastedText, pane);
}
