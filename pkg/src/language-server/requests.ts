// Handlers for the requests about a document.
import {
  CodeActionKind,
  type Connection,
  LSPErrorCodes,
  ResponseError,
  type TextDocuments,
} from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import type { Analysis } from "./analysis.js";
import { createQuickFixes } from "./features/actions.js";
import { createHover } from "./features/hover.js";
import { type CommandLens, createObjectLenses, toCodeLenses } from "./features/lenses.js";
import { createFoldingRanges, createInlayHints, createMargin } from "./features/margin.js";
import { createTargetQuickFixes } from "./features/target-actions.js";
import { createTargetLenses } from "./features/target-lenses.js";
import { listContexts } from "./live/provider.js";
import { GetMargin, ListContexts } from "./protocol.js";
import type { Session } from "./session.js";

export function registerRequests(
  connection: Connection,
  session: Session,
  documents: TextDocuments<TextDocument>,
  isRichClient: boolean,
): void {
  async function withAnalysis<T>(
    { uri }: { uri: string },
    respond: (analysis: Analysis) => T,
  ): Promise<Awaited<T> | null> {
    const analysis = await session.getAnalysis(uri);
    return analysis ? await respond(analysis) : null;
  }

  async function createLenses(analysis: Analysis): Promise<CommandLens[]> {
    await session.targets.ready;
    const rows = [...createTargetLenses(session, analysis.uri), ...createObjectLenses(analysis)];
    return toCodeLenses(rows, analysis.uri, isRichClient);
  }

  connection.onHover(({ textDocument, position }) =>
    withAnalysis(textDocument, (analysis) => createHover(analysis, position)),
  );
  connection.onCodeLens(({ textDocument }) =>
    withAnalysis(textDocument, (analysis) => (analysis.settings.codeLens ? createLenses(analysis) : [])),
  );
  connection.onCodeAction(({ textDocument, range, context }) =>
    withAnalysis(textDocument, async (analysis) => {
      if (context.only && !context.only.includes(CodeActionKind.QuickFix)) return [];
      const targetFixes = await createTargetQuickFixes(session, analysis.uri, range);
      const fixes = targetFixes.length > 0 ? targetFixes : createQuickFixes(analysis, range);
      if (isRichClient || context.only) return fixes;
      // Some editors draw no code lenses, so the commands of the nearest row above the cursor are actions too.
      const above = (await createLenses(analysis)).filter((lens) => lens.range.start.line <= range.start.line);
      const row = above.filter((lens) => lens.range.start.line === above.at(-1)?.range.start.line);
      return [...fixes, ...row.flatMap(({ command }) => (command.command ? [{ title: command.title, command }] : []))];
    }),
  );
  connection.onFoldingRanges(({ textDocument }) => withAnalysis(textDocument, createFoldingRanges));
  connection.languages.inlayHint.on(({ textDocument, range }) =>
    withAnalysis(textDocument, (analysis) => {
      const document = documents.get(analysis.uri);
      return document ? createInlayHints(analysis, document, range) : [];
    }),
  );
  connection.onRequest(
    GetMargin,
    async (params) => (await withAnalysis(params, (it) => createMargin(it, params.range))) ?? [],
  );
  connection.onRequest(ListContexts, ({ kubectl }) =>
    listContexts(kubectl).catch((error) => new ResponseError(LSPErrorCodes.RequestFailed, error.message)),
  );
}
