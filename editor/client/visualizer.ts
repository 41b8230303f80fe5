// The web page, in a webview. It gets its texts once, inside its HTML, and can reach only the extension's own files.
import { readFile } from "node:fs/promises";
import { ColorThemeKind, Uri, ViewColumn, window } from "vscode";
import type { VisualizerInput } from "../../pkg/src/language-server/protocol.js";
import type { Start } from "../../www/src/host.js";

const POLICY_PATTERN = /<meta\s+http-equiv="Content-Security-Policy"[^>]*>/;
const START_PATTERN = /(?<=<script type="application\/json" id="start">)[^<]*/;

export async function openVisualizer(extension: Uri, title: string, input: VisualizerInput): Promise<void> {
  const dist = Uri.joinPath(extension, "dist");
  const page = await readFile(Uri.joinPath(dist, "www/index.html").fsPath, "utf8");
  const { webview } = window.createWebviewPanel("fieldlens.visualiser", title, ViewColumn.Active, {
    enableScripts: true,
    retainContextWhenHidden: true,
    localResourceRoots: [dist],
  });
  const toWebviewUrl = (path: string): string => webview.asWebviewUri(Uri.joinPath(dist, path)).toString();

  const origin = webview.cspSource;
  const policy = [
    "default-src 'none'",
    `script-src ${origin} 'wasm-unsafe-eval'`,
    `style-src ${origin} 'unsafe-inline'`,
    `img-src ${origin}`,
    `connect-src ${origin}`,
    "worker-src blob:",
  ].join("; ");
  const isLight = [ColorThemeKind.Light, ColorThemeKind.HighContrastLight].includes(window.activeColorTheme.kind);
  const start: Start = {
    live: input.live,
    manifest: input.desired,
    settings: input.settings,
    schemas: input.schemas.map((text, index) => ({ name: `CRD ${index + 1}`, text })),
    theme: isLight ? "light" : "dark",
    embedded: true,
    wasm: toWebviewUrl("fieldlens_bg.wasm"),
  };
  webview.html = page
    .replace(
      POLICY_PATTERN,
      () => `<meta http-equiv="Content-Security-Policy" content="${policy}"><base href="${toWebviewUrl("www")}/">`,
    )
    .replace(START_PATTERN, () => JSON.stringify(start).replaceAll("<", "\\u003c"));
}
