// Compiles the crate to pkg/gen: one wasm file and its JavaScript glue.
import { createHash } from "node:crypto";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { logProgress, root, runProgram } from "./shell.mjs";
import { installRust, installWasmBindgen, runNpmBinary, WASM_TARGET } from "./toolchain.mjs";

export const WASM_FILE = "fieldlens_bg.wasm";
export const generatedDirectory = join(root, "pkg/gen");

// The reset function gives the API a new instance after a trap.
const BINDGEN_FLAGS = ["--target", "web", "--omit-default-module-path", "--experimental-reset-state-function"];
const OPTIMIZER_FLAGS = ["-O3", "--strip-debug", "--strip-producers"];

/** Panic messages name source files. This removes the builder's home directory from the paths of dependencies. */
function getRemapConfig() {
  const registry = join(process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "registry", "src");
  return ["--config", `target.${WASM_TARGET}.rustflags=${JSON.stringify([`--remap-path-prefix=${registry}=`])}`];
}

/** `npmReady` is awaited late, so that npm packages download while Rust compiles. */
export async function buildEngine({ dev, npmReady }) {
  const profile = dev ? "quick" : "release";
  await installRust();
  // Cargo skips link-time optimization if it also builds the rlib.
  const args = ["rustc", "--lib", "--crate-type", "cdylib", "--target", WASM_TARGET, "--profile", profile];
  await Promise.all([
    installWasmBindgen(),
    runProgram("cargo", [...args, "--features", "small-allocator", ...getRemapConfig()]),
  ]);

  const compiled = resolve(root, process.env.CARGO_TARGET_DIR ?? "target", WASM_TARGET, profile, "fieldlens.wasm");
  const hash = createHash("sha256");
  for (const file of [compiled, import.meta.filename, join(root, "package-lock.json")]) hash.update(readFileSync(file));
  const digest = hash.digest("hex");
  const stamp = join(generatedDirectory, "source.sha256");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === digest) return;

  rmSync(stamp, { force: true });
  await runProgram("wasm-bindgen", [
    ...BINDGEN_FLAGS,
    "--out-dir",
    generatedDirectory,
    "--out-name",
    "fieldlens",
    compiled,
  ]);
  if (!dev) {
    await npmReady;
    logProgress("optimizing the wasm");
    const wasm = join(generatedDirectory, WASM_FILE);
    await runNpmBinary("binaryen", "wasm-opt", [...OPTIMIZER_FLAGS, wasm, "-o", wasm]);
  }
  writeFileSync(stamp, digest);
}
