// An object crosses the boundary as one line of JSON, which its caller never saw. An error about it cites a path.
import * as wasm from "../gen/fieldlens.js";
import type { Input, InputError } from "./types.js";

const latestObjects: Partial<Record<Input, Uint8Array | undefined>> = {};

/** Records the JSON of the latest document for `input`, or undefined if that document is text. */
export function recordObject(input: Input, json: Uint8Array | undefined): void {
  latestObjects[input] = json;
}

/** Replaces the range of `error` with a path, if `error` is about an object. */
export function locateInObject(error: InputError): InputError & { path?: string | undefined } {
  const { range, ...rest } = error;
  const json = error.input && error.file === undefined ? latestObjects[error.input] : undefined;
  return json && range ? { ...rest, path: wasm.find_path_at(json, range.start.column) || undefined } : error;
}
