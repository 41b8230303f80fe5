// What a program that hosts the page, such as `fieldlens ui` or an editor, may put in its <script id="start">.
import type { SchemaFile, Settings } from "./model/scene.js";

export interface Start {
  live?: string;
  manifest?: string;
  /** The manifests of the previous revision. */
  previous?: string;
  settings?: Settings;
  schemas?: SchemaFile[];
  /** Files to fetch and open, as if they had been dropped on the page. */
  files?: { name: string; url: string }[];
  theme?: "light" | "dark";
  /** Hides the controls that need a browser tab: sharing, the examples and the theme switch. */
  embedded?: boolean;
  /** The URL of the wasm file, if it is not beside the page. */
  wasm?: string;
}

export const startOptions: Start = JSON.parse(document.getElementById("start")?.textContent ?? "{}");

export async function fetchAsset(url: string): Promise<Response> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} could not be loaded (HTTP ${response.status})`);
  return response;
}
