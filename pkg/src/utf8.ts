const encoder = new TextEncoder();

/** For a string argument of any size, which the generated glue would copy one character at a time. */
export function toUtf8(text: string): Uint8Array {
  return encoder.encode(text);
}
