// Real VS Code with the packed extension installed, in a browser.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { root } from "../../scripts/lib/shell.mjs";
import { launchBrowser } from "../support/browser.mjs";
import { writeFiles } from "../support/language-server.mjs";
import { findFreePorts } from "../support/ports.mjs";
import { installCodeServer } from "../support/programs.mjs";

const TIMEOUT_MS = 120_000;
const RETRY_MS = 15_000;
const SCREENSHOTS = join(root, "editor/dist/screenshots");

const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.enableExperiments": false,
  "workbench.editor.enablePreview": false,
  "workbench.editor.useModal": "off",
  "telemetry.telemetryLevel": "off",
  "chat.disableAIFeatures": true,
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "json.schemaDownload.enable": false,
  "editor.hover.above": false,
  "editor.minimap.enabled": false,
  "editor.stickyScroll.enabled": false,
  "remote.autoForwardPorts": false,
  "window.dialogStyle": "custom",
  "files.autoSave": "off",
  "security.workspace.trust.startupPrompt": "never",
};

/** Returns the first truthy result of `probe`. */
export async function waitUntil(probe) {
  const deadline = Date.now() + TIMEOUT_MS;
  for (;;) {
    let cause;
    const result = await probe().catch((error) => {
      cause = error;
    });
    if (result) return result;
    if (Date.now() > deadline) throw new Error(`timed out waiting for ${probe}`, { cause });
    await sleep(250);
  }
}

/** Repeats `action` until `locator` is visible. A busy workbench drops a click on a lens that it is redrawing, or closes a menu. */
export const repeatUntilVisible = (action, locator) =>
  waitUntil(async () => {
    if (!(await locator.first().isVisible())) await action();
    await locator.first().waitFor({ timeout: RETRY_MS });
    return true;
  });

/** Opens a new, untrusted workspace that holds `files`. `env` is that of the editor, and so of kubectl. */
export async function startWorkbench(files, env) {
  const bin = await installCodeServer();
  const home = mkdtempSync(join(tmpdir(), "fieldlens-vscode-"));
  const directory = join(home, "shop");
  writeFiles(directory, files);
  writeFiles(home, { "data/User/settings.json": JSON.stringify(SETTINGS) });
  mkdirSync(SCREENSHOTS, { recursive: true });

  const program = join(bin, "code-server");
  const stateFlags = ["--user-data-dir", join(home, "data"), "--extensions-dir", join(home, "extensions")];
  const isolated = {
    // Keeps VS Code from replacing PATH with that of a login shell.
    VSCODE_CLI: "1",
    EXTENSIONS_GALLERY: "{}",
    XDG_CONFIG_HOME: join(home, "config"),
    XDG_DATA_HOME: join(home, "xdg"),
  };
  const options = { env: { ...env, ...isolated, PATH: bin + delimiter + env.PATH } };
  await promisify(execFile)(
    program,
    [...stateFlags, "--install-extension", join(root, "editor/fieldlens.vsix")],
    options,
  );

  const address = `127.0.0.1:${(await findFreePorts(1))[0]}`;
  const offlineFlags = ["--disable-telemetry", "--disable-update-check", "--disable-proxy"];
  const flags = [...stateFlags, ...offlineFlags, "--auth", "none", "--bind-addr", address];
  const server = spawn(program, flags, { ...options, detached: true, stdio: "ignore" });
  server.unref();
  const killServer = () => server.exitCode === null && process.kill(-server.pid, "SIGKILL");
  process.once("exit", killServer);
  await waitUntil(async () => (await fetch(`http://${address}/healthz`)).ok);

  const browser = await launchBrowser();
  const page = await browser.newPage({ viewport: { width: 1400, height: 680 } });
  page.setDefaultTimeout(TIMEOUT_MS);

  const findChoice = (label) => page.locator(".quick-input-list .monaco-list-row", { hasText: label }).first();
  const selectChoice = (label) => findChoice(label).click({ timeout: RETRY_MS });
  /** The group of editors that has the focus, or had it last. */
  const editor = page.locator(".editor-group-container.active").last();

  /** Types `query` into the quick input, and selects the choice with `label`. */
  async function selectFromQuickInput(query, label) {
    await repeatUntilVisible(async () => {
      // An open palette keeps its list, although commands may have been registered since.
      await page.keyboard.press("Escape");
      await page.keyboard.press("F1");
      await page.locator(".quick-input-box input").fill(query, { timeout: RETRY_MS });
    }, findChoice(label));
    await selectChoice(label);
  }

  return {
    page,
    directory,
    findChoice,
    selectChoice,
    editor,
    findWord: (text) => editor.locator(".view-line span span", { hasText: text }).first(),
    findLens: (text) => editor.locator(".codelens-decoration").getByText(text).first(),
    loadWorkspace: () => page.goto(`http://${address}/?folder=${encodeURIComponent(directory)}`),
    openFile: (name) => page.getByRole("treeitem", { name }).first().click(),
    readWorkspaceFile: (name) => readFile(join(directory, name), "utf8"),
    saveScreenshot: (name) => page.screenshot({ path: join(SCREENSHOTS, `${name}.png`) }),
    runCommand: (title) => selectFromQuickInput(`>${title}`, title),
    quickOpen: (path) => selectFromQuickInput(path, basename(path)),
    async stop() {
      await browser.close();
      process.off("exit", killServer);
      server.ref();
      if (killServer()) await once(server, "exit");
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
