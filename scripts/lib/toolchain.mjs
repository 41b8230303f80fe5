// Installs missing build dependencies: npm packages, Rust with the wasm target, and wasm-bindgen.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { findInstalledBin, installFromCondaForge } from "./conda.mjs";
import {
  cacheDirectory,
  findProgram,
  logProgress,
  prependToPath,
  readOutput,
  root,
  runNode,
  runProgram,
  tryRun,
} from "./shell.mjs";

export const WASM_TARGET = "wasm32-unknown-unknown";
const RUST_VERSION = "1.100";
const CONDA_RUST = {
  name: `rust-${RUST_VERSION}`,
  program: "rustc",
  packages: [`rust=${RUST_VERSION}`, `rust-std-${WASM_TARGET}=${RUST_VERSION}`],
  alternative: `install Rust with rustup and run \`rustup target add ${WASM_TARGET}\``,
};

const readJson = (...path) => JSON.parse(readFileSync(join(root, ...path), "utf8"));

/** Installs the locked npm packages unless every direct one is there at its locked version. */
export async function installNpmPackages() {
  const { packages } = readJson("package-lock.json");
  const isCurrent = (path) =>
    existsSync(join(root, path, "package.json")) && readJson(path, "package.json").version === packages[path].version;
  if (Object.keys(packages[""].devDependencies).every((name) => isCurrent(`node_modules/${name}`))) return;
  logProgress("installing npm packages");
  // The flags undo what an enclosing `npm install --global` or `--omit=dev` passes down.
  const flags = ["--global=false", "--prefix", ".", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"];
  await runProgram("npm", ["install", "--no-save", ...flags], { shell: process.platform === "win32" });
}

/** Runs a command of an installed npm package. */
export function runNpmBinary(name, command, args, options) {
  const { bin } = readJson("node_modules", name, "package.json");
  return runNode([join(root, "node_modules", name, bin[command] ?? bin), ...args], options);
}

/** Puts a Rust that can compile to WebAssembly first on PATH. */
export async function installRust() {
  if (existsSync(readOutput("rustc", ["--print", "target-libdir", "--target", WASM_TARGET]))) return;
  if (!findInstalledBin(CONDA_RUST) && findProgram("rustup")) {
    logProgress(`adding the ${WASM_TARGET} target`);
    if (await tryRun("rustup", ["target", "add", WASM_TARGET], { stdio: "ignore", timeout: 180_000 })) return;
    logProgress("rustup could not add it");
  }
  prependToPath(await installFromCondaForge(CONDA_RUST));
}

/** Puts wasm-bindgen and its test runner on PATH, at the version in Cargo.lock. */
export async function installWasmBindgen() {
  const [, version] = readFileSync(join(root, "Cargo.lock"), "utf8").match(/name = "wasm-bindgen"\s+version = "(.+)"/);
  const prefix = join(cacheDirectory, `wasm-bindgen-${version}`);
  prependToPath(join(prefix, "bin"));
  if (readOutput("wasm-bindgen", ["--version"]) === `wasm-bindgen ${version}`) return;
  logProgress(`compiling wasm-bindgen ${version} (once)`);
  // Unoptimised and without TLS it compiles several times faster, and still runs in seconds.
  const fastBuildFlags = ["--debug", "--no-default-features", "--config", "profile.dev.debug=false"];
  await runProgram("cargo", [
    "install",
    "--quiet",
    "--locked",
    ...fastBuildFlags,
    "--root",
    prefix,
    `wasm-bindgen-cli@${version}`,
  ]);
}
