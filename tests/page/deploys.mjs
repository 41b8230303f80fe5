import assert from "node:assert/strict";
import { createLink, pasteText } from "../support/page.mjs";
import { applyAs, createConfigMap, createSharedConfigMap, formatList } from "./fixtures.mjs";
import { testPage, waitForNoText, waitForText } from "./harness.mjs";

const HELM_METADATA = `  labels: {app.kubernetes.io/managed-by: Helm}
  annotations: {meta.helm.sh/release-name: shop, meta.helm.sh/release-namespace: shop}
data:`;
const installWithHelm = (manifest) => applyAs(manifest.replace(/^data:/m, HELM_METADATA), "helm");

testPage("one click switches to another field manager", async ({ page, manager, result, enterInputs, button }) => {
  await enterInputs({ live: createSharedConfigMap(), manifest: createConfigMap("  color: blue\n  size: big\n") });
  await page.getByPlaceholder("ci (assumed)").waitFor();
  await button("kubectl").click();
  await waitForText(result.locator(".card"), /conflict \.data\.color/);
  assert.equal(await manager.inputValue(), "kubectl");
  assert.equal(await page.getByLabel("Tool").locator(":checked").innerText(), "Auto: kubectl");
});

testPage("a client-side apply has no conflicts", async ({ page, result, enterInputs }) => {
  await enterInputs({ live: createSharedConfigMap(), manifest: createConfigMap("  mode: slow\n"), manager: "kubectl" });
  await waitForText(result.locator(".card"), /conflict \.data\.mode/);
  await page.getByLabel("Mode").selectOption("Client-side");
  await waitForText(result.locator(".finding"), /taken \.data\.mode/);
});

testPage("an object that left the release is deleted", async ({ page, live, result, enterInputs, button }) => {
  const [kept, dropped] = [createConfigMap("  a: b\n", "kept"), createConfigMap("  a: b\n", "dropped")];
  await enterInputs({ live: formatList([kept, dropped].map(installWithHelm)), manifest: kept, manager: "helm" });
  await button("Previous revision").click();
  await pasteText(page.getByLabel("Previous revision"), `${kept}---\n${dropped}`);
  await waitForText(result.locator("summary"), "Deletes ConfigMap shop/dropped");
  await page.getByLabel("Prune").uncheck();
  await waitForNoText(result, "Deletes");
  await page.getByLabel("Prune").check();
  await waitForText(result.locator("summary"), "Deletes ConfigMap shop/dropped");
  await button("Apply").click();
  await waitForNoText(live, "dropped");
});

testPage("the namespace selects one of two live objects", async ({ page, result, enterInputs }) => {
  const objects = ["shop", "test"].map((name) =>
    applyAs(createConfigMap(`  a: ${name}\n`).replace("shop", name), "ci"),
  );
  await enterInputs({
    live: formatList(objects),
    manifest: createConfigMap("  a: b\n").replace("  namespace: shop\n", ""),
  });
  await page.getByLabel("Namespace").fill("test");
  await waitForText(result.locator(".finding"), /"test".*"b"/);
});

testPage("a link keeps the Kubernetes release, the mode and the namespace", async (parts) => {
  const { page, result, button } = parts;
  await page.getByLabel("Kubernetes").selectOption("1.33");
  await page.getByLabel("Mode").selectOption("Server-side");
  await page.getByLabel("Namespace").fill("shop");
  const { link } = await createLink(parts);
  await button("Start empty").click();
  await page.goto(link);
  await waitForText(result.locator(".card"), ".spec.replicas");
  const values = await Promise.all(
    ["Kubernetes", "Mode", "Namespace"].map((name) => page.getByLabel(name).inputValue()),
  );
  assert.deepEqual(values, ["1.33", "true", "shop"]);
});

testPage("a long value is shown as a diff of the lines that differ", async ({ result, enterInputs }) => {
  const formatFile = (level) =>
    createConfigMap(`  app.conf: |\n${"    filler = true\n".repeat(60)}    level = ${level}\n`);
  await enterInputs({ live: applyAs(formatFile("info"), "ci"), manifest: formatFile("debug") });
  const changedLines = result.locator(".finding .diff .toned");
  await changedLines.first().waitFor();
  assert.deepEqual(await changedLines.allTextContents(), ["-level = info", "+level = debug"]);
});

testPage("objects without changes are collapsed", async ({ result, enterInputs }) => {
  const manifests = ["one", "two", "three"].map((name) => createConfigMap("  a: b\n", name));
  const live = formatList(manifests.map((manifest) => applyAs(manifest, "ci")));
  await enterInputs({ live, manifest: manifests.join("---\n").replace("a: b", "a: c") });
  await waitForText(result.locator(".finding"), /changed \.data\.a/);
  assert.deepEqual(await result.locator("#prediction summary").allInnerTexts(), [
    "Changes ConfigMap shop/one",
    "2 objects without changes",
  ]);
});

testPage("the fix for an object that Helm does not own makes Helm adopt it", async (parts) => {
  const { page, result, enterInputs, button } = parts;
  await enterInputs({ live: createSharedConfigMap(), manifest: createConfigMap("  size: big\n") });
  await page.getByLabel("Tool").selectOption("Helm");
  await button(/ownership|adopt/i).click();
  await result.locator(".verdict:not(.danger)").waitFor();
});
