// Fails if the gzipped wasm exceeds `MAX_GZIPPED_BYTES`, which would indicate an accidental dependency.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { WASM_FILE } from "./lib/engine.mjs";
import { root } from "./lib/shell.mjs";

const MAX_GZIPPED_BYTES = 1_500_000;
const wasm = readFileSync(join(root, "pkg/dist", WASM_FILE));
const gzipped = gzipSync(wasm, { level: 9 }).length;
console.log(`${WASM_FILE}: ${wasm.length} bytes, ${gzipped} gzipped, of ${MAX_GZIPPED_BYTES} allowed`);
process.exitCode = gzipped <= MAX_GZIPPED_BYTES ? 0 : 1;
