// Starts from an incident: an error in a log, or a field that keeps changing back.
import * as wasm from "../gen/fieldlens.js";
import { type Doc, toBytes } from "./documents.js";
import { call } from "./engine.js";
import { FieldlensError } from "./errors.js";
import { omitSchemaOptions, type SchemaOptions } from "./schemas.js";
import { type Documents, toEngineFiles } from "./source-files.js";
import type { ExplainSettings, Explanation, HistoryEnd, HistoryEvent, HistorySettings } from "./types.js";

type Optional<T> = { [Key in keyof T]?: T[Key] | undefined };

export interface ExplainOptions extends Optional<ExplainSettings>, SchemaOptions {
  /** Live objects. An error about one of them gets values, ranges and simulated remedies. */
  live?: Documents | null | undefined;
}

/**
 * Finds `Apply failed with … conflicts` and `… is invalid` errors in a log, as kubectl, Helm, Argo CD, Flux, Pulumi and
 * Terraform print them, and explains each. No other text of the log is in the result.
 */
export function explainError(log: string | Uint8Array, options: ExplainOptions = {}): Explanation {
  const { live, ...settings } = omitSchemaOptions(options);
  const json = call(options, (engine) =>
    engine.explain_error(toBytes(log, "desired"), toEngineFiles(live ?? [], "live"), JSON.stringify(settings)),
  );
  return JSON.parse(json);
}

export interface HistoryOptions extends Optional<HistorySettings>, SchemaOptions {}

/** Follows a watch stream in bounded memory. */
export interface History {
  /** Takes the next chunk of the stream, or a watch event or an object. Returns the events that it completes. */
  add(chunk: Doc): HistoryEvent[];
  /** Returns the events of a YAML document that no `---` has ended yet. Call it when the input is idle. */
  flush(): HistoryEvent[];
  /** Ends the history. */
  finish(): HistoryEnd;
}

/** Starts to read the output of `kubectl get --watch --show-managed-fields`, or successive copies of objects. */
export function startHistory(options: HistoryOptions = {}): History {
  const settings = omitSchemaOptions(options);
  let state: wasm.History | undefined = call(options, () => new wasm.History(JSON.stringify(settings)));
  const getState = (): wasm.History => {
    if (!state) throw new FieldlensError({ code: "option", message: "the history has finished" });
    return state;
  };
  return {
    add: (chunk) => JSON.parse(call(options, (engine) => getState().add(engine, toBytes(chunk, "live")))),
    flush: () => JSON.parse(call(options, (engine) => getState().flush(engine))),
    finish() {
      const finalState = getState();
      state = undefined;
      return JSON.parse(call(options, (engine) => finalState.finish(engine)));
    },
  };
}

/** Returns true if `text` has watch events, or several revisions of one object. */
export function isWatchStream(text: string | Uint8Array): boolean {
  return call(undefined, () => wasm.is_watch_stream(toBytes(text, "live")));
}
