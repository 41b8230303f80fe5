// The dialog that shows the fields of one manager as a manifest.
import type { ObjectRef, Owner } from "fieldlens";
import { createCopyButton, h } from "../../components/dom.js";
import { editScene } from "../actions.js";
import { engine } from "../engine.js";
import { state } from "../state.js";
import { closeDialog, createActionButton, openDialog } from "./page-dom.js";

export async function showConfiguration(object: ObjectRef, owner: Owner, showSecrets: boolean): Promise<void> {
  const { manager, label } = owner;
  const { text, hiddenCount } = await (await engine).extractConfiguration(state.scene, object, manager, showSecrets);
  const useAsManifest = (): void => {
    const { kubernetesVersion, namespace } = state.scene.settings;
    const settings = { kubernetesVersion, namespace, manager: manager.name, subresource: manager.subresource };
    editScene({ manifest: text, settings });
    closeDialog();
  };
  openDialog(
    `Configuration of ${label}`,
    [h("p", {}, "The fields that it owns, with their live values."), h("pre", { tabindex: 0 }, text)],
    // Applying a copy with placeholders would overwrite the Secret's values.
    hiddenCount > 0
      ? createActionButton("Reveal Secret values", () => showConfiguration(object, owner, true))
      : [createCopyButton("Copy", text), createActionButton("Use as manifest", useAsManifest)],
  );
}
