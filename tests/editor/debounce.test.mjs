import assert from "node:assert/strict";
import { test } from "node:test";
import { TextDocument } from "vscode-languageserver-textdocument";
import { getDebounceFactor } from "../../pkg/src/language-server/debounce.ts";

/** Returns the factor after `text` was typed as the second line of a document. */
function getFactorAfterTyping(text) {
  const start = { line: 1, character: 0 };
  const document = TextDocument.create("file:///a.yaml", "yaml", 1, `kind: Pod\n${text}\nspec: {}\n`);
  return getDebounceFactor(document, { range: { start, end: start }, text });
}

test("an incomplete line has a longer debounce delay", () => {
  for (const line of ["  ", "  - ", "  por", "  port:", "apiVersion: app"])
    assert.equal(getFactorAfterTyping(line), 10, line);
});

test("a complete line, a deletion and a replaced document have the normal delay", () => {
  for (const line of ["  port: 80", "apiVersion: v1", "apiVersion: apps/v1", ""])
    assert.equal(getFactorAfterTyping(line), 1, line);
  assert.equal(getDebounceFactor(TextDocument.create("file:///a.yaml", "yaml", 1, "port:"), { text: "port:" }), 1);
});
