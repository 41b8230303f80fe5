// Handlers for `workspace/executeCommand`.
import { FieldlensError } from "fieldlens";
import { type Connection, MessageType } from "vscode-languageserver";
import { ClusterError } from "../cluster/index.js";
import type { Analysis } from "./analysis.js";
import { chooseContext, chooseNamespace, chooseRelease, chooseTarget, findChecker } from "./features/pickers.js";
import { createTargetPreview } from "./features/target-preview.js";
import {
  CommandError,
  createExtractView,
  createPreview,
  createVisualizerView,
  hasOwnPreview,
} from "./features/views.js";
import type { Presenter } from "./presenter.js";
import { COMMANDS, type CommandArgument, type View } from "./protocol.js";
import type { Session } from "./session.js";

type Handler = (argument: CommandArgument) => Promise<View | undefined> | undefined;

export function registerCommands(connection: Connection, session: Session, presenter: Presenter): void {
  async function getAnalysis({ uri = "" }: CommandArgument): Promise<Analysis> {
    const analysis = await session.getAnalysis(uri);
    if (!analysis) throw new CommandError("Open a YAML or JSON file first.");
    return analysis;
  }

  const handlers: Record<string, Handler> = {
    [COMMANDS.refresh]: () => void session.refresh(),
    [COMMANDS.explainFix]: async (view) => view as View,
    [COMMANDS.preview]: async (argument) => {
      const { line = 0, targetId } = argument;
      const analysis = targetId ? undefined : await getAnalysis(argument);
      const checker = analysis && hasOwnPreview(analysis, line) ? undefined : findChecker(session, argument)?.checker;
      return checker
        ? createTargetPreview(checker, argument, presenter)
        : createPreview(await getAnalysis(argument), line);
    },
    [COMMANDS.visualize]: async (argument) => createVisualizerView(await getAnalysis(argument), argument.line ?? 0),
    [COMMANDS.extract]: async (argument) =>
      createExtractView(
        await getAnalysis(argument),
        argument.line ?? 0,
        async (choices) =>
          argument.manager ?? presenter.pickChoice({ prompt: "Select the field manager to extract", choices }),
      ),
    [COMMANDS.chooseTarget]: (argument) => chooseTarget(session, presenter, argument),
    [COMMANDS.chooseRelease]: (argument) => chooseRelease(session, presenter, argument),
    [COMMANDS.chooseNamespace]: (argument) => chooseNamespace(session, presenter, argument),
    [COMMANDS.chooseContext]: (argument) => chooseContext(session, presenter, argument),
  };

  connection.onExecuteCommand(async ({ command, arguments: args }) => {
    try {
      const view = await handlers[command]?.(args?.[0] ?? {});
      if (view) await presenter.showView(view);
      return view ?? null;
    } catch (error) {
      if (!(error instanceof CommandError || error instanceof FieldlensError || error instanceof ClusterError))
        throw error;
      presenter.showMessage(error.message, MessageType.Info);
      return null;
    }
  });
}
