// The visualiser, served by `fieldlens ui` and driven as a user drives it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { inflateRawSync } from "node:zlib";

export const CLI = fileURLToPath(new URL("../../pkg/dist/cli.js", import.meta.url));

/** Starts `fieldlens ui` on a free port. The caller stops it. */
export async function startUi(args = [], { input = "", port = 0 } = {}) {
  const env = { ...process.env, PORT: String(port) };
  const server = spawn(process.execPath, [CLI, "ui", ...args], { env, stdio: ["pipe", "pipe", "inherit"] });
  server.stdin.end(input);
  const [first] = await Promise.race([once(server.stdout, "data"), once(server, "exit")]);
  const [url] = /http:\S+/.exec(first) ?? [];
  if (!url) throw new Error("fieldlens ui did not start");
  return { url, stop: () => server.kill() };
}

/** The parts of the page, by their accessible names. */
export function getPageParts(page) {
  return {
    live: page.getByLabel("Live object"),
    manifest: page.getByLabel("Desired manifest"),
    manager: page.getByLabel("Field manager"),
    result: page.getByRole("region", { name: "Result" }),
    button: (name) => page.getByRole("button", { name, exact: typeof name === "string" }),
  };
}

/** Replaces an editor's text as pasting over all of it does. */
export async function pasteText(editor, text) {
  await editor.focus();
  await editor.press("ControlOrMeta+a");
  await editor.evaluate((element, pasted) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", pasted);
    element.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, text);
}

/** Picks files, given as contents by name, with one of the page's buttons. */
export async function pickFiles(page, button, files) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button.click()]);
  const payloads = Object.entries(files).map(([name, content]) => ({
    name,
    mimeType: "text/plain",
    buffer: Buffer.from(content),
  }));
  await chooser.setFiles(payloads);
}

export async function dropFile(target, name, text) {
  const dataTransfer = await target.evaluateHandle(
    (_, file) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([file.text], file.name));
      return transfer;
    },
    { name, text },
  );
  await target.dispatchEvent("drop", { dataTransfer });
}

export async function createLink({ page, button }) {
  await button("Share").click();
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();
  const dialogText = await page.getByRole("dialog").textContent();
  await button("Close").click();
  return { link, dialogText, json: String(inflateRawSync(Buffer.from(link.split("#v1:")[1], "base64url"))) };
}
