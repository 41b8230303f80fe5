// Runs the user's kubectl, with no shell, and only in ways that change nothing.
import { spawn } from "node:child_process";

export interface ClusterOptions {
  /** The program; `kubectl` on PATH by default. */
  kubectl?: string | undefined;
  kubeconfig?: string | undefined;
  context?: string | undefined;
  /** For objects without a namespace; the context's by default. */
  namespace?: string | undefined;
  /** For each request to the API server. */
  timeoutMs?: number | undefined;
}

export type ClusterErrorCode =
  "no-kubectl" | "denied" | "absent" | "timeout" | "unknown-kind" | "unreachable" | "other";

/** Why the cluster could not be read. */
export class ClusterError extends Error {
  override readonly name = "ClusterError";
  readonly code: ClusterErrorCode;

  constructor(code: ClusterErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}

/** kubectl may print the objects that it found, and still fail for others. */
export interface KubectlResult {
  stdout: Buffer;
  stderr: string;
  error?: ClusterError | undefined;
}

/** The commands that may be run. None of them changes a cluster. */
type Command = "get" | "config" | "api-resources" | `${"apply" | "create" | "replace"} --dry-run=server`;

export const MAX_CONCURRENT_PROCESSES = 8;
/** Makes kubectl log each response, which restarts the timeout of a command that sends many requests. */
export const LOG_RESPONSES = "--v=6";

const DEFAULT_TIMEOUT_MS = 30_000;
const MAX_OUTPUT_BYTES = 1 << 30;
const LOG_LINE = /^([EWI]\d{4} |Warning: )/;

/** kubectl reports the type of a failure only as text. The first pattern that matches decides. */
const FAILURES: [pattern: RegExp, code: ClusterErrorCode, prefix: string][] = [
  [/\(Forbidden\)|\(Unauthorized\)|must be logged in|provide credentials/, "denied", "the cluster denied the read"],
  [/\(NotFound\)/, "absent", "the cluster has no such object"],
  // The server's message may quote a network error of its own, as when a webhook is down.
  [/^Error from server/, "other", "the server returned an error"],
  [/no matches for kind|doesn't have a resource type/, "unknown-kind", "the cluster has no such kind"],
  [/connection .*refused|Unable to connect|dial tcp/, "unreachable", "the cluster cannot be reached"],
];

let processCount = 0;
const waiting: (() => void)[] = [];

/** Every value from outside must go after an `=`, after `--` or into `input`, where it cannot be parsed as a flag. */
export async function runKubectl(
  command: Command,
  args: string[],
  options: ClusterOptions,
  input = "",
): Promise<KubectlResult> {
  const { kubeconfig, context } = options;
  if (processCount < MAX_CONCURRENT_PROCESSES) processCount++;
  else await new Promise<void>((resolve) => waiting.push(resolve));
  try {
    return await runProcess([...command.split(" "), ...formatFlags({ kubeconfig, context }), ...args], options, input);
  } finally {
    const next = waiting.shift();
    if (next) next();
    else processCount--;
  }
}

function runProcess(args: string[], options: ClusterOptions, input: string): Promise<KubectlResult> {
  const [program, timeoutMs] = [options.kubectl || "kubectl", options.timeoutMs ?? DEFAULT_TIMEOUT_MS];
  const createFailure = (code: ClusterErrorCode, message: string): KubectlResult => ({
    stdout: Buffer.alloc(0),
    stderr: "",
    error: new ClusterError(code, message),
  });
  if ([program, ...args].some((arg) => arg.includes("\0"))) {
    return Promise.resolve(createFailure("other", "an argument contains a NUL character"));
  }
  const { promise, resolve } = Promise.withResolvers<KubectlResult>();
  const child = spawn(program, args, { windowsHide: true });
  const abort = (code: ClusterErrorCode, message: string): void => {
    resolve(createFailure(code, message));
    child.kill("SIGKILL");
    // A credential plugin that kubectl started may keep the pipes open.
    child.stdout.destroy();
    child.stderr.destroy();
  };
  const timer = setTimeout(() => abort("timeout", `kubectl gave no answer within ${timeoutMs / 1000} s`), timeoutMs);
  const [stdoutChunks, stderrChunks]: [Buffer[], Buffer[]] = [[], []];
  let outputBytes = 0;
  const appendTo = (chunks: Buffer[]) => (chunk: Buffer) => {
    timer.refresh();
    chunks.push(chunk);
    outputBytes += chunk.length;
    if (outputBytes > MAX_OUTPUT_BYTES) abort("other", "the output of kubectl is larger than the limit of 1 GiB");
  };
  child.stdout.on("data", appendTo(stdoutChunks));
  child.stderr.on("data", appendTo(stderrChunks));
  child.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code === "ENOENT") abort("no-kubectl", `\`${program}\` was not found: install it, or put it on PATH`);
    else abort("no-kubectl", `kubectl could not be run: ${error.message}`);
  });
  child.on("close", (status) => {
    const [stdout, stderr] = [Buffer.concat(stdoutChunks), Buffer.concat(stderrChunks).toString()];
    resolve({ stdout, stderr, error: status === 0 ? undefined : parseError(stderr) });
  });
  // A kubectl that fails early closes its input unread, and reports the cause itself.
  child.stdin.on("error", () => {}).end(input);
  return promise.finally(() => clearTimeout(timer));
}

export function formatFlags(values: Record<string, string | undefined>): string[] {
  return Object.entries(values).flatMap(([name, value]) => (value ? [`--${name}=${value}`] : []));
}

/** Returns the lines of `stderr` without log entries, which may continue on indented lines up to a closing bracket. */
export function listErrorLines(stderr: string): string[] {
  return stderr.split(/\r?\n/).filter((line) => /^[^\s}]/.test(line) && !LOG_LINE.test(line));
}

export function parseError(stderr: string): ClusterError {
  const lines = listErrorLines(stderr);
  for (const [pattern, code, prefix] of FAILURES) {
    const line = lines.find((candidate) => pattern.test(candidate));
    if (line) return new ClusterError(code, `${prefix}: ${removeErrorPrefix(line)}`);
  }
  return new ClusterError("other", `kubectl failed: ${removeErrorPrefix(lines[0] ?? "it gave no reason")}`);
}

function removeErrorPrefix(line: string): string {
  return line.replace(/^(error: |Error from server( \(\w+\))?: )/, "").replace(/^.*"STDIN": /, "");
}
