// Runs a renderer with no shell, a timeout and cancellation.
import { execFile } from "node:child_process";
import { promisify } from "node:util";

const DEFAULT_TIMEOUT_MS = 120_000;
const MAX_OUTPUT_BYTES = 512 << 20;

export interface Invocation {
  program: string;
  args: string[];
  stdin?: string | undefined;
  env?: NodeJS.ProcessEnv | undefined;
}

export interface RunOptions {
  timeoutMs?: number | undefined;
  signal?: AbortSignal | undefined;
}

/** The program could not be started, timed out, or exited with an error, in which case `message` is its stderr. */
export class ProgramError extends Error {}

/** Returns the standard output of `invocation`. If `signal` aborts, kills the program and throws the abort reason. */
export async function runProgram(invocation: Invocation, options: RunOptions): Promise<string> {
  const { program, args, stdin = "", env } = invocation;
  const { timeoutMs = DEFAULT_TIMEOUT_MS, signal } = options;
  try {
    const run = promisify(execFile)(program, args, {
      env: { ...process.env, ...env },
      signal,
      timeout: timeoutMs,
      killSignal: "SIGKILL",
      maxBuffer: MAX_OUTPUT_BYTES,
      windowsHide: true,
    });
    // A program that fails early closes its input unread, and reports the cause itself.
    run.child.stdin?.on("error", () => {}).end(stdin);
    return (await run).stdout;
  } catch (error) {
    signal?.throwIfAborted();
    const { code, killed, stderr, message } = error as Error & {
      code?: string | number;
      killed?: boolean;
      stderr?: string;
    };
    if (code === "ENOENT") throw new ProgramError(`\`${program}\` was not found: install it, or add it to PATH`);
    if (killed) throw new ProgramError(`\`${program}\` timed out after ${timeoutMs / 1000} s`);
    throw new ProgramError(typeof code === "string" ? message : stderr || `\`${program}\` exited with status ${code}`);
  }
}
