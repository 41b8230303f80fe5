// One session in real VS Code against a real API server. Each step leaves a screenshot in editor/dist/screenshots.
import assert from "node:assert/strict";
import { test } from "node:test";
import { DEPLOYMENT } from "../editor/fixtures.mjs";
import { startCluster } from "../support/cluster.mjs";
import { createDeployer, deployAndScale, getRenderEnvironment, RENDER_FILES } from "../support/render-workspace.mjs";
import { runRenderingSteps } from "./rendering.mjs";
import { repeatUntilVisible, startWorkbench, waitUntil } from "./workbench.mjs";

/** What a workspace must not be able to decide. */
const WORKSPACE_SETTINGS = { "fieldlens.kubectl": "/nowhere/kubectl", "fieldlens.context": "local" };

test("the extension in VS Code", async (t) => {
  const cluster = await startCluster();
  t.after(() => cluster.stop());
  const namespace = "shop";
  const web = ["deployment/web", `--namespace=${namespace}`];
  cluster.kubectl(["create", "namespace", namespace]);
  cluster.kubectl(["apply", "--server-side", "--filename=-"], { input: DEPLOYMENT });
  cluster.kubectl([
    "patch",
    ...web,
    "--subresource=scale",
    "--field-manager=autoscaler",
    '--patch={"spec":{"replicas":5}}',
  ]);
  const getStoredObject = () => cluster.kubectl(["get", ...web, "--output=yaml", "--show-managed-fields"]);
  const files = {
    "web.yaml": DEPLOYMENT.replace("web:1", "web:2").replace("    tier: front\n", ""),
    "live.yaml": getStoredObject(),
    ".vscode/settings.json": JSON.stringify(WORKSPACE_SETTINGS),
  };
  const env = await getRenderEnvironment(cluster);
  const workbench = await startWorkbench({ ...files, ...RENDER_FILES }, env);
  t.after(workbench.stop);
  const { page, editor, findWord, findLens, findChoice, selectChoice, runCommand, openFile, readWorkspaceFile } =
    workbench;
  const deployer = createDeployer(workbench.directory, env);
  deployAndScale(cluster, deployer);

  let hasFailed = false;
  const runStep = (name, screenshotName, body) =>
    t.test(name, { skip: hasFailed && "an earlier step failed" }, async () => {
      hasFailed = true;
      await body().finally(() => workbench.saveScreenshot(screenshotName));
      hasFailed = false;
    });
  const status = page.locator(".statusbar-item", { hasText: "fieldlens" });
  const conflict = editor.locator(".squiggly-error");

  await runStep("an untrusted workspace reads no cluster and runs no renderer", "untrusted", async () => {
    await workbench.loadWorkspace();
    await openFile("web.yaml");
    await findLens("Compare with a live object").waitFor();
    const refusal = page.locator(".notification-toast", { hasText: "reads a cluster only in a trusted workspace" });
    await repeatUntilVisible(
      () =>
        findLens("Compare with a live object")
          .click()
          .then(() => selectChoice("Read from a cluster")),
      refusal,
    );
    assert.match(await status.innerText(), /No live objects/);
    await runCommand("fieldlens: Turn On Rendering");
    await page
      .locator(".notification-toast", { hasText: "runs Helm and Kustomize only in a trusted workspace" })
      .waitFor();
  });

  await runStep("once a context is chosen, the conflict and the deletion appear", "conflict", async () => {
    await runCommand("Notifications: Clear All Notifications");
    const trust = page.getByRole("button", { name: /^Trust/ });
    await repeatUntilVisible(() => page.locator(".statusbar-item", { hasText: "Restricted Mode" }).click(), trust);
    await trust.first().click();
    await page.getByText("You trust this folder").first().waitFor();
    await runCommand("View: Close All Editors");
    await openFile("web.yaml");
    await findLens("Compare with a live object").waitFor();
    await repeatUntilVisible(() => status.click().then(() => selectChoice("Read from a cluster")), findChoice("local"));
    await selectChoice("local");
    await conflict.first().waitFor();
    await editor.locator(".squiggly-warning").first().waitFor();
    await findLens(/conflict/i).waitFor();
    assert.match(await status.innerText(), /fieldlens: local/);
  });

  await runStep("hover gives the live value and its owner", "hover", async () => {
    await findWord("Deployment").click();
    await page.keyboard.press("End");
    const hover = page.locator(".monaco-hover", { hasText: "Live value" });
    await repeatUntilVisible(() => page.mouse.move(0, 0).then(() => findWord("replicas").hover()), hover);
    assert.match(await hover.innerText(), /Live value:\s+5.*autoscaler/s);
  });

  await runStep("the conflict has quick fixes", "fixes", async () => {
    await page.keyboard.press("Escape");
    await findWord("replicas").click();
    const force = page.locator(".action-widget .monaco-list-row", { hasText: /force/i });
    await repeatUntilVisible(() => page.keyboard.press("Control+Period"), force);
  });

  await runStep("the first clears it, and the server agrees", "fixed", async () => {
    await page.keyboard.press("Enter");
    await conflict.first().waitFor({ state: "detached" });
    await page.keyboard.press("Control+s");
    const input = await waitUntil(async () => {
      const saved = await readWorkspaceFile("web.yaml");
      return !saved.includes("replicas") && saved;
    });
    assert.match(input, /# pinned/);
    cluster.kubectl(["apply", "--server-side", "--dry-run=server", "--filename=-"], { input });
  });

  await runStep("the preview opens in the diff editor", "preview", async () => {
    await repeatUntilVisible(
      () => findLens("Preview apply").click(),
      editor.locator(".tab", { hasText: "after apply" }),
    );
    await editor.locator(".monaco-diff-editor .line-delete").first().waitFor();
    await editor
      .locator(".editor.original .view-line", { hasText: /tier:\sfront/ })
      .first()
      .waitFor();
    await editor
      .locator(".editor.modified .view-line", { hasText: /image:\sweb:2/ })
      .first()
      .waitFor();
  });

  await runStep("the visualiser runs its engine in a webview", "visualiser", async () => {
    await openFile("web.yaml");
    await repeatUntilVisible(
      () => findLens("Open in visualiser").click(),
      editor.locator(".tab", { hasText: "fieldlens:" }),
    );
    const frame = page.frameLocator("iframe.webview").frameLocator("#active-frame");
    await frame.getByText(".metadata.labels.tier").first().waitFor();
  });

  await runStep("a live object has its owners in color and managedFields folded", "owners", async () => {
    await openFile("live.yaml");
    await editor.locator(".view-line:has(.inline-folded)", { hasText: "managedFields:" }).waitFor();
    await editor.locator(".view-line", { hasText: "resourceVersion" }).waitFor();
    const getLabels = () =>
      editor
        .locator(".view-line span[class*=ced-]")
        .evaluateAll((spans) =>
          spans.map((span) => getComputedStyle(span, "::after")).map(({ content, color }) => ({ content, color })),
        );
    const getColor = async (name) => (await getLabels()).find(({ content }) => content.includes(name))?.color;
    assert.notEqual(await waitUntil(() => getColor("autoscaler")), await waitUntil(() => getColor("kubectl")));
  });

  await runStep("a manager's configuration opens beside it", "extract", async () => {
    await repeatUntilVisible(
      () => runCommand("fieldlens: Extract a Manager's Configuration"),
      findChoice("autoscaler"),
    );
    await selectChoice("autoscaler");
    await editor.locator(".tab.active", { hasText: "Untitled" }).waitFor();
    await editor.locator(".view-line", { hasText: /replicas:\s5/ }).waitFor();
  });

  await runRenderingSteps(workbench, runStep, deployer);

  assert.equal(getStoredObject(), files["live.yaml"], "the cluster was not written to");
});
