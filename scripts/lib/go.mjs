// Go programs that tests run, each built once into the cache.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { installFromCondaForge } from "./conda.mjs";
import { cacheDirectory, findProgram, logProgress, root, runProgram } from "./shell.mjs";

/** Compiles without inlining and debug information, for a program whose speed is not measured. */
export const QUICK_COMPILE_FLAG = "-gcflags=all=-l -dwarf=false";

const findGo = async () =>
  findProgram("go") ?? join(await installFromCondaForge({ name: "go", program: "go", packages: ["go-nocgo"] }), "go");

/**
 * The path of the program `name`, built with `flags` from the module in `directory`, which is relative to the
 * project's root. A change to the module's files or to `flags` builds it again.
 */
export async function buildGoProgram({ name, directory, flags = [] }) {
  const cwd = join(root, directory);
  const hash = createHash("sha256").update(flags.join("\0"));
  for (const file of readdirSync(cwd).sort()) hash.update(readFileSync(join(cwd, file)));
  const program = join(cacheDirectory, `${name}-${hash.digest("hex").slice(0, 12)}`, name);
  if (existsSync(program)) return program;
  logProgress(`building ${name} (once; this can take minutes)`);
  const temporaryPath = `${program}.${process.pid}`;
  await runProgram(await findGo(), ["build", "-buildvcs=false", ...flags, "-o", temporaryPath, "."], { cwd });
  renameSync(temporaryPath, program);
  return program;
}

/** The path of the program that `go install` builds from `packageAtVersion`, such as `example.com/cmd/tool@v1.0.0`. */
export async function installGoProgram(packageAtVersion) {
  const [name, version] = packageAtVersion.split("/").at(-1).split("@");
  const directory = join(cacheDirectory, `${name}-${version}`);
  if (!existsSync(join(directory, name))) {
    logProgress(`building ${name} (once)`);
    await runProgram(await findGo(), ["install", packageAtVersion], { env: { GOBIN: directory } });
  }
  return join(directory, name);
}
