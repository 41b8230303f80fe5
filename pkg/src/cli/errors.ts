// Error messages for the terminal.
import { getSystemErrorMap } from "node:util";
import type { FieldlensError, Range } from "fieldlens";

/** The exit code for bad input or usage, and for a result that is unknown. */
export const EXIT_BAD_INPUT = 3;

/** An error whose message is printed as it is. */
export class CliError extends Error {}

interface LocatedError {
  message: string;
  range?: Range | undefined;
}

/** Formats an error as `file:line:column: message`, as compilers do. */
export function formatLocatedError(file: string, { message, range }: LocatedError): string {
  return `${file}${range ? `:${range.start.line}:${range.start.column}` : ""}: ${message}`;
}

/** Formats any error in one line. `file` is used if the error names no file itself. */
export function formatError(error: unknown, file?: string): string {
  const { path, file: ownFile, range } = (error ?? {}) as Partial<NodeJS.ErrnoException & FieldlensError>;
  const [name, message] = [ownFile ?? path ?? file, formatReason(error)];
  return name ? formatLocatedError(name, { message, range }) : message;
}

/** Returns the cause of an error, without its location. */
export function formatReason(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const { errno, reason } = error as Partial<NodeJS.ErrnoException & FieldlensError>;
  return (errno === undefined ? reason : getSystemErrorMap().get(errno)?.[1]) ?? error.message;
}
