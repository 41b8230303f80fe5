// Finds or installs the Firefox that tests drive through WebDriver BiDi.
import { existsSync } from "node:fs";
import { findProgram, logProgress, ScriptError, tryRun } from "./shell.mjs";

const MAC_FIREFOX = "/Applications/Firefox.app/Contents/MacOS/firefox";

function findFirefox() {
  return [process.env.FIREFOX, findProgram("firefox-esr", "firefox"), MAC_FIREFOX].find(
    (path) => path && existsSync(path),
  );
}

async function installWithApt() {
  if (process.getuid?.() !== 0 || !findProgram("apt-get")) return undefined;
  logProgress("installing Firefox with apt-get (once)");
  const runApt = (...args) => tryRun("apt-get", ["-qq", ...args], { env: { DEBIAN_FRONTEND: "noninteractive" } });
  await runApt("update");
  await runApt("install", "--no-install-recommends", "firefox-esr");
  return findFirefox();
}

export async function getFirefoxPath() {
  const path = findFirefox() ?? (await installWithApt());
  if (!path) throw new ScriptError("Firefox is needed: install it, or set FIREFOX to its path");
  return path;
}
