#!/usr/bin/env node
// The `fieldlens` and `kubectl-fieldlens` commands.
import { readFileSync } from "node:fs";
import { CliError, EXIT_BAD_INPUT, formatError } from "./errors.js";
import { formatColumns, print, printError, program } from "./terminal.js";

type Run = (args: string[]) => Promise<number>;

const COMMANDS: Record<string, [summary: string, load: () => Promise<Run>]> = {
  blame: ["Show who owns each line of live objects", async () => (await import("./blame.js")).run],
  why: ["Show who owns one field, and how to change or remove it", async () => (await import("./why.js")).run],
  diff: ["Predict an apply: deletions, conflicts, changes and fixes", async () => (await import("./diff.js")).run],
  snapshot: ["Save what an offline diff needs from a cluster", async () => (await import("./snapshot.js")).run],
  lint: ["Validate manifests without a live object", async () => (await import("./lint.js")).run],
  explain: ["Explain a conflict or validation error in a log", async () => (await import("./explain.js")).run],
  history: ["Show who changes what in a watch stream", async () => (await import("./history.js")).run],
  extract: ["Print one manager's own configuration", async () => (await import("./extract.js")).run],
  migrate: [
    "Plan the transfer of fields from old managers to an applier",
    async () => (await import("./migrate.js")).run,
  ],
  audit: ["Find stale and oversized managedFields across a cluster", async () => (await import("./audit.js")).run],
  lsp: ["Run the language server for an editor", async () => (await import("./lsp.js")).lsp],
  ui: ["Open the visualiser in a browser", async () => (await import("./ui.js")).ui],
};

function formatHelp(): string {
  return `Kubernetes server-side apply without the cluster: who owns each field, and what an apply will do.

Usage: ${program} COMMAND [OPTIONS]

Commands:
${formatColumns(Object.entries(COMMANDS).map(([name, [summary]]) => [name, summary]))}

Start here:
  kubectl get deploy web -o yaml --show-managed-fields | ${program} blame
  helm template shop ./chart | ${program} diff --cluster --preset helm -

It never writes to a cluster. Run \`${program} COMMAND --help\` for a command's options.`;
}

async function dispatch([name, ...args]: string[]): Promise<number> {
  if (name === "help" && args[0]) return dispatch([args[0], "--help"]);
  if (name === "--version" || name === "version") {
    await print(JSON.parse(readFileSync(new URL("../../package.json", import.meta.url), "utf8")).version);
    return 0;
  }
  if (name === undefined || ["help", "--help", "-h"].includes(name)) {
    await print(formatHelp());
    return name === undefined ? EXIT_BAD_INPUT : 0;
  }
  const command = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
  if (!command)
    throw new CliError(`\`${name}\` is not a command. Start with one of: ${Object.keys(COMMANDS).join(", ")}`);
  // The wasm is validated on other threads while the command's modules load.
  const compiled = WebAssembly.compile(readFileSync(new URL("./fieldlens_bg.wasm", import.meta.url)));
  const [run, { init }] = await Promise.all([command[1](), import("fieldlens")]);
  await init(await compiled);
  return run(args);
}

process.exitCode = await dispatch(process.argv.slice(2)).catch((error: unknown) => {
  printError(formatError(error));
  return EXIT_BAD_INPUT;
});
