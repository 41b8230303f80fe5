// Documents on their way across the boundary. They cross as text, which keeps every int64 and every key.
import * as wasm from "../gen/fieldlens.js";
import { addModelType } from "./client-objects.js";
import { guard } from "./engine.js";
import { FieldlensError } from "./errors.js";
import { recordObject } from "./object-errors.js";
import type { Input } from "./types.js";

/** YAML or JSON as text or file bytes, or a plain object such as a Kubernetes client returns. */
export type Doc = string | Uint8Array | object;

/** A value as JSON has it, with integers beyond 2^53 as bigints. */
export type Json = null | boolean | number | bigint | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

const encoder = new TextEncoder();
const MAX_MIB = 128;
const MAX_REUSED_BYTES = 4 << 20;
const buffers: Partial<Record<Input, Uint8Array>> = {};

/** Whether a document has lines and columns. */
export function isText(doc: Doc): boolean {
  return typeof doc === "string" || ArrayBuffer.isView(doc) || doc instanceof ArrayBuffer;
}

/** The bytes of a document. They last until the next call for the same input, which reuses their buffer. */
export function toBytes(doc: Doc, input: Input): Uint8Array {
  const bytes = isText(doc) ? textToBytes(doc, input) : objectToBytes(doc as object, input);
  recordObject(input, isText(doc) ? undefined : bytes);
  return bytes;
}

function textToBytes(doc: Doc, input: Input): Uint8Array {
  if (typeof doc === "string") return encode(doc, input);
  const bytes = ArrayBuffer.isView(doc)
    ? new Uint8Array(doc.buffer, doc.byteOffset, doc.byteLength)
    : new Uint8Array(doc as ArrayBuffer);
  return checkLength(bytes, input);
}

function objectToBytes(object: object, input: Input): Uint8Array {
  const bytes = encode(stringify(addModelType(object), input), input);
  const converted = guard(() => wasm.from_client_json(bytes, input === "live"));
  return converted === undefined ? bytes : encode(converted, input);
}

function encode(text: string, input: Input): Uint8Array {
  const maxByteCount = checkLength(text, input).length * 3;
  if (maxByteCount > MAX_REUSED_BYTES) return checkLength(encoder.encode(text), input);
  let buffer = buffers[input];
  if (!buffer || buffer.length < maxByteCount)
    buffer = buffers[input] = new Uint8Array(Math.min(maxByteCount * 2, MAX_REUSED_BYTES));
  return buffer.subarray(0, encoder.encodeInto(text, buffer).written);
}

/** The engine has the same limit, but its memory never shrinks, so the check comes before the copy. */
function checkLength<T extends { length: number }>(content: T, input: Input): T {
  if (content.length <= MAX_MIB << 20) return content;
  throw new FieldlensError({ code: "limit", message: `the text is larger than the limit of ${MAX_MIB} MiB`, input });
}

function stringify(doc: object, input: Input): string {
  const createError = (message: string): FieldlensError =>
    new FieldlensError({ code: "not-an-object", message, input });
  if (typeof doc !== "object" || doc === null)
    throw createError(`expected text, bytes or an object, not ${String(doc)}`);
  try {
    return JSON.stringify(doc);
  } catch {
    try {
      // A replacer makes every object slower to write, so only one that holds a bigint gets it.
      return JSON.stringify(doc, (_, value: unknown) => (typeof value === "bigint" ? JSON.rawJSON(`${value}`) : value));
    } catch (error) {
      if (error instanceof RangeError)
        throw new FieldlensError({ code: "limit", message: "the object is too deep or too large", input });
      throw createError(`the object cannot be written as JSON: ${(error as Error).message}`);
    }
  }
}

/** Written without a quantifier, which lets V8 skip ahead: it scans six times as fast as `\d{16}`. */
const SIXTEEN_DIGITS = new RegExp("\\d".repeat(16));

/** Reads the engine's compact JSON. */
export function fromJson(json: string): JsonObject {
  if (!SIXTEEN_DIGITS.test(json) || !/[:,[]-?\d{16,19}[,\]}]/.test(json)) return JSON.parse(json);
  return JSON.parse(json, (_, value: Json, context?: { source?: string }) => {
    if (typeof value !== "number" || Number.isSafeInteger(value) || !/^-?\d+$/.test(context?.source ?? ""))
      return value;
    const integer = BigInt(context?.source ?? 0);
    return BigInt.asIntN(64, integer) === integer ? integer : value;
  });
}
