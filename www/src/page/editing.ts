// Undo, search and the standard key bindings. They are a fifth of the page's script, and are loaded on first use.
import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import { keymap } from "@codemirror/view";
import { programmaticChange } from "../components/editor/source-editor.js";

export const editing: Extension = [
  history(),
  search({ top: true }),
  keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
  // A fix is one undo step, separate from the typing around it.
  EditorState.transactionExtender.of((transaction) =>
    transaction.docChanged && transaction.annotation(programmaticChange)
      ? { annotations: isolateHistory.of("full") }
      : null,
  ),
];
