// Renders the engine's messages and field paths.
import { type Child, h } from "./dom.js";

/** The path to a workload's pod spec, which is long and distinguishes no two fields. */
const POD_SPEC_PREFIX = /^(\.spec\.jobTemplate)?\.spec\.template\.spec\./;
const MAX_UNBROKEN_CODE_LENGTH = 26;

function insertLineBreakHints(path: string): Child[] {
  return path.split(/(?=[.[])/).map((element, index) => [index > 0 && h("wbr"), element]);
}

export function renderPath(path: string): HTMLElement {
  return h("code", { class: "path" }, insertLineBreakHints(path));
}

/** Renders `message`, in which backticks delimit code. */
export function renderMessage(message: string): Child[] {
  return message.split(/`([^`]*)`/).map((part, index) => {
    if (index % 2 === 0) return part;
    const code = part.replace(POD_SPEC_PREFIX, "…");
    const isShort = code.length <= MAX_UNBROKEN_CODE_LENGTH;
    const attributes = { class: isShort && "short", title: code !== part && part };
    return h("code", attributes, !isShort && part.startsWith(".") ? insertLineBreakHints(code) : code);
  });
}

/** Returns `message` for a tooltip, which holds only text. */
export function toPlainText(message: string): string {
  return message.replaceAll("`", "");
}
