// The visualiser in Chromium: the first view's size, edit to result, and the main thread while a dump loads.
import { existsSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { toYaml } from "fieldlens";
import { launchBrowser } from "../tests/support/browser.mjs";
import { getPageParts, pickFiles, startUi } from "../tests/support/page.mjs";
import { createDump, DUMP_OBJECT_COUNT } from "./footprint.mjs";
import { computeMedian, formatNumber, printTable } from "./lib/measure.mjs";
import { resolveFromRoot, writeTempFile } from "./lib/scratch.mjs";
import { MANAGER } from "./lib/workloads.mjs";

const [WARM_UP_COUNT, EDIT_COUNT] = [20, 41];
const EDIT_TARGETS = { deployment: "16 ms", "pod-heavy": "50 ms" };

async function measureFirstView(page, url) {
  const resourceUrls = new Set([new URL("icon.svg", url).href]);
  page.on("request", (request) => request.url().startsWith("http") && resourceUrls.add(request.url()));
  await page.goto(url);
  await page.locator(".card").first().waitFor();
  let bytes = 0;
  for (const resourceUrl of resourceUrls)
    bytes += gzipSync(await (await fetch(resourceUrl)).arrayBuffer(), { level: 9 }).length;
  return [`the first view, ${resourceUrls.size} files gzipped`, `${formatNumber(bytes / 1000)} KB`, ""];
}

/** In the page: from the next key press until the new result is in the document and laid out. */
function timeNextEdit() {
  window.editLatency = new Promise((resolve) => {
    const onKey = ({ timeStamp }) => {
      const observer = new MutationObserver(() => {
        observer.disconnect();
        document.body.getBoundingClientRect();
        resolve(performance.now() - timeStamp);
      });
      observer.observe(document.getElementById("prediction"), { childList: true, subtree: true });
    };
    addEventListener("keydown", onKey, { once: true, capture: true });
  });
}

/** Types into a label's value, without force, so that each result has a conflict whose fixes are simulated. */
async function measureEditLatency(page, name, { live, desired }) {
  const { manifest, manager, button } = getPageParts(page);
  const edited = JSON.parse(desired);
  edited.metadata.labels = { ...edited.metadata.labels, "a-typed": "x" };
  await button("Start empty").click();
  await manager.fill(MANAGER);
  await pickFiles(page, page.locator("#open-live"), { "live.yaml": toYaml(live) });
  await page.locator(".owner").first().waitFor();
  await pickFiles(page, page.locator("#open-manifest"), { "manifest.yaml": toYaml(edited) });
  await page.locator(".fix").first().waitFor();
  await manifest.press("ControlOrMeta+Home");
  const line = toYaml(edited)
    .split("\n")
    .findIndex((text) => text.includes("a-typed"));
  for (let index = 0; index < line; index++) await page.keyboard.press("ArrowDown");
  await page.keyboard.press("End");

  const samples = [];
  for (let edit = 0; edit < WARM_UP_COUNT + EDIT_COUNT; edit++) {
    await page.evaluate(timeNextEdit);
    await page.keyboard.press(edit % 2 === 0 ? "y" : "Backspace");
    samples.push(await page.evaluate(() => window.editLatency));
    await page.waitForTimeout(50);
  }
  await page.locator(".finding", { hasText: /a-typed.*xy/ }).waitFor({ timeout: 1000 });
  const warmSamples = samples.slice(WARM_UP_COUNT);
  const result = `${formatNumber(computeMedian(warmSamples))} ms (slowest ${formatNumber(Math.max(...warmSamples))})`;
  return [`key press to result, ${name}`, result, EDIT_TARGETS[name]];
}

async function measureDumpLoad(page, seed) {
  const { button } = getPageParts(page);
  const text = createDump(seed, DUMP_OBJECT_COUNT);
  await button("Start empty").click();
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button("Open files").click()]);
  const file = writeTempFile("dump.yaml", text);
  await page.evaluate(() => {
    window.longTasks = [];
    const recordTasks = (list) => window.longTasks.push(...list.getEntries().map(({ duration }) => duration));
    new PerformanceObserver(recordTasks).observe({ type: "longtask" });
  });
  const start = performance.now();
  await chooser.setFiles(file);
  await page.locator(".object-rows li").first().waitFor({ timeout: 120_000 });
  const seconds = (performance.now() - start) / 1000;
  await page.waitForTimeout(500);
  // The browser reports only tasks of 50 ms or more.
  const longest = Math.max(0, ...(await page.evaluate(() => window.longTasks)));
  return [
    [
      `a dump of ${DUMP_OBJECT_COUNT} Deployments (${formatNumber(text.length / 1e6)} MB) to its list`,
      `${formatNumber(seconds)} s`,
      "",
    ],
    ["the longest main-thread task meanwhile", longest ? `${formatNumber(longest)} ms` : "under 50 ms", "100 ms"],
  ];
}

export async function benchmarkPage(workloads, seed) {
  if (!existsSync(resolveFromRoot("pkg/dist/www"))) throw new Error("build the page first: node scripts/build.mjs www");
  const [browser, server] = await Promise.all([launchBrowser(), startUi()]);
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    const rows = [await measureFirstView(page, server.url)];
    for (const name of Object.keys(EDIT_TARGETS)) rows.push(await measureEditLatency(page, name, workloads[name]));
    rows.push(...(await measureDumpLoad(page, seed)));
    printTable(
      `The visualiser, in Chromium ${browser.version()}`,
      rows.map(([measure, result, target]) => ({ measure, result, target })),
    );
  } finally {
    server.stop();
    await browser.close();
  }
}
