// What the API server would answer to a write.
import { now } from "./clock.js";
import { type Doc, type JsonObject, toBytes } from "./documents.js";
import { call } from "./engine.js";
import { FieldlensError } from "./errors.js";
import { addManifestType } from "./list-items.js";
import { type ObjectAs, type Output, type Text, toEngineFormat, toOutput } from "./results.js";
import { omitSchemaOptions, type SchemaOptions } from "./schemas.js";
import type { Caveat, Conflict, Matches, StatusCause } from "./types.js";

export interface WriteOptions<O extends Output = Output> extends SchemaOptions {
  /** The field manager. An apply needs one. */
  manager?: string | undefined;
  /** Names the manager of an update or patch that gives none. */
  userAgent?: string | undefined;
  /** "status", "scale", ...; `live` and the result are always the parent object. */
  subresource?: string | undefined;
  /** For an object that is created from a body that names none. */
  namespace?: string | undefined;
  /** RFC 3339; the clock by default. */
  now?: string | undefined;
  /** How `Outcome.object` comes back; as an object by default. */
  output?: O | undefined;
}

export interface ApplyOptions<O extends Output = Output> extends WriteOptions<O> {
  /** Takes the fields that the apply conflicts over. */
  force?: boolean | undefined;
}

export interface PatchOptions<O extends Output = Output> extends WriteOptions<O> {
  type: "merge" | "json" | "strategic";
}

/**
 * What the API server would answer. `live` names the endpoint: a body of another name, kind or version is a 400.
 * `changed` says whether the result differs from `live`, and `caveats` what could not be known offline.
 */
export type Outcome<O extends Output = Output, T = JsonObject> =
  | { ok: true; object: ObjectAs<O, T>; changed: boolean; caveats: Caveat[] }
  | { ok: false; code: number; message: string; conflicts: Conflict[]; causes: StatusCause[]; caveats: Caveat[] };

/** Server-side apply. `live` is null where the object does not exist yet. */
export function apply<T extends Doc = JsonObject, O extends Output = "object">(
  live: T | Text | null,
  desired: Doc,
  options: ApplyOptions<O> & { manager: string },
): Outcome<O, T> {
  return write("apply", live, desired, options);
}

/** `kubectl apply --server-side`: an apply, and the client's migration of client-side managers. */
export function kubectlApply<T extends Doc = JsonObject, O extends Output = "object">(
  live: T | Text | null,
  desired: Doc,
  options?: ApplyOptions<O>,
): Outcome<O, T> {
  return write("kubectl-apply", live, desired, options);
}

/** A create or a PUT. */
export function update<T extends Doc = JsonObject, O extends Output = "object">(
  live: T | Text | null,
  body: Doc,
  options: WriteOptions<O>,
): Outcome<O, T> {
  return write("update", live, body, options);
}

/** A merge, JSON or strategic merge patch. */
export function patch<T extends Doc = JsonObject, O extends Output = "object">(
  live: T | Text | null,
  body: Doc,
  options: PatchOptions<O>,
): Outcome<O, T> {
  if (!["merge", "json", "strategic"].includes(options?.type)) {
    throw new FieldlensError({ code: "option", message: '`type` must be "merge", "json" or "strategic"' });
  }
  const { type, ...writeOptions } = options;
  return write(type, live, body, writeOptions);
}

/** True exactly where applying `desired` would succeed and change no value and no owner, so an operator may skip it. An object that does not exist never matches. */
export function matches(
  live: Doc | null | undefined,
  desired: Doc,
  options: ApplyOptions & { manager: string },
): Matches {
  const [liveBytes, desiredBytes] = [
    live == null ? undefined : toBytes(addManifestType(live, desired), "live"),
    toBytes(desired, "desired"),
  ];
  return JSON.parse(
    call(options, (engine) => engine.matches(liveBytes, desiredBytes, serializeOptions(options ?? {}))),
  );
}

/** Serializes the options for the engine, which rejects unknown ones. */
function serializeOptions(allOptions: ApplyOptions): string {
  const { output: _, ...options } = omitSchemaOptions(allOptions);
  options.now ??= now();
  return JSON.stringify(options);
}

function write<T extends Doc, O extends Output>(
  verb: string,
  live: T | Text | null,
  body: Doc,
  options: ApplyOptions<O> = {},
): Outcome<O, T> {
  const [liveBytes, bodyBytes] = [
    live == null ? undefined : toBytes(addManifestType(live, body), "live"),
    toBytes(body, "desired"),
  ];
  const reply = call(options, (engine) =>
    engine.write(verb, liveBytes, bodyBytes, serializeOptions(options), toEngineFormat(options.output)),
  );
  const lineEnd = reply.indexOf("\n");
  const [outcome, object] = [JSON.parse(reply.slice(0, lineEnd)), reply.slice(lineEnd + 1)];
  if (object === "") return { ok: false, ...outcome };
  const { changed, caveats } = outcome;
  return { ok: true, object: toOutput<O, T>(object, options.output, live), changed, caveats };
}
