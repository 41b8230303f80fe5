// The steps of the VS Code suite for a Helm chart and a Kustomize overlay.
import assert from "node:assert/strict";
import { repeatUntilVisible, waitUntil } from "./workbench.mjs";

/** `runStep(name, screenshotName, body)` runs one step. `deployer` has the real deploy commands. */
export async function runRenderingSteps(workbench, runStep, deployer) {
  const { page, editor, findLens, findWord, findChoice, selectChoice, runCommand, quickOpen, readWorkspaceFile } =
    workbench;
  const conflict = editor.locator(".squiggly-error");
  const findTreeItem = (label) =>
    page
      .getByRole("treeitem")
      .filter({ has: page.getByText(label, { exact: true }) })
      .first();
  const findQuickFix = (title) => page.locator(".action-widget .monaco-list-row", { hasText: title }).first();

  async function showConflictHover(word) {
    const hover = page.locator(".monaco-hover", { hasText: "kube-controller-manager" });
    await repeatUntilVisible(() => page.mouse.move(0, 0).then(() => findWord(word).hover()), hover);
    assert.doesNotMatch(await hover.first().innerText(), /`/);
  }

  async function openQuickFixes(word, title) {
    await page.keyboard.press("Escape");
    await findWord(word).click();
    await repeatUntilVisible(() => page.keyboard.press("Control+Period"), findQuickFix(title));
  }

  /** Applies the open quick fix, saves `file`, and waits until the target has been checked again. */
  async function applyQuickFix(title, file, expectedText) {
    // The menu ignores clicks until the pointer has moved over it.
    await findQuickFix(title).hover({ force: true });
    await findQuickFix(title).click({ force: true });
    await findLens("Save to check again").waitFor();
    await page.keyboard.press("Control+s");
    await waitUntil(async () => expectedText.test(await readWorkspaceFile(file)));
    await findLens("Preview apply").waitFor();
    assert.equal(await conflict.count(), 0);
  }

  await runStep("rendering is off until the user turns it on", "rendering-consent", async () => {
    await runCommand("View: Revert and Close Editor");
    await runCommand("View: Close All Editors");
    await quickOpen("chart/values.yaml");
    await repeatUntilVisible(
      () => findLens("Render with Helm").click(),
      page.getByRole("button", { name: "Turn On Rendering" }),
    );
  });

  await runStep("a chart that is not in the default namespace says so", "chart-not-found", async () => {
    await page.getByRole("button", { name: "Turn On Rendering" }).click();
    await findLens("Not found in namespace default").waitFor();
  });

  await runStep("after the release is picked, the conflict is on a line of values.yaml", "chart-conflict", async () => {
    await repeatUntilVisible(() => findLens("release: store").click(), findChoice("store (namespace store)"));
    await selectChoice("store (namespace store)");
    await conflict.first().waitFor();
    await repeatUntilVisible(
      () => page.getByRole("button", { name: /fieldlens Targets/ }).click(),
      findTreeItem("Deployment store/store"),
    );
    await showConflictHover("replicaCount");
    assert.throws(() => deployer.upgradeChart(), /conflict/);
  });

  await runStep("the chart's conflict has quick fixes", "chart-fixes", () =>
    openQuickFixes("replicaCount", "edits values.yaml"),
  );

  await runStep("the fix in values.yaml clears it, and helm upgrade succeeds", "chart-fixed", async () => {
    await applyQuickFix("edits values.yaml", "chart/values.yaml", /replicaCount: 7/);
    deployer.upgradeChart();
  });

  await runStep("an overlay's conflict is on the line of its patch", "overlay-conflict", async () => {
    // Closing the chart's files removes its target from the tree view, which draws only the rows that fit.
    await runCommand("View: Close All Editors");
    await quickOpen("prod/replicas.yaml");
    await findLens("Target: prod").waitFor();
    await conflict.first().waitFor();
    await showConflictHover("replicas");
    assert.throws(() => deployer.applyOverlay(), /conflict/);
  });

  await runStep("the tree view previews the rendered object against the live one", "overlay-preview", async () => {
    const item = findTreeItem("Deployment prod/prod-api");
    await repeatUntilVisible(
      async () => {
        await item.hover();
        await item.getByRole("button", { name: "Preview Apply" }).click();
      },
      editor.locator(".tab", { hasText: "after a forced apply" }),
    );
    await editor
      .locator(".editor.modified .view-line", { hasText: /replicas:\s4/ })
      .first()
      .waitFor();
  });

  await runStep("the fix in the patch clears it, and kubectl apply -k succeeds", "overlay-fixed", async () => {
    await quickOpen("prod/replicas.yaml");
    await findLens("Target: prod").waitFor();
    await openQuickFixes("replicas", /Remove.*edits replicas\.yaml/);
    await applyQuickFix(/Remove.*edits replicas\.yaml/, "prod/replicas.yaml", /replicas: null/);
    deployer.applyOverlay();
  });

  await runStep("the consent and the picked release survive a reload", "reloaded", async () => {
    await workbench.loadWorkspace();
    await quickOpen("chart/values.yaml");
    await findLens("namespace: store").waitFor();
  });
}
