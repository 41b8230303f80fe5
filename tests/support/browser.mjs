import { chromium } from "playwright-core";
import { getChromiumPath } from "../../scripts/lib/chromium.mjs";

const LAUNCH_FLAGS = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-quic",
  "--disable-gpu",
  "--no-first-run",
];

/** A headless Chromium that makes no requests of its own. The caller closes it. */
export async function launchBrowser(options = {}) {
  return chromium.launch({ executablePath: await getChromiumPath(), args: LAUNCH_FLAGS, ...options });
}
