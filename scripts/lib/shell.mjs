// Running programs. Build scripts start before any npm package exists, so this uses Node alone.
import { spawn, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const cacheDirectory = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "fieldlens");

/** An expected failure, whose message is printed without a stack trace. */
export class ScriptError extends Error {}

/** Progress goes to standard error, because `npm pack --json` uses standard output. */
export const logProgress = (message) => console.error(`fieldlens: ${message}`);

/** The full path of the first of these programs that is on PATH. */
export function findProgram(...names) {
  const suffix = process.platform === "win32" ? ".exe" : "";
  const directories = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return names.flatMap((name) => directories.map((directory) => join(directory, name + suffix))).find(existsSync);
}

export function prependToPath(directory) {
  process.env.PATH = directory + delimiter + process.env.PATH;
}

/** Runs a program in the project's root, and rejects unless it succeeds. */
export function runProgram(program, args, { env, ...options } = {}) {
  return new Promise((resolve, reject) => {
    spawn(program, args, { cwd: root, stdio: ["ignore", 2, 2], env: { ...process.env, ...env }, ...options })
      .on("error", (error) => reject(new ScriptError(`cannot run ${program}: ${error.message}`)))
      .on("exit", (code) => (code === 0 ? resolve() : reject(new ScriptError(`${program} ${args.join(" ")} failed`))));
  });
}

export const tryRun = (...args) =>
  runProgram(...args).then(
    () => true,
    () => false,
  );

export const runNode = (args, options) => runProgram(process.execPath, args, options);

/** Runs a script's body, turning a `ScriptError` into one line and exit code 1. */
export async function runScript(body) {
  try {
    await body();
  } catch (error) {
    if (!(error instanceof ScriptError)) throw error;
    logProgress(error.message);
    process.exit(1);
  }
}

/** The standard output of `program`, or an empty string if it is missing. */
export function readOutput(program, args) {
  return spawnSync(program, args, { cwd: root, encoding: "utf8" }).stdout?.trim() ?? "";
}
