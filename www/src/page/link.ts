// The fragment of a share link: `#v1:`, then JSON that is deflated and encoded in base64url.
import type { Scene, SchemaFile, Settings } from "../model/scene.js";

export interface SharedScene extends Scene {
  schemas: SchemaFile[];
}

const PREFIX = "#v1:";
/** Stops a short link from inflating until it fills the tab's memory. */
const MAX_JSON_BYTES = 16 << 20;
const TOO_LARGE_MESSAGE = `A link holds at most ${MAX_JSON_BYTES >> 20} MiB of text.`;
const DAMAGED_MESSAGE = "This link is damaged. It may have been truncated when it was copied.";

/** The settings that a link holds. `context` is omitted, as it names the sender's cluster. */
const SETTING_TYPES: Record<Exclude<keyof Settings, "context">, "string" | "boolean"> = {
  manager: "string",
  preset: "string",
  force: "boolean",
  takeOwnership: "boolean",
  serverSide: "boolean",
  prune: "boolean",
  subresource: "string",
  write: "string",
  namespace: "string",
  release: "string",
  kubernetesVersion: "string",
};

export function isShareLink(fragment: string): boolean {
  return /^#v\d+:/.test(fragment);
}

function filterSettings(settings: Settings): Settings {
  const types: Record<string, string> = SETTING_TYPES;
  return Object.fromEntries(
    Object.entries(settings).filter(([key, value]) => value !== undefined && typeof value === types[key]),
  );
}

export async function encodeFragment(shared: SharedScene): Promise<string> {
  const json = new Blob([JSON.stringify({ ...shared, settings: filterSettings(shared.settings) })]);
  if (json.size > MAX_JSON_BYTES) throw new Error(TOO_LARGE_MESSAGE);
  const bytes = await new Response(json.stream().pipeThrough(new CompressionStream("deflate-raw"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join(""));
  return PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export async function decodeFragment(fragment: string): Promise<SharedScene> {
  if (!fragment.startsWith(PREFIX)) throw new Error("This link was made by a newer release of fieldlens.");
  let byteCount = 0;
  const sizeLimit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      byteCount += chunk.length;
      if (byteCount > MAX_JSON_BYTES) controller.error();
      else controller.enqueue(chunk);
    },
  });
  try {
    const binary = atob(fragment.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/"));
    const deflated = new Blob([Uint8Array.from(binary, (character) => character.charCodeAt(0))]);
    const json = new Response(
      deflated.stream().pipeThrough(new DecompressionStream("deflate-raw")).pipeThrough(sizeLimit),
    );
    const {
      live = "",
      manifest = "",
      previous = "",
      settings = {},
      schemas = [],
    }: Partial<SharedScene> = await json.json();
    const texts = [live, manifest, previous, ...schemas.flatMap(({ name, text }) => [name, text])];
    if (texts.some((text) => typeof text !== "string")) throw new TypeError("a text is not a string");
    return { live, manifest, previous, settings: filterSettings(settings), schemas };
  } catch (cause) {
    throw new Error(byteCount > MAX_JSON_BYTES ? TOO_LARGE_MESSAGE : DAMAGED_MESSAGE, { cause });
  }
}
