// Runs a job on the pieces of an input, in order. A worker thread shares the work on a large input.
import type { Piece } from "fieldlens";
import { type InputSource, readPieces } from "./files.js";
import { type JobName, type JobOutcome, type JobParameters, prepareJob } from "./jobs.js";
import type { WorkerClient } from "./worker-client.js";

/** An input with fewer pieces is finished before a worker has started. */
const MIN_PIECES_FOR_WORKER = 2;
/** Bounds the memory. */
const MAX_PENDING_PIECES = 3;

export type JobRunner<Name extends JobName> = (source: InputSource) => AsyncGenerator<[Piece, JobOutcome<Name>]>;

export function createJobRunner<Name extends JobName>(name: Name, parameters: JobParameters<Name>): JobRunner<Name> {
  const runLocally = prepareJob(name, parameters);
  return async function* (source) {
    const pending: [Piece, JobOutcome<Name> | Promise<JobOutcome<Name>>][] = [];
    async function* drainTo(length: number): AsyncGenerator<[Piece, JobOutcome<Name>]> {
      for (const [piece, outcome] of pending.splice(0, pending.length - length)) yield [piece, await outcome];
    }
    let worker: WorkerClient<Name> | undefined;
    let pieceCount = 0;
    try {
      for await (const unnamed of readPieces(source)) {
        if (pieceCount++ === MIN_PIECES_FOR_WORKER) {
          worker = (await import("./worker-client.js")).startWorker(name, parameters);
        }
        const piece = { ...unnamed, name: source.name };
        pending.push([piece, worker?.isAvailable ? worker.run(piece) : runLocally(piece)]);
        yield* drainTo(worker ? MAX_PENDING_PIECES : 0);
      }
      yield* drainTo(0);
    } catch (error) {
      // The pieces before a read error are still valid.
      yield* drainTo(0);
      throw error;
    } finally {
      worker?.stop();
    }
  };
}
