import assert from "node:assert/strict";
import { deflateRawSync } from "node:zlib";
import { createLink, pasteText } from "../support/page.mjs";
import { applyAs, createSecret, createWidget, patchAs } from "./fixtures.mjs";
import { testPage, waitForNoText, waitForText } from "./harness.mjs";

/** Made by release 0.1. It must open in every later one. */
const VERSION_1 =
  "#v1:tVPBjtMwEP2V0ZzTki4SQr6tWCFxACEoRYJw8DqT7LCJbdlOtyXKv6PYTTftQrWXlXKZ58nMe09vemx4SyhQWt6Q82y0gO2q0KUMUhQaQJnGdE6Ao3IsW1OSgEr6MFae_5CAW64Lfc-6FPDO6Irrj9IWuqUgH6c4koGNXnNLPsjWCijwKr96s8hXi3y1znMRvx8Fxi1Sy5rK90xN6eOABZwzBACoYsN6b0lAat6cvGxWIpUAlTiSmYDEvh8SlnY6Acb6hBhLLrIWcG1ts38pHpPFE5OL7BT_nxxA4JYuW_sSAlIonlClkoNxT-h-s6UM9Fy-Wo4dnkJgXfsJ8VaqEb4zttCYYSs1V-TDP5J8OZjPGH_5FHxjHs5OATOcBqLo8eAHClSMGVbGKUIRXEdDhl7dUSs9ip89jptR4AOXNQW_3Mu2wQwD7c5lScu0C6THyi_v3_olm1czrZ0Ppv1C3nRO0Q1VrHm0fiYd-iR82kU72dqGlsq0Q6G9JRUV1850VsDsNUpVZszJp8mo8mibgD5R-B7nZmCbzsnmuCcmZJtkTHediExB9OS2VAoY7TkgwThZ0wkUTTtG0FjS158_bF5_PcUBQgy0uf1NKjyi1o1pDEx-1goQVUM__yeb90J_OMnUwTpQTW4YhkLj8Gv4Cw";

testPage("the policy stops the page and its worker from reaching another origin", async ({ page, baseUrl }) => {
  // The same server under its other name.
  const otherOrigin = baseUrl.replace("127.0.0.1", "localhost");
  const getBlockingDirective = (url) =>
    new Promise((resolve) => {
      addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
      fetch(url, { mode: "no-cors" }).then(
        () => resolve("nothing"),
        () => setTimeout(resolve, 1000, "the network"),
      );
    });
  assert.equal(await page.evaluate(getBlockingDirective, otherOrigin), "connect-src");
  assert.equal(await page.workers()[0].evaluate(getBlockingDirective, otherOrigin), "connect-src");
});

testPage("nothing is stored, and the URL never contains the texts", async (parts) => {
  const { page, baseUrl, button } = parts;
  await button("Dark theme").click();
  await createLink(parts);
  assert.deepEqual(await page.context().storageState({ indexedDB: true }), { cookies: [], origins: [] });
  assert.deepEqual(await page.evaluate(async () => [sessionStorage.length, await caches.keys()]), [0, []]);
  assert.equal(page.url(), baseUrl);
});

testPage("Secret values are hidden until revealed", async ({ page, live, manifest, result, enterInputs, button }) => {
  await enterInputs({
    live: applyAs(createSecret("old-pass"), "ci"),
    manifest: createSecret("new-pass"),
    manager: "other",
  });
  await waitForText(result.locator(".card"), ".data.password");
  await live.getByText("password:").click();
  await waitForText(page.locator("#why"), ".data.password");
  await button("ci 1").click();
  await button("Show its configuration").click();
  await waitForText(page.getByRole("dialog"), "password");
  assert.equal(await page.getByRole("dialog").getByRole("button", { name: "Copy" }).count(), 0);
  assert.doesNotMatch(await page.content(), new RegExp(`old-pass|${btoa("old-pass")}`));
  assert.doesNotMatch(await result.innerHTML(), new RegExp(`new-pass|${btoa("new-pass")}`));

  await button("Close").click();
  await button("Reveal Secret values").click();
  await waitForText(result, btoa("new-pass"));
  await waitForText(live, btoa("old-pass"));

  await manifest.press("ControlOrMeta+End");
  await manifest.pressSequentially("half: [");
  await waitForText(result, "Stale");
  await button("Hide Secret values").click();
  await waitForNoText(result, btoa("new-pass"));
});

testPage("a link contains the inputs, and no Secret value", async (parts) => {
  const { page, manifest, manager, result, enterInputs, button } = parts;
  const values = new RegExp(["old-pass", "new-pass"].flatMap((value) => [value, btoa(value)]).join("|"));
  await enterInputs({
    live: applyAs(createSecret("old-pass"), "ci"),
    manifest: createSecret("new-pass"),
    manager: "other",
  });
  await button("Reveal Secret values").click();
  const { link, dialogText, json } = await createLink(parts);
  assert.match(dialogText, /The live text.*The manifest.*2 Secret values, replaced/);
  assert.doesNotMatch(json, values);

  await pasteText(manifest, "stringData: {password: new-pass}");
  assert.doesNotMatch((await createLink(parts)).json, values);
  await pasteText(manifest, 'stringData: {password: "new-pass');
  await button("Share").click();
  await waitForText(page.getByRole("dialog"), "No link was made");
  await button("Close").click();

  await button("Start empty").click();
  await page.goto(link);
  await waitForText(result.locator(".card"), /conflict \.data\.password/);
  assert.equal(await manager.inputValue(), "other");
});

testPage(
  "a version 1 link opens, and an invalid link gives an error message",
  async ({ page, baseUrl, manager, result }) => {
    await page.goto(baseUrl + VERSION_1);
    await waitForText(result.locator(".card"), /taken \.data\.mode/);
    assert.equal(await manager.inputValue(), "ci");
    await waitForText(page.locator("#schemas"), "widgets.yaml");

    const encodeFragment = (text) => `#v1:${deflateRawSync(text).toString("base64url")}`;
    for (const [fragment, message] of [
      [VERSION_1.slice(0, -30), "damaged"],
      ["#v2:AAAA", "newer release"],
      [encodeFragment('{"live":7}'), "damaged"],
      [encodeFragment(JSON.stringify({ live: " ".repeat(17 << 20) })), "at most 16 MiB"],
    ]) {
      await page.goto(baseUrl + fragment);
      await waitForText(page.locator("#notice"), message);
    }
  },
  { url: null },
);

testPage("HTML in names, keys and values stays text", async ({ page, live, result, enterInputs, button }) => {
  const html = "<em id=mine>`<b>x</b>`</em>";
  const first = applyAs(createWidget(`'${html}': one`), "ci");
  await enterInputs({
    live: patchAs(first, { spec: { [html]: html } }, html),
    manifest: createWidget(`'${html}': two`),
  });
  await waitForText(result.locator(".card .path"), html);
  await waitForText(result.locator(".card .chip"), html);
  await live.locator(".marked").first().click();
  await waitForText(page.locator("#why .path"), html);
  await button(/<em/).first().click();
  await button("Show its configuration").click();
  await waitForText(page.getByRole("dialog"), html);
  assert.equal(await page.locator("em, #mine").count(), 0);
});
