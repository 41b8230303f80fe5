// A page that uses the built custom element, with no bundler.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";

const DIST = new URL("../../pkg/dist/", import.meta.url);
const CONTENT_TYPES = {
  "element.js": "text/javascript",
  "web.js": "text/javascript",
  "fieldlens_bg.wasm": "application/wasm",
};
const PAGE = `<!doctype html><html lang="en"><title>Host</title><link rel="icon" href="data:,">
<style>.chip, button { display: none !important; } body { --tint: red; }</style>
<main><fieldlens-view id="first"></fieldlens-view><fieldlens-view id="second"></fieldlens-view></main>`;

/** Serves two elements. The page defines them once it imports `./element.js`. The caller stops the server. */
export async function startElementHost() {
  const requestedFiles = [];
  const server = createServer(async ({ url }, response) => {
    const name = url.slice(1);
    if (!(name in CONTENT_TYPES)) return response.writeHead(200, { "content-type": "text/html" }).end(PAGE);
    requestedFiles.push(name);
    response.writeHead(200, { "content-type": CONTENT_TYPES[name] }).end(await readFile(new URL(name, DIST)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    requestedFiles,
    stop: () => server.close().closeAllConnections(),
  };
}

/** Runs in the page: assigns `properties` to the element `id`, and resolves to the detail of its `result` event. */
export async function renderElement({ id, ...properties }) {
  const element = document.getElementById(id);
  const result = new Promise((resolve) => element.addEventListener("result", ({ detail }) => resolve(detail)));
  Object.assign(element, properties);
  await import("./element.js");
  return result;
}
