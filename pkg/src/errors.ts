import type { ErrorCode, Input, InputError, Range } from "./types.js";

const INPUT_NAMES: Record<Input, string> = {
  live: "live object",
  desired: "desired manifest",
  previous: "previous revision",
  schema: "schema",
};

/** Input that cannot be used. A write that the server would refuse is an `Outcome`, not an error. */
export class FieldlensError extends Error {
  override readonly name = "FieldlensError";
  readonly code: ErrorCode;
  /** The cause alone; `message` puts the input and the position before it. */
  readonly reason: string;
  /** The argument at fault. */
  readonly input: Input | undefined;
  /** The name of the file, if the argument was a set of named files. */
  readonly file: string | undefined;
  /** Where in that argument's text. */
  readonly range: Range | undefined;
  /** Where in that argument, if it is an object: `.metadata.managedFields[0]`. */
  readonly path: string | undefined;

  constructor(
    { code, message, input, file, range, path }: InputError & { path?: string | undefined },
    options?: { cause: unknown },
  ) {
    const position = range && `line ${range.start.line}, column ${range.start.column}`;
    super([input && INPUT_NAMES[input], file, position, path, message].filter(Boolean).join(": "), options);
    this.code = code;
    this.reason = message;
    this.input = input;
    this.file = file;
    this.range = range;
    this.path = path;
  }
}
