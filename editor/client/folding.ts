// kubectl does not indent list items below their key, so VS Code's folding by indentation cannot fold managedFields. The
// server's ranges can, but any range from a provider disables that folding, so it is added here.
import { FoldingRange, type TextDocument } from "vscode";

export function addIndentationRanges(
  document: TextDocument,
  serverRanges: FoldingRange[] | null | undefined,
): FoldingRange[] | null {
  if (!serverRanges?.length) return null;
  const ranges = new Map(serverRanges.map((range) => [range.start, range]));
  const openBlocks: { line: number; indent: number }[] = [];
  let lastContentLine = 0;
  for (const [line, text] of [...document.getText().split(/\r\n?|\n/), "end"].entries()) {
    const indent = text.search(/\S/);
    if (indent < 0) continue;
    for (let top = openBlocks.at(-1); top && top.indent >= indent; top = openBlocks.at(-1)) {
      openBlocks.pop();
      if (lastContentLine > top.line && !ranges.has(top.line))
        ranges.set(top.line, new FoldingRange(top.line, lastContentLine));
    }
    openBlocks.push({ line, indent });
    lastContentLine = line;
  }
  return [...ranges.values()];
}
