// The work that is done on each piece of a dump. Parameters and outcomes are plain data, so they can cross threads.
import {
  type Blame,
  type BlameOptions,
  blame,
  type FieldlensError,
  type ListedObject,
  listObjects,
  loadSchemas,
  type ObjectRef,
  type Piece,
  type Range,
  type SourceFile,
  selectObjects,
} from "fieldlens";
import { formatReason } from "./errors.js";

interface Jobs {
  blame: { parameters: Omit<BlameOptions, "schemas"> & { schemaTexts: string[] }; result: Blame };
  list: { parameters: Record<string, never>; result: ListedObject[] };
  select: { parameters: { manifests: ObjectRef[] }; result: SourceFile[] };
}

export type JobName = keyof Jobs;
export type JobParameters<Name extends JobName> = Jobs[Name]["parameters"];
export type JobOutcome<Name extends JobName> =
  { result: Jobs[Name]["result"] } | { error: string; range?: Range | undefined };

/** A piece with the name of its file. */
export type NamedPiece = Piece & { name: string };

const JOBS: { [Name in JobName]: (parameters: JobParameters<Name>) => (piece: NamedPiece) => Jobs[Name]["result"] } = {
  blame({ schemaTexts, ...options }) {
    const schemas = loadSchemas(...schemaTexts);
    return (piece) => blame(piece, { ...options, schemas });
  },
  list: () => listObjects,
  select:
    ({ manifests }) =>
    (piece) =>
      selectObjects(piece, manifests),
};

export function prepareJob<Name extends JobName>(
  name: Name,
  parameters: JobParameters<Name>,
): (piece: NamedPiece) => JobOutcome<Name> {
  const run = JOBS[name](parameters);
  return (piece) => {
    try {
      return { result: run(piece) };
    } catch (error) {
      return { error: formatReason(error), range: (error as Partial<FieldlensError>).range };
    }
  };
}
