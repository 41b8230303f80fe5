import { FieldlensError } from "fieldlens";

/** Returns the result of `call`, or the error with which the engine rejected its input, as it does half-typed text. */
export function tryOrError<T>(call: () => T): T | FieldlensError {
  try {
    return call();
  } catch (error) {
    if (error instanceof FieldlensError) return error;
    throw error;
  }
}

/** Returns the result of `call`, or undefined if the engine rejected its input. */
export function tryOrUndefined<T>(call: () => T): T | undefined {
  const result = tryOrError(call);
  return result instanceof FieldlensError ? undefined : result;
}
