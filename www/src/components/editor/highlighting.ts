// Syntax highlighting for keys and comments, which needs no YAML grammar.
import type { Extension } from "@codemirror/state";
import { Decoration, type EditorView, MatchDecorator, ViewPlugin, type ViewUpdate } from "@codemirror/view";

const KEY_MARK = Decoration.mark({ class: "key" });
const COMMENT_MARK = Decoration.mark({ class: "comment" });

const matcher = new MatchDecorator({
  // A line's first key after its indent and dashes; a quoted string, which is a key if a colon follows; a comment.
  regexp: /^([ -]*)([^\s"'#{[-]\S*):(?= |$)|("(?:[^"\\]|\\.)*"|'[^']*')(:)?|(?<=^| )(#.*)/g,
  decorate(add, from, to, [, indent, plainKey, , colon, comment]) {
    if (plainKey) add(from + (indent?.length ?? 0), to, KEY_MARK);
    else if (colon || comment) add(from, to, colon ? KEY_MARK : COMMENT_MARK);
  },
});

export const syntaxHighlighting: Extension = ViewPlugin.define(
  (view: EditorView) => ({
    decorations: matcher.createDeco(view),
    update(update: ViewUpdate): void {
      this.decorations = matcher.updateDeco(update, this.decorations);
    },
  }),
  { decorations: ({ decorations }) => decorations },
);
