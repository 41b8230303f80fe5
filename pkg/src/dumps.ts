// Texts that hold many objects, up to whole clusters, in bounded memory.
import * as wasm from "../gen/fieldlens.js";
import { call } from "./engine.js";
import { FieldlensError } from "./errors.js";
import { validateOptions } from "./options.js";
import { fromEngine, type Piece, parseReport } from "./pieces.js";
import type { SchemaOptions } from "./schemas.js";
import { asInputFiles, type Documents, toEngineFiles } from "./source-files.js";
import type { Audit, AuditedObject } from "./types.js";

export type { Piece };

const CHUNK_BYTES = 1 << 20;

/** Cuts a dump into pieces as its chunks arrive. Up to 4 MiB is one piece; past that, each has about 1 MiB. */
export async function* split(
  dump: string | Uint8Array | Iterable<Uint8Array> | AsyncIterable<Uint8Array>,
): AsyncGenerator<Piece> {
  const chunks = typeof dump === "string" ? [new TextEncoder().encode(dump)] : ArrayBuffer.isView(dump) ? [dump] : dump;
  const splitter = call(undefined, () => new wasm.Splitter());
  let bytesRead = 0;
  function* feed(chunk: Uint8Array | undefined): Generator<Piece> {
    bytesRead += chunk?.length ?? 0;
    const parts = call(undefined, () => splitter.feed(chunk));
    for (let at = 0; at < parts.length; at += 2)
      yield fromEngine(parts[at] as string, parts[at + 1] as string, bytesRead);
  }
  for await (const chunk of chunks) {
    const bytes = typeof chunk === "string" ? new TextEncoder().encode(chunk) : chunk;
    for (let at = 0; at < bytes.length; at += CHUNK_BYTES) yield* feed(bytes.subarray(at, at + CHUNK_BYTES));
  }
  yield* feed(undefined);
  // After an error or an early exit, the garbage collector frees it instead.
  call(undefined, () => splitter.free());
}

export type AuditOptions = SchemaOptions;

/** An audit that takes its objects a few at a time. */
export interface Auditor {
  /** Counts more objects in, and answers for each. What cannot be read goes to the audit's `errors`. */
  add(objects: Documents | Piece): AuditedObject[];
  /** How many errors there are so far. */
  readonly errorCount: number;
  /** The audit of all that was added. It ends the auditor. */
  finish(): Audit;
}

export function startAudit(options: AuditOptions = {}): Auditor {
  validateOptions(options, {});
  let state: wasm.Auditor | undefined = call(options, () => new wasm.Auditor());
  const open = (): wasm.Auditor => {
    if (!state) throw new FieldlensError({ code: "option", message: "this audit has finished" });
    return state;
  };
  return {
    add(objects) {
      const json = call(options, (engine) => open().add(engine, toEngineFiles(objects, "live", true)));
      return parseReport(objects, json, asInputFiles(objects) !== undefined);
    },
    get errorCount() {
      return call(options, () => open().error_count());
    },
    finish() {
      const last = open();
      state = undefined;
      return JSON.parse(call(options, () => last.finish()));
    },
  };
}

/** Leftovers, retired versions, shared fields and the bytes spent on managedFields, across many objects. */
export function audit(objects: Documents, options: AuditOptions = {}): Audit {
  const auditor = startAudit(options);
  auditor.add(objects);
  const report = auditor.finish();
  // One bad object does not stop the others, but input that gives no object at all cannot be used.
  if (report.objects === 0 && report.errors[0]) throw new FieldlensError(report.errors[0]);
  return parseReport(objects, JSON.stringify(report), asInputFiles(objects) !== undefined);
}
