// Executable mocks of kubectl and helm, which record how they are run.
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";

/**
 * Creates the program `name`, whose output is `respond(args, input, state)`. `respond` runs in the mock's process, so
 * it cannot use variables of the test. A `state` with `stderr` makes the mock fail, and one with `hangs` makes it hang.
 */
export function createMockProgram(t, name, respond, state) {
  const directory = mkdtempSync(join(tmpdir(), "fieldlens-mock-"));
  t.after(() => rmSync(directory, { recursive: true, force: true }));
  const [path, logPath, statePath] = [name, "runs.jsonl", "state.json"].map((file) => join(directory, file));
  const script = `#!${process.execPath}
const fs = require("node:fs");
const [args, input] = [process.argv.slice(2), fs.readFileSync(0, "utf8")];
const state = JSON.parse(fs.readFileSync(${JSON.stringify(statePath)}, "utf8"));
const run = { args, input, plugins: process.env.HELM_PLUGINS };
fs.appendFileSync(${JSON.stringify(logPath)}, JSON.stringify(run) + "\\n");
if (state.hangs) setTimeout(() => {}, 60_000);
else if (state.stderr) process.exitCode = (console.error(state.stderr), 1);
else console.log((${respond})(args, input, state));
`;
  writeFileSync(path, script, { mode: 0o755 });
  const setState = (next) => writeFileSync(statePath, JSON.stringify(next));
  setState(state);
  const getRuns = () => (existsSync(logPath) ? readFileSync(logPath, "utf8").trim().split("\n").map(JSON.parse) : []);
  return { path, setState, getRuns, env: { ...process.env, PATH: directory + delimiter + process.env.PATH } };
}
