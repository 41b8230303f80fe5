import { FieldlensError, type Input, type InputError } from "fieldlens";

/** Converts an engine error to plain data, which survives `postMessage`. Rethrows any other `error`. */
export function toInputError(error: unknown, defaultInput?: Input): InputError {
  if (!(error instanceof FieldlensError)) throw error;
  return { code: error.code, message: error.reason, input: error.input ?? defaultInput, range: error.range };
}
