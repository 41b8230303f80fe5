import assert from "node:assert/strict";
import { pasteText } from "../support/page.mjs";
import { applyAs, createConfigMap, createSharedConfigMap, createWidget } from "./fixtures.mjs";
import { testPage, waitForNoText, waitForText } from "./harness.mjs";

const getFindingTags = (result) => result.locator(".finding .tag").allTextContents();

testPage(
  "it opens on a conflict, marked in both editors",
  async ({ page, live, manifest, manager, result, button }) => {
    for (const part of [live, manifest, manager, result, page.getByLabel("Result")])
      assert.equal(await part.count(), 1);
    const card = result.locator(".card").first();
    await waitForText(card, /conflict \.spec\.replicas/);
    assert.deepEqual(await card.locator(".value").allTextContents(), ["5", "2"]);
    await waitForText(card.locator(".chip"), "kubectl");
    await waitForText(live.locator('.marked:has([data-finding="conflict"])'), "replicas: 5");
    await waitForText(manifest.locator('.marked:has([data-finding="conflict"])'), "replicas: 2");

    await button("manifest line 7").click();
    await waitForText(page.locator(".cm-focused .cm-activeLine"), "replicas: 2");
    await card.getByRole("button", { name: /^live line/ }).click();
    await waitForText(page.locator(".cm-focused .cm-activeLine"), "replicas: 5");
  },
);

testPage("deletions come first, with the diff and the ownership changes", async ({ page, result, enterInputs }) => {
  await enterInputs({
    live: createSharedConfigMap(),
    manifest: createConfigMap("  mode: slow\n  size: big\n"),
    manager: "ci",
  });
  await waitForText(result.locator(".card"), ".data.mode");
  assert.deepEqual(await getFindingTags(result), ["deleted", "conflict"]);
  assert.deepEqual(await result.locator(".diff .toned").allTextContents(), [
    "-  color: red",
    "-  mode: fast",
    "+  mode: slow",
  ]);
  await waitForText(result.locator(".transfers > li"), /editor.*loses 1 field.*\.data\.mode/);
  await page.getByLabel("Force").check();
  await waitForText(result.locator(".tag"), "taken");
  assert.deepEqual(await getFindingTags(result), ["deleted", "taken"]);
});

testPage("the result updates while the user types", async ({ manifest, result, enterInputs }) => {
  await enterInputs({
    live: createSharedConfigMap(),
    manifest: createConfigMap("  size: big\n  color: red"),
    manager: "ci",
  });
  await manifest.pressSequentially("dish");
  await waitForText(result.locator(".finding"), /\.data\.color.*red.*reddish/);
});

testPage(
  "the controls set the manager, the tool and the write",
  async ({ page, manifest, manager, result, enterInputs, button }) => {
    await enterInputs({
      live: createSharedConfigMap(),
      manifest: createConfigMap("  color: red\n  mode: slow\n  size: big\n"),
    });
    await page.getByPlaceholder("ci (assumed)").waitFor();
    assert.deepEqual(
      await page.locator("#managers option").evaluateAll((options) => options.map(({ value }) => value)),
      ["ops", "ci", "editor"],
    );
    await page.getByLabel("Tool").selectOption("Flux");
    await page.getByPlaceholder("kustomize-controller").waitFor();
    assert.ok(await page.getByLabel("Force").isChecked());

    await button("Upgrade after a scale").click();
    await page.getByLabel("Write").selectOption("Merge patch");
    await page.getByLabel("Subresource").fill("scale");
    await manager.fill("autoscaler");
    await pasteText(manifest, "spec: {replicas: 9}");
    await waitForText(result.locator(".diff"), "+  replicas: 9");
    await waitForText(result.locator(".transfers > li"), /autoscaler.*gains/);
  },
);

testPage("a fix edits the manifest, and can be undone", async ({ manifest, result, button, readEditorText }) => {
  const before = await readEditorText(manifest);
  const applyFix = async () => {
    await button("Remove replicas from the manifest").click();
    await result.locator(".verdict.good").waitFor();
    await waitForNoText(manifest, "replicas");
  };
  await applyFix();
  await button("Undo").click();
  await result.locator(".verdict.danger").waitFor();
  await applyFix();
  await manifest.press("ControlOrMeta+z");
  assert.equal(await readEditorText(manifest), before);
});

testPage("a fix's commands are copied", async ({ result, button, readClipboard }) => {
  await button("Six pods become one").click();
  await waitForText(result.locator(".card"), /reset \.spec\.replicas/);
  await button("Copy commands").first().click();
  await button("Copied").waitFor();
  assert.match(await readClipboard(), /"replicas":6.* kubectl apply --server-side --field-manager=handover/);
});

testPage("caveats are listed with the prediction", async ({ result, enterInputs }) => {
  await enterInputs({ live: applyAs(createWidget("size: 1"), "ci"), manifest: createWidget("size: 2") });
  await waitForText(result.locator("#prediction .section"), /Not known offline.*Widget/);
});

testPage("many deletions hide no conflict", async ({ result, enterInputs, button }) => {
  const keys = Array.from({ length: 25 }, (_, index) => `  key-${index}: x\n`).join("");
  const live = applyAs(createConfigMap(keys), "many", createSharedConfigMap());
  await enterInputs({ live, manifest: createConfigMap("  mode: slow\n"), manager: "many" });
  await waitForText(result.locator(".card"), /conflict \.data\.mode/);
  await button("Show more (5 left)").click();
  assert.equal(await result.locator(".card").count(), 26);
});
