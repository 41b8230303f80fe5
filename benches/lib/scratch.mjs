// Temporary files for the measurements that need a separate process.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const directory = mkdtempSync(join(tmpdir(), "fieldlens-bench-"));
process.on("exit", () => rmSync(directory, { recursive: true, force: true }));

export const resolveFromRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export function writeTempFile(name, text) {
  writeFileSync(join(directory, name), text);
  return join(directory, name);
}

export function runProbe(probeMode, name, { live, desired }, library = "fieldlens") {
  const args = [
    "--expose-gc",
    resolveFromRoot("benches/lib/probe.mjs"),
    probeMode,
    name,
    library,
    writeTempFile("live", live),
    writeTempFile("desired", desired),
  ];
  return JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8" }));
}
