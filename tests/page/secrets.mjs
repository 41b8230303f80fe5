import assert from "node:assert/strict";
import { createLink, pasteText, pickFiles } from "../support/page.mjs";
import { CANARY_PATTERN, generateCorruptedPairs } from "../support/secrets.mjs";
import { applyAs, createSecret } from "./fixtures.mjs";
import { testPage, waitForText } from "./harness.mjs";

/** Records each DOM state that contains a canary, however briefly. Returns a function that reads the record. */
async function watchForCanaries(page) {
  await page.evaluate((source) => {
    window.leaks = [];
    const recordLeaks = () =>
      window.leaks.push(...(document.body.innerHTML.match(new RegExp(`.{0,80}(${source})`)) ?? []));
    new MutationObserver(recordLeaks).observe(document.body, {
      subtree: true,
      childList: true,
      characterData: true,
      attributes: true,
    });
  }, CANARY_PATTERN.source);
  return () => page.evaluate(() => window.leaks);
}

testPage("property: no canary reaches the DOM, however the text is cut, joined or mis-indented", async (parts) => {
  const { page, verdict, enterInputs } = parts;
  const readLeaks = await watchForCanaries(page);
  for (const { live, manifest, description } of generateCorruptedPairs(20)) {
    await enterInputs({ live, manifest });
    await page.locator(".pending").first().waitFor({ state: "detached" });
    await waitForText(verdict, /\S/);
    assert.deepEqual(await readLeaks(), [], description);
  }
});

testPage("a Secret with a shell prompt, or from a file, is never displayed", async (parts) => {
  const { page, live, manifest, verdict, button } = parts;
  const readLeaks = await watchForCanaries(page);
  await pasteText(live, `$ kubectl get secret db -o yaml\n${applyAs(createSecret("CANARY"), "ci")}`);
  await waitForText(verdict, "shell prompt");
  await waitForText(live, /password:.*name: db/);
  await pickFiles(page, button("Open files"), {
    "a.yaml": applyAs(createSecret("CANARY-a"), "ci"),
    "b.yaml": createSecret("CANARY-b"),
  });
  await waitForText(manifest, "password:");
  await waitForText(verdict, ".data.password");
  assert.doesNotMatch((await createLink(parts)).json, CANARY_PATTERN);
  assert.deepEqual(await readLeaks(), []);
});

testPage("pasting another Secret turns Reveal off", async ({ page, live, enterInputs, button }) => {
  await enterInputs({ live: applyAs(createSecret("first"), "ci") });
  await button("Reveal Secret values").click();
  await waitForText(live, btoa("first"));
  const readLeaks = await watchForCanaries(page);
  await pasteText(live, applyAs(createSecret("CANARY"), "ci"));
  await button("Reveal Secret values").waitFor();
  await live.locator('.mask[title^="Reveal"]').waitFor();
  assert.deepEqual(await readLeaks(), []);
});

testPage("a value that the user types stays visible", async ({ manifest, result, enterInputs }) => {
  await enterInputs({ live: applyAs(createSecret("first"), "ci"), manifest: createSecret("first") });
  await waitForText(manifest, "password:");
  await manifest.pressSequentially("  user: YWRtaW4=");
  await waitForText(result.locator(".finding"), /added \.data\.user/);
  await waitForText(manifest, "user: YWRtaW4=");
  assert.ok(!(await manifest.innerText()).includes(btoa("first")));
});
