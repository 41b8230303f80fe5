// Questions about objects and manifests as they stand.
import * as wasm from "../gen/fieldlens.js";
import { type Doc, type JsonObject, toBytes } from "./documents.js";
import { call } from "./engine.js";
import { FieldlensError } from "./errors.js";
import { validateOptions } from "./options.js";
import { type Piece, parseReport, toPiece } from "./pieces.js";
import { type ObjectAs, type Output, type Text, toEngineFormat, toOutput } from "./results.js";
import type { SchemaOptions } from "./schemas.js";
import { asInputFiles, type Documents, type InputFile, toEngineFiles } from "./source-files.js";
import type {
  Blame,
  Concealed,
  FieldPath,
  KnownManager,
  Lint,
  LintReport,
  Operation,
  Position,
  Range,
  Segment,
  Why,
} from "./types.js";

export interface BlameOptions extends SchemaOptions {
  /** Leaves out each line's path and the parts, and joins neighbouring lines that have the same owners. */
  brief?: boolean | undefined;
}

/** Who owns each line of a text that holds one live object or many. For a piece, lines count from its own start. */
export function blame(live: string | Uint8Array | Piece, options: BlameOptions = {}): Blame {
  validateOptions(options, { brief: "boolean" });
  const [bytes, layout] = toPiece(live);
  return JSON.parse(call(options, (engine) => engine.blame(bytes, layout, options.brief === true)));
}

export interface WhyOptions extends SchemaOptions {
  /** The kubectl context that commands name. */
  context?: string | undefined;
  showSecrets?: boolean | undefined;
}

/** Who owns a field, who that usually is, and how to change or remove it. Throws for a path that leads nowhere. */
export function why(live: Doc, path: string | Segment[], options: WhyOptions = {}): Why {
  return queryField(live, path, options) as Why;
}

/** `why` for the field at a position in a text that may hold many objects; undefined where there is none. */
export function whyAt(live: string | Uint8Array, position: Position, options: WhyOptions = {}): Why | undefined {
  return queryField(live, position, options) ?? undefined;
}

function queryField(live: Doc, query: string | Segment[] | Position, options: WhyOptions): Why | null {
  validateOptions(options, { context: "string", showSecrets: "boolean" });
  const [bytes, json] = [toBytes(live, "live"), JSON.stringify(query ?? null)];
  const { context = "", showSecrets } = options;
  return parseReport(
    live,
    call(options, (engine) => engine.why(bytes, json, String(context), showSecrets === true)),
  );
}

export interface ExtractOptions<O extends Output = Output> extends SchemaOptions {
  manager: string;
  subresource?: string | undefined;
  /** Which of the name's entries. By default its Apply entry or, where it has none, its Update entries. */
  operation?: Operation | undefined;
  /** How the configuration comes back; as an object by default. */
  output?: O | undefined;
}

/**
 * A manager's own configuration, such that applying it changes nothing. For a manager that owns nothing, that is the
 * object's name alone. It is data, so Secret values stay.
 */
export function extract<T extends Doc = JsonObject, O extends Output = "object">(
  live: T | Text,
  options: ExtractOptions<O>,
): ObjectAs<O, T> {
  validateOptions(options, {
    manager: "string",
    subresource: "string",
    operation: ["Apply", "Update"],
    output: ["object", "json", "yaml"],
  });
  if (typeof options.manager !== "string") throw new FieldlensError({ code: "option", message: "`manager` is needed" });
  const { manager, subresource = "", operation } = options;
  const [bytes, applies] = [toBytes(live, "live"), operation && operation === "Apply"];
  const format = toEngineFormat(options.output);
  const text = call(options, (engine) => engine.extract(bytes, manager, String(subresource), applies, format));
  return toOutput<O, T>(text, options.output, live);
}

export interface LintOptions extends SchemaOptions {
  /** Where the manifests will be applied. */
  subresource?: string | undefined;
}

/** What is wrong with manifests, whatever the cluster holds. Documents that are no Kubernetes objects are passed over. */
export function lint(manifests: Documents, options: LintOptions = {}): (Lint & { file?: string })[] {
  const files = asInputFiles(manifests);
  if (files) {
    const { findings, errors } = lintFiles(files, options);
    if (errors[0]) throw new FieldlensError(errors[0]);
    return findings;
  }
  validateOptions(options, { subresource: "string" });
  const { subresource = "" } = options;
  const bytes = toBytes(manifests, "desired");
  return parseReport(
    manifests,
    call(options, (engine) => engine.lint(bytes, String(subresource))),
  );
}

/** As `lint`, but a file that cannot be parsed goes to `errors`. A CRD in any file supplies the schema for all. */
export function lintFiles(files: readonly InputFile[], options: LintOptions = {}): LintReport {
  validateOptions(options, { subresource: "string" });
  return JSON.parse(
    call(options, (engine) => engine.lint_files(toEngineFiles(files, "desired"), options.subresource ?? "")),
  );
}

/**
 * The texts in their own layout, with a numbered placeholder for each Secret value. Equal values get one number across
 * all the texts, so a prediction still holds. Throws for a text that cannot be read.
 */
export function hideSecrets(texts: (string | Uint8Array)[]): Concealed {
  const files = texts.map((text) => toBytes(text, "live").slice());
  return JSON.parse(call(undefined, () => wasm.hide_secrets(files)));
}

/** The ranges of `text` that may reveal a Secret, in order. `text` need not be valid YAML or JSON. */
export function findSecrets(text: string | Uint8Array): Range[] {
  const bytes = toBytes(text, "live");
  return JSON.parse(call(undefined, () => wasm.find_secrets(bytes)));
}

/** Every document of a text, or an object, as YAML in kubectl's layout. */
export function toYaml(doc: Doc): string {
  const bytes = toBytes(doc, "live");
  return call(undefined, () => wasm.to_yaml(bytes));
}

/** The text of a file in UTF-8, or in UTF-16 with a byte order mark. Throws for any other bytes. */
export function decodeText(file: Uint8Array): string {
  return call(undefined, () => wasm.decode_text(file));
}

/** The paths of a `fieldsV1` value, in the server's order. */
export function decodeFieldsV1(fieldsV1: Doc): FieldPath[] {
  const bytes = toBytes(fieldsV1, "live");
  return JSON.parse(call(undefined, () => wasm.decode_fields_v1(bytes)));
}

/** The `fieldsV1` value of some paths, as the server writes it. */
export function encodeFieldsV1(paths: (Segment[] | FieldPath)[]): JsonObject {
  const json = JSON.stringify(paths.map((path) => (Array.isArray(path) ? path : path.segments)));
  return JSON.parse(call(undefined, () => wasm.encode_fields_v1(json)));
}

/** Who usually writes under well-known names. */
export function knownManagers(): KnownManager[] {
  return JSON.parse(call(undefined, () => wasm.known_managers()));
}
