// Usage: node scripts/lint.mjs [--write] [--no-build]
// Checks formatting, lints and types. --write applies the formatters' and Biome's fixes and checks no more.
import { runNode, runProgram, runScript } from "./lib/shell.mjs";
import { installNpmPackages, installRust, runNpmBinary, WASM_TARGET } from "./lib/toolchain.mjs";

const shouldWrite = process.argv.includes("--write");
const getManifestFlags = (directory) => ["--manifest-path", `${directory}/Cargo.toml`];

await runScript(async () => {
  await Promise.all([installNpmPackages(), installRust()]);
  for (const crate of [".", "fuzz"])
    await runProgram("cargo", ["fmt", ...getManifestFlags(crate), ...(shouldWrite ? [] : ["--check"])]);
  await runNpmBinary("@biomejs/biome", "biome", ["check", "--error-on-warnings", ...(shouldWrite ? ["--write"] : [])]);
  if (shouldWrite) return;

  await runProgram("cargo", ["clippy", "--all-targets", "--", "--deny", "warnings"]);
  const wasmFlags = ["--target", WASM_TARGET, "--all-features", "--lib", "--test", "wasm"];
  await runProgram("cargo", ["clippy", ...wasmFlags, "--", "--deny", "warnings"]);
  await runProgram("cargo", ["clippy", ...getManifestFlags("fuzz"), "--", "--deny", "warnings"], {
    env: { RUSTFLAGS: "--cfg fuzzing" },
  });
  // The TypeScript source is typed against the generated glue.
  if (!process.argv.includes("--no-build")) await runNode(["scripts/build.mjs", "--dev", "engine"]);
  await runNpmBinary("typescript", "tsc", ["--project", "tsconfig.json"]);
});
