// The connection to the worker that runs the engine.
import { type Remote, transfer, wrap } from "comlink";
import { fetchAsset, startOptions } from "../host.js";
import type { WorkerApi } from "../worker/main.js";

async function startWorker(): Promise<Remote<WorkerApi>> {
  const [script, wasm] = await Promise.all([
    fetchAsset("worker.js").then((response) => response.text()),
    fetchAsset(startOptions.wasm ?? "fieldlens_bg.wasm").then((response) => response.arrayBuffer()),
  ]);
  // A worker inherits the page's Content-Security-Policy only when it starts from a blob.
  const worker = new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" })));
  const api = wrap<WorkerApi>(worker);
  await api.init(transfer(wasm, [wasm]));
  return api;
}

export const engine: Promise<Remote<WorkerApi>> = startWorker();
