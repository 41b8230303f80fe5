// Finds or obtains the browser that tests, screenshots and page benchmarks drive.
import { existsSync } from "node:fs";
import { findProgram, logProgress, ScriptError, tryRun } from "./shell.mjs";
import { runNpmBinary } from "./toolchain.mjs";

const MAC_CHROME = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";

async function findChromium() {
  const { chromium } = await import("playwright-core");
  const onPath = findProgram("chromium", "chromium-browser", "google-chrome", "google-chrome-stable");
  return [process.env.CHROMIUM, onPath, MAC_CHROME, chromium.executablePath()].find((path) => path && existsSync(path));
}

/** Root is usually in a container, which also lacks the libraries that a downloaded browser links to. */
async function installWithApt() {
  if (process.getuid?.() !== 0 || !findProgram("apt-get")) return;
  logProgress("installing Chromium with apt-get (once)");
  const runApt = (...args) => tryRun("apt-get", ["-qq", ...args], { env: { DEBIAN_FRONTEND: "noninteractive" } });
  await runApt("update");
  await runApt("install", "--no-install-recommends", "chromium", "fonts-dejavu-core", "fonts-liberation");
  return findChromium();
}

async function installWithPlaywright() {
  logProgress("downloading Chromium with Playwright (once)");
  return runNpmBinary("playwright-core", "playwright-core", ["install", "--no-shell", "chromium"]).then(
    findChromium,
    () => {},
  );
}

export async function getChromiumPath() {
  const path = (await findChromium()) ?? (await installWithApt()) ?? (await installWithPlaywright());
  if (!path) throw new ScriptError("a browser is needed: install Chromium or Chrome, or set CHROMIUM to its path");
  return path;
}
