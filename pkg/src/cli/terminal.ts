// Terminal output. Text from the input must pass through `escapeControls`, `wrapText` or `formatJson` first.
import { basename } from "node:path";
import { styleText } from "node:util";

export const program = basename(process.argv[1] ?? "").startsWith("kubectl-") ? "kubectl fieldlens" : "fieldlens";

/** Control characters except the tab, and the characters that break or reorder a line. */
const UNSAFE_CHARACTERS = /[^\P{Cc}\t]|[\u2028-\u202e\u2066-\u2069]/gu;
const MANAGER_COLORS = [
  "cyan",
  "magenta",
  "green",
  "yellow",
  "blue",
  "redBright",
  "cyanBright",
  "magentaBright",
  "greenBright",
  "blueBright",
] as const;
const PROGRESS_DELAY_MS = 500;
const MIN_TEXT_WIDTH = 44;
const MAX_TEXT_WIDTH = 110;

export type Style = Extract<Parameters<typeof styleText>[0], string>;

let isColorEnabled = process.stdout.isTTY === true && !process.env.NO_COLOR && process.env.TERM !== "dumb";
let isProgressVisible = false;

export function setColorEnabled(isEnabled: boolean): void {
  isColorEnabled = isEnabled;
}

export function colorize(style: Style, text: string): string {
  return isColorEnabled && text ? styleText(style, text, { validateStream: false }) : text;
}

/** Colors `text` for the manager at `index`. */
export function colorizeManager(index: number, text: string): string {
  return colorize(MANAGER_COLORS[index % MANAGER_COLORS.length] as Style, text);
}

/** Escapes the characters that could move the cursor or start another line. */
export function escapeControls(text: string): string {
  return text.replace(UNSAFE_CHARACTERS, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Returns the column at which sentences are wrapped, or undefined if the output is not a terminal. */
function getTextWidth(): number | undefined {
  return process.stdout.columns
    ? Math.max(MIN_TEXT_WIDTH, Math.min(process.stdout.columns, MAX_TEXT_WIDTH))
    : undefined;
}

/** Returns the options with which the engine renders a report for this terminal. */
export function getTerminalOptions(): { color: boolean; width: number | undefined } {
  return { color: isColorEnabled, width: getTextWidth() };
}

/** Indents `text`, wraps it on a terminal, and colors its code spans. */
export function wrapText(text: string, indent = 0): string {
  const width = (getTextWidth() ?? Infinity) - indent;
  const lines: string[] = [];
  // A code span is never wrapped, so that it can be copied.
  for (const word of escapeControls(text).match(/(?:`[^`]*`|\S)+/g) ?? []) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + word.length < width) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  const wrapped = lines.map((line) => " ".repeat(indent) + line).join("\n");
  return isColorEnabled ? wrapped.replace(/`([^`]*)`/g, (_, code: string) => colorize("cyan", code)) : wrapped;
}

/** Control characters get JSON escapes, so a program reads the same values. */
export function formatJson(value: unknown): string {
  return escapeData(JSON.stringify(value, null, 2));
}

/** Escapes control characters in JSON or YAML, which has them only in double-quoted strings. */
export function escapeData(text: string): string {
  return text.split("\n").map(escapeControls).join("\n");
}

/** Aligns rows of uncolored cells. A cell that starts with a digit is aligned right. */
export function formatColumns(rows: string[][], indent = 2): string {
  const widths = rows.reduce<number[]>(
    (maxima, row) => row.map((cell, index) => Math.max(cell.length, maxima[index] ?? 0)),
    [],
  );
  const pad = (cell: string, index: number): string =>
    index > 0 && /^\d/.test(cell) ? cell.padStart(widths[index] ?? 0) : cell.padEnd(widths[index] ?? 0);
  return rows.map((row) => " ".repeat(indent) + row.map(pad).join("  ").trimEnd()).join("\n");
}

/** Groups thousands without `toLocaleString`, whose first call loads the locale data. */
export function formatInteger(integer: number): string {
  return String(integer).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function formatCount(count: number, noun: string): string {
  return `${formatInteger(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function formatByteSize(bytes: number): string {
  return bytes < 1e3 ? `${bytes} B` : bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

// A reader that closes the pipe, such as `head`, is not an error. The current exit code is kept.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") printError(`cannot write the output: ${error.message}`);
  process.exit(error.code === "EPIPE" ? process.exitCode : 3);
});
process.stderr.on("error", () => {});
process.on("exit", () => clearProgress());

/** Writes lines, and waits until the reader has consumed them, which bounds the memory. */
export function print(...lines: string[]): Promise<void> {
  clearProgress();
  return new Promise((resolve) => process.stdout.write(`${lines.join("\n")}\n`, (error) => error || resolve()));
}

export function printError(message: string): void {
  clearProgress();
  process.stderr.write(`fieldlens: ${escapeControls(message)}\n`);
}

export function printNote(message: string): void {
  printError(`note: ${message}`);
}

/** Shows a status line on a terminal, after `PROGRESS_DELAY_MS` or, with `isImmediate`, at once. */
export function showProgress(message: string, isImmediate = false): void {
  if (!process.stderr.isTTY || process.env.TERM === "dumb" || (!isImmediate && performance.now() < PROGRESS_DELAY_MS))
    return;
  process.stderr.write(`\r${escapeControls(message).slice(0, (process.stderr.columns || 80) - 1)}\x1b[K`);
  isProgressVisible = true;
}

function clearProgress(): void {
  if (isProgressVisible) process.stderr.write("\r\x1b[K");
  isProgressVisible = false;
}
