import assert from "node:assert/strict";
import axe from "axe-core";
import { parse } from "yaml";
import { renderElement, startElementHost } from "../support/element-host.mjs";
import { applyAs, createConfigMap, createSecret, createSharedConfigMap } from "./fixtures.mjs";
import { testPage, waitForNoText, waitForText } from "./harness.mjs";

const MANIFEST = createConfigMap("  color: red\n  mode: slow\n  size: big\n");

function testElement(name, run) {
  const runInHost = async ({ page }) => {
    const host = await startElementHost();
    try {
      await page.goto(host.url);
      const render = (id, properties) => page.evaluate(renderElement, { id, ...properties });
      await run({ page, host, render, first: page.locator("#first"), second: page.locator("#second") });
    } finally {
      host.stop();
    }
  };
  testPage(`element: ${name}`, runInHost, { url: null });
}

testElement(
  "two elements show ownership and conflicts with one engine",
  async ({ page, host, render, first, second }) => {
    const { diff } = await render("first", {
      live: parse(createSharedConfigMap()),
      manifest: MANIFEST,
      options: { manager: "ci" },
    });
    assert.equal(diff.verdict, "conflict");
    await waitForText(first.locator(".card"), /conflict \.data\.mode/);
    await waitForText(first.locator(".marked"), "mode: fast");
    const [line, marker] = await Promise.all(
      [first.locator(".marked"), first.locator(".owner", { hasText: "editor" })].map((part) => part.boundingBox()),
    );
    assert.ok(Math.abs(line.y - marker.y) < 4, "the gutter is aligned with its line");
    await render("second", { live: applyAs(createConfigMap("  a: b\n", "other"), "helm") });
    await waitForText(second.locator(".owner"), "helm");
    await waitForNoText(first, "helm");
    assert.equal(host.requestedFiles.filter((name) => name.endsWith(".wasm")).length, 1);

    await page.evaluate(axe.source);
    const { violations } = await page.evaluate(() => axe.run("#first", { resultTypes: ["violations"] }));
    assert.deepEqual(
      violations.map(({ id }) => id),
      [],
    );
  },
);

testElement("selecting a field or a manager dispatches an event", async ({ page, render, first }) => {
  await render("first", { live: createSharedConfigMap() });
  await first.evaluate((element) => {
    window.selections = [];
    element.addEventListener("fieldselect", ({ detail }) => window.selections.push(detail.path));
    element.addEventListener("managerselect", ({ detail }) => window.selections.push(detail.label));
  });
  await first.getByText("mode:").click();
  await waitForText(first.locator(".why"), /\.data\.mode.*editor/);
  await first.getByRole("button", { name: "ci 2" }).click();
  assert.deepEqual(await page.evaluate(() => window.selections), [".data.mode", "ci"]);
});

testElement("a Secret is hidden until revealed, and again for the next object", async ({ render, first }) => {
  await render("first", { live: applyAs(createSecret("first"), "ci") });
  await waitForText(first.locator(".cm-line"), /password: $/);
  await first.getByRole("button", { name: "Reveal Secret values" }).click();
  await waitForText(first, btoa("first"));
  await render("first", { live: applyAs(createSecret("second"), "ci") });
  await waitForText(first.locator(".cm-line"), /password: $/);
});

testElement(
  "it follows the host's theme, and no other style crosses the shadow root",
  async ({ page, render, first }) => {
    await render("first", { live: createSharedConfigMap() });
    const getBackground = (selector) =>
      first
        .locator(selector)
        .first()
        .evaluate((node) => getComputedStyle(node).backgroundColor);
    assert.ok(await first.getByRole("button", { name: "ci 2" }).isVisible());
    assert.equal(await getBackground(".frame"), "rgb(255, 255, 255)");
    await page.addStyleTag({ content: ":root { color-scheme: dark; }" });
    assert.equal(await getBackground(".frame"), "rgb(22, 26, 33)");
    await page.addStyleTag({ content: "main { --fieldlens-background: rgb(1, 2, 3); }" });
    assert.equal(await getBackground(".frame"), "rgb(1, 2, 3)");
    assert.equal(await page.evaluate(() => getComputedStyle(document.body).margin), "8px");
  },
);

testElement("unusable input is displayed and reported", async ({ render, first }) => {
  const { errors } = await render("first", { live: "kind: [" });
  assert.deepEqual(
    errors.map(({ code }) => code),
    ["syntax"],
  );
  await first.locator(".notice.danger").waitFor();
});
