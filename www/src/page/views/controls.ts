// The settings of the write. An empty control shows what the engine inferred.
import type { Preset, WriteKind, Writer } from "fieldlens";
import { h, renderChildren } from "../../components/dom.js";
import { changeSettings, showError } from "../actions.js";
import { engine } from "../engine.js";
import { state, watchState } from "../state.js";
import { getElement } from "./page-dom.js";

const PRESET_LABELS: Record<Preset, string> = {
  kubectl: "kubectl",
  helm: "Helm",
  argocd: "Argo CD",
  flux: "Flux",
  pulumi: "Pulumi",
  none: "None",
};

const WRITE_LABELS: Record<WriteKind, string> = {
  apply: "Apply",
  update: "Update (PUT)",
  merge: "Merge patch",
  strategic: "Strategic patch",
  json: "JSON patch",
};

const APPLY_CONTROL_IDS = ["preset", "mode", "force", "prune"];

function createOptions(labelsByValue: Record<string, string>): HTMLElement[] {
  return Object.entries(labelsByValue).map(([value, label]) => h("option", { value }, label));
}

function getWriter(): Writer | undefined {
  return state.report?.prediction?.writer;
}

function watchSettings(render: (writer: Writer | undefined) => void): void {
  watchState(
    () => [state.scene.settings, JSON.stringify(getWriter())],
    () => render(getWriter()),
  );
}

function mountTextInput(setting: "manager" | "subresource" | "namespace"): HTMLInputElement {
  const input = getElement<HTMLInputElement>(setting);
  const getValue = (): string | undefined => input.value.trim() || undefined;
  input.addEventListener("input", () => changeSettings({ [setting]: getValue() }));
  watchSettings(() => {
    if (getValue() !== state.scene.settings[setting]) input.value = state.scene.settings[setting] ?? "";
  });
  return input;
}

function mountManagerInput(): void {
  const input = mountTextInput("manager");
  watchSettings((writer) => {
    input.placeholder = writer ? `${writer.manager}${writer.assumed ? " (assumed)" : ""}` : "inferred";
  });
  watchState(
    () => [state.currentObject],
    () => {
      const names = new Set(state.currentObject?.managers.map(({ owner }) => owner.manager.name));
      renderChildren(
        getElement("managers"),
        [...names].map((value) => h("option", { value })),
      );
    },
  );
}

function mountPresetSelect(): void {
  const select = getElement<HTMLSelectElement>("preset");
  const autoOption = h("option", { value: "" });
  renderChildren(select, [autoOption, createOptions(PRESET_LABELS)]);
  select.addEventListener("change", () =>
    changeSettings({ preset: (select.value || undefined) as Preset | undefined, force: undefined }),
  );
  watchSettings((writer) => {
    const { preset } = state.scene.settings;
    autoOption.text = writer && !preset ? `Auto: ${PRESET_LABELS[writer.preset]}` : "Auto";
    select.value = preset ?? "";
  });
}

function mountModeSelect(): void {
  const select = getElement<HTMLSelectElement>("mode");
  const autoOption = h("option", { value: "" });
  renderChildren(select, [autoOption, createOptions({ true: "Server-side", false: "Client-side" })]);
  select.addEventListener("change", () =>
    changeSettings({ serverSide: select.value === "" ? undefined : select.value === "true" }),
  );
  watchSettings((writer) => {
    const { serverSide } = state.scene.settings;
    autoOption.text = writer?.mode && serverSide === undefined ? `Auto: ${writer.mode.replace("-side", "")}` : "Auto";
    select.value = String(serverSide ?? "");
  });
}

/** Until the user sets it, the checkbox shows what `getInferred` returns. */
function mountCheckbox(setting: "force" | "prune", getInferred: () => boolean | undefined): void {
  const checkbox = getElement<HTMLInputElement>(setting);
  checkbox.addEventListener("change", () => changeSettings({ [setting]: checkbox.checked }));
  watchState(
    () => [state.scene.settings, getInferred()],
    () => {
      checkbox.checked = state.scene.settings[setting] ?? getInferred() ?? false;
    },
  );
}

function mountWriteSelect(): void {
  const select = getElement<HTMLSelectElement>("write");
  renderChildren(select, createOptions(WRITE_LABELS));
  select.addEventListener("change", () => changeSettings({ write: select.value as WriteKind }));
  watchSettings(() => {
    select.value = state.scene.settings.write ?? "apply";
    for (const id of APPLY_CONTROL_IDS) getElement<HTMLInputElement>(id).disabled = select.value !== "apply";
  });
}

async function mountVersionSelect(): Promise<void> {
  const select = getElement<HTMLSelectElement>("kubernetes-version");
  select.addEventListener("change", () => changeSettings({ kubernetesVersion: select.value || undefined }));
  const modeledVersions = (await (await engine).listKubernetesVersions()).toReversed();
  watchState(
    () => [state.scene.settings.kubernetesVersion],
    () => {
      // A link or a host may give a version that is not listed, such as v1.33.5-gke.100.
      const { kubernetesVersion = "" } = state.scene.settings;
      const versions = new Set(["", ...modeledVersions, kubernetesVersion]);
      renderChildren(
        select,
        [...versions].map((value) => h("option", { value }, value || "Auto")),
      );
      select.value = kubernetesVersion;
    },
  );
}

export function mountControls(): void {
  mountManagerInput();
  mountTextInput("subresource");
  mountTextInput("namespace");
  mountPresetSelect();
  mountModeSelect();
  mountCheckbox("force", () => getWriter()?.force);
  mountCheckbox("prune", () => state.report?.prediction?.objects.some(({ verdict }) => verdict === "prune"));
  mountWriteSelect();
  mountVersionSelect().catch(showError);
}
