// The delay between an edit and its analysis.
import type { TextDocument, TextDocumentContentChangeEvent } from "vscode-languageserver-textdocument";

const INCOMPLETE_LINE_DEBOUNCE_FACTOR = 10;
/** An empty line, a dash, a word with no colon, a key with no value, or an apiVersion with no version. */
const INCOMPLETE_LINE = /^[\s-]*(\w[\w./-]*:?\s*|apiVersion: +[a-z./]+\s*)?$/;

/** Returns the multiple of the debounce delay for `change`, which is larger if it left its line incomplete. */
export function getDebounceFactor(document: TextDocument, change: TextDocumentContentChangeEvent | undefined): number {
  if (!change?.text || !("range" in change)) return 1;
  const { line } = document.positionAt(document.offsetAt(change.range.start) + change.text.length);
  const text = document.getText({ start: { line, character: 0 }, end: { line: line + 1, character: 0 } });
  return INCOMPLETE_LINE.test(text) ? INCOMPLETE_LINE_DEBOUNCE_FACTOR : 1;
}
