// Formats the engine's messages. Names and values come from files and clusters, and must never become markup.

/** Adjacent code spans would merge their delimiters, so a run of them is matched as one. */
const CODE_SPAN = /`([^`]+(?:``[^`]+)*)`/;

const toSingleLine = (text: string): string => text.replace(/[\p{Cc}\u2028\u2029]+/gu, " ");

const escapeMarkdown = (text: string): string => toSingleLine(text).replace(/[!-/:-@[-`{-~]/g, "\\$&");

/** Returns a run of backticks that is longer than any in `text`. */
function createFence(text: string, minimumLength: number): string {
  return "`".repeat((text.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length + 1), minimumLength));
}

export function formatCode(text: string): string {
  const fence = createFence(text, 1);
  const padding = fence.length > 1 || text === "" ? " " : "";
  return fence + padding + toSingleLine(text) + padding + fence;
}

export function formatCodeBlock(text: string, language: string): string {
  const fence = createFence(text, 3);
  return `${fence}${language}\n${text}\n${fence}`;
}

/** Converts a message, which has code between backticks, to Markdown. */
export function toMarkdown(message: string): string {
  return message
    .trim()
    .split(CODE_SPAN)
    .map((part, index) => (index % 2 ? formatCode(part) : escapeMarkdown(part)))
    .join("");
}

/** Converts a message for a diagnostic, a title or a label, none of which renders Markdown. */
export function toPlainText(message: string): string {
  return message.split(CODE_SPAN).join("");
}
