// Objects that the engine returns.
import { exposeClientNames, isClientModel } from "./client-objects.js";
import { type Doc, fromJson, type JsonObject } from "./documents.js";

/** How an object is returned. Text keeps every int64; an object uses bigint beyond 2^53. */
export type Output = "object" | "json" | "yaml";

/** YAML or JSON, as a string or as the bytes of a file. */
export type Text = string | Uint8Array;

/** The type of an object that is returned for an argument of type `T`: `T` itself, unless that says nothing about its fields. */
export type ObjectOf<T> = unknown extends T
  ? JsonObject
  : [keyof T] extends [never]
    ? JsonObject
    : T extends Text | ArrayBuffer
      ? JsonObject
      : T;

/** An object of type `T`, in the form that the option `output` selects. */
export type ObjectAs<O extends Output, T = JsonObject> = O extends "object" ? ObjectOf<T> : string;

/** Returns the text format in which the engine sends an object for `output`. */
export function toEngineFormat(output: Output | undefined): string {
  return (output ?? "object") === "object" ? "json" : String(output);
}

/** Converts `text`, an object from the engine, to `output`. If `live` came from the client, the result suits it. */
export function toOutput<O extends Output, T>(text: string, output: O | undefined, live: Doc | null): ObjectAs<O, T> {
  if ((output ?? "object") !== "object") return text as ObjectAs<O, T>;
  const isForClient = isClientModel(live);
  // The client cannot serialize a bigint.
  const object: JsonObject = isForClient ? JSON.parse(text) : fromJson(text);
  exposeClientNames(object, text, isForClient);
  return object as ObjectAs<O, T>;
}
