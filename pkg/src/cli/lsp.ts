import { createConnection } from "vscode-languageserver/node";
import { startServer } from "../language-server/server.js";
import { defineCommand } from "./command.js";
import { CliError } from "./errors.js";

export const lsp: (args: string[]) => Promise<number> = defineCommand({
  name: "lsp",
  usage: ["--stdio [--context NAME] [--render]"],
  about: `Runs the language server for an editor such as Neovim or Helix. Its settings come from the editor.
A cluster is read only with --context, and Helm and Kustomize run only with --render, so a project's settings cannot
turn either on.`,
  examples: ["$0 lsp --stdio", "$0 lsp --stdio --context staging --render"],
  flags: ["stdio", "context", "kubectl", "render", "clientProcessId"],
  overrides: { context: { help: "Read live objects and CRDs from this kubectl context, which changes nothing" } },
  bare: true,
  run(_, { stdio, context, kubectl, render }) {
    if (!stdio) throw new CliError("the language server is for an editor to start, with --stdio");
    startServer(createConnection(), {
      clusterAccess: context ? { context, kubectl } : undefined,
      renderAccess: render ? { kubectl } : undefined,
    });
    // The protocol's library ends the process when the editor says so, or goes away.
    return new Promise(() => {});
  },
});
