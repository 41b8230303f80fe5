// Runs the built command line as a child process.
import { execFile, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const CLI = fileURLToPath(new URL("../../pkg/dist/cli.js", import.meta.url));

/** A temporary directory with `files`, which is removed on exit. Objects are saved as JSON. */
export function createTempDirectory(files = {}) {
  const directory = mkdtempSync(join(tmpdir(), "fieldlens-cli-"));
  process.once("exit", () => rmSync(directory, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    const isData = typeof content === "string" || ArrayBuffer.isView(content);
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), isData ? content : JSON.stringify(content, null, 2), { mode: 0o755 });
  }
  return directory;
}
process.setMaxListeners(0);

export function runCli(args, { files, input = "", ...options } = {}) {
  const settings = { cwd: createTempDirectory(files), input, encoding: "utf8", maxBuffer: 1 << 28, ...options };
  return spawnSync(process.execPath, [CLI, ...args], settings);
}

/** Runs a shell command line, with both of the package's commands on PATH. */
export function runShell(line, { env = process.env, ...options } = {}) {
  const bin = createTempDirectory();
  for (const name of ["fieldlens", "kubectl-fieldlens"]) symlinkSync(CLI, join(bin, name));
  const PATH = [bin, dirname(process.execPath), env.PATH].join(delimiter);
  return spawnSync("bash", ["--norc", "-o", "pipefail", "-c", line], {
    encoding: "utf8",
    input: "",
    env: { ...env, PATH },
    ...options,
  });
}

/** The output of `blame` as `[margin, text]` pairs. */
export function parseBlameRows(output) {
  return [...output.matchAll(/^([^│\n]*?) *│ ([^\n]*)$/gm)].map(([, margin, text]) => [margin, text]);
}

/** Like `runCli`, but does not block the event loop, so that a server in this process can respond. */
export function runCliAsync(args, { files, ...options } = {}) {
  const settings = { cwd: createTempDirectory(files), maxBuffer: 1 << 28, ...options };
  return new Promise((resolve) => {
    const child = execFile(process.execPath, [CLI, ...args], settings, (_, stdout, stderr) =>
      resolve({ stdout, stderr, status: child.exitCode }),
    );
    child.stdin.end();
  });
}
