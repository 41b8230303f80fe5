// Stretches of a dump on their way across the boundary.
import { type Doc, isText, toBytes } from "./documents.js";

/** A part of a dump. The pieces' texts, joined, are the whole dump. */
export interface Piece {
  readonly text: string;
  /** False for what only stands between objects, such as the head of a List. */
  readonly holdsObjects: boolean;
  /** The line of the dump that it starts on, one-based. */
  readonly line: number;
  /** How many bytes of the dump have been read so far, for progress. */
  readonly bytesRead: number;
  /** For the engine: where in the text the objects are. */
  readonly layout: string;
}

/** From the text and the layout that src/wasm/dumps.rs gives. */
export function fromEngine(text: string, layout: string, bytesRead: number): Piece {
  const [, , line, , ...bounds]: [string, string, number, ...number[]] = JSON.parse(layout);
  return { text, holdsObjects: bounds[0] !== bounds.at(-1), line, bytesRead, layout };
}

export function isPiece(doc: Doc): doc is Piece {
  return typeof doc === "object" && doc !== null && "layout" in doc && "holdsObjects" in doc;
}

/** A whole document has no layout. */
export function toPiece(doc: Doc | Piece): [bytes: Uint8Array, layout: string] {
  return isPiece(doc) ? [toBytes(doc.text, "live"), doc.layout] : [toBytes(doc, "live"), ""];
}

/** A report on a document. An object has no lines, so a report on one has no ranges. */
export function parseReport<Report>(doc: Doc | Piece, json: string, hasFileNames = false): Report {
  if (isText(doc) || isPiece(doc) || hasFileNames) return JSON.parse(json);
  return JSON.parse(json, (key, value: unknown) => (key === "range" || key === "related" ? undefined : value));
}
