// Usage: node probe.mjs start|memory|leak|stream OPERATION LIBRARY LIVE_FILE DESIRED_FILE
// Measures in a fresh process what a warm process would hide, and prints it as JSON.
import { readFileSync } from "node:fs";
import { OPERATIONS } from "./operations.mjs";

const [probeMode, name, specifier, ...files] = process.argv.slice(2);
const [live, desired] = files.map((file) => readFileSync(file, "utf8"));

// The package does not export its instance.
let memory;
WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
  construct(Instance, args) {
    const instance = new Instance(...args);
    if (instance.exports.__wbindgen_malloc) memory = instance.exports.memory;
    return instance;
  },
});

const start = performance.now();
const library = await import(specifier);
const runOperation = (body, force) => OPERATIONS[name](library, live, body, force);

if (probeMode === "start") {
  runOperation(desired);
  console.log(performance.now() - start);
} else if (probeMode === "memory") {
  library.listKubernetesVersions();
  const before = memory.buffer.byteLength;
  runOperation(desired);
  console.log(memory.buffer.byteLength - before);
} else {
  const history = probeMode === "stream" ? library.startHistory() : undefined;
  const revisions = history && [live, runOperation(desired).object];
  const sizes = [];
  for (let call = 1; call <= 100_000; call++) {
    try {
      if (history) history.add(revisions[call % 2]);
      else runOperation(call % 3 ? desired : "kind: [", call % 2 === 0);
    } catch (error) {
      if (error.code !== "syntax") throw error;
    }
    if (call === 10_000 || call === 100_000) {
      globalThis.gc();
      sizes.push({ call, wasm: memory.buffer.byteLength, heap: process.memoryUsage().heapUsed });
    }
  }
  console.log(JSON.stringify(sizes));
}
