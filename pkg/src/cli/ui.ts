// `fieldlens ui`: the visualiser, served on loopback.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, extname } from "node:path";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { defineCommand, type Options } from "./command.js";
import { CliError } from "./errors.js";
import { type InputSource, resolveSources } from "./files.js";
import { print } from "./terminal.js";

const DEFAULT_PORT = 4780;
const WASM = "fieldlens_bg.wasm";
const START = '<script type="application/json" id="start">';

const CONTENT_TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** No other site may frame, embed or cache what is served. */
const HEADERS = {
  "cache-control": "no-store",
  "content-security-policy": "frame-ancestors 'none'",
  "cross-origin-resource-policy": "same-origin",
  "x-content-type-options": "nosniff",
};

/** Everything that can be requested, by path. A request never names a file on disk. */
type Routes = Map<string, InputSource["chunks"]>;

function addPage(routes: Routes, base: string, files: InputSource[]): void {
  const site = new URL("./www/", import.meta.url);
  if (!existsSync(site)) throw new CliError("the page has not been built: run `npm run build`");
  for (const name of readdirSync(site)) routes.set(base + name, () => [readFileSync(new URL(name, site))]);
  // The package has only one copy of the wasm file.
  routes.set(base + WASM, () => [readFileSync(new URL(`./${WASM}`, import.meta.url))]);

  for (const [index, { chunks }] of files.entries()) routes.set(`${base}files/${index}`, chunks);
  const start = { files: files.map(({ name }, index) => ({ name: basename(name), url: `files/${index}` })) };
  const json = JSON.stringify(start).replaceAll("<", "\\u003c");
  const page = readFileSync(new URL("index.html", site), "utf8").replace(`${START}{}`, () => START + json);
  routes.set(`${base}index.html`, () => [Buffer.from(page)]);
}

async function handleRequest(routes: Routes, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const sendError = (code: number, text: string): void => void response.writeHead(code, HEADERS).end(`${text}\n`);
  // A site whose own name resolves to 127.0.0.1 would otherwise count as the same origin.
  if (!/^(127\.0\.0\.1|localhost)(:\d+)?$/i.test(request.headers.host ?? "")) return sendError(403, "Use 127.0.0.1.");
  if (request.method !== "GET" && request.method !== "HEAD") return sendError(405, "Method not allowed.");
  const path = (request.url ?? "").replace(/\?.*/, "").replace(/\/$/, "/index.html");
  const chunks = routes.get(path);
  if (!chunks) return sendError(404, "Not found.");
  response.writeHead(200, { ...HEADERS, "content-type": CONTENT_TYPES[extname(path)] ?? "text/plain" });
  await pipeline(Readable.from(chunks()), response);
}

async function listen(server: Server, requestedPort: string | undefined): Promise<number> {
  if (requestedPort !== undefined && !(/^\d+$/.test(requestedPort) && Number(requestedPort) < 65536))
    throw new CliError(`the port must be a number up to 65535, not ${requestedPort}`);
  try {
    await once(server.listen(Number(requestedPort ?? DEFAULT_PORT), "127.0.0.1"), "listening");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EADDRINUSE") throw error;
    if (requestedPort !== undefined) throw new CliError(`port ${requestedPort} is in use: choose another with --port`);
    return listen(server, "0");
  }
  return (server.address() as AddressInfo).port;
}

/** A pipe can be read only once, but the page may be reloaded. */
async function bufferStream(source: InputSource): Promise<InputSource> {
  if (source.bytes) return source;
  const content = await buffer(Readable.from(source.chunks()));
  return { ...source, chunks: () => [content] };
}

export const ui = defineCommand({
  name: "ui",
  usage: ["[FILE...] [--port PORT]"],
  about: `Serves the visualiser on the loopback interface, until you press Ctrl+C. It opens the files, directories or standard
input (-) that you specify, and classifies them as live objects, manifests and schemas. Reload the page to read them again.`,
  examples: ["$0 ui live.yaml deploy.yaml", "kubectl get all -A -o json --show-managed-fields | $0 ui -"],
  flags: ["port"],
  bare: true,
  run: serveVisualizer,
});

async function serveVisualizer(operands: string[], options: Options): Promise<number> {
  const files = operands.length > 0 ? await Promise.all(resolveSources(operands, "objects").map(bufferStream)) : [];

  const routes: Routes = new Map();
  addPage(routes, "/", []);
  // Other users of this machine can reach the port too, so the files are at a random path.
  const base = files.length > 0 ? `/${randomUUID()}/` : "/";
  if (files.length > 0) addPage(routes, base, files);

  const server = createServer((request, response) =>
    handleRequest(routes, request, response).catch(() => response.destroy()),
  );
  const port = await listen(server, options.port ?? (process.env.PORT || undefined));
  await print(`The visualiser is at http://127.0.0.1:${port}${base}\nPress Ctrl+C to stop.`);
  await once(server, "close");
  return 0;
}
