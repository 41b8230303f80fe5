// Sends pieces to worker.ts.
import { availableParallelism } from "node:os";
import { setFlagsFromString } from "node:v8";
import { Worker } from "node:worker_threads";
import { formatReason } from "./errors.js";
import type { JobName, JobOutcome, JobParameters, NamedPiece } from "./jobs.js";

/** One piece in progress and one queued, so that the worker is never idle. */
const MAX_WORKER_QUEUE = 2;

/** Returns undefined on a machine with one core. */
export function startWorker<Name extends JobName>(
  name: Name,
  parameters: JobParameters<Name>,
): WorkerClient<Name> | undefined {
  // Queued pieces would make V8 grow its young generation, by 100 MB on a long dump.
  setFlagsFromString("--semi-space-growth-factor=1");
  return availableParallelism() > 1 ? new WorkerClient(name, parameters) : undefined;
}

export class WorkerClient<Name extends JobName> {
  readonly #worker: Worker;
  readonly #queue: ((outcome: JobOutcome<Name>) => void)[] = [];
  #hasFailed = false;

  constructor(name: Name, parameters: JobParameters<Name>) {
    this.#worker = new Worker(new URL("./cli-worker.js", import.meta.url), { workerData: { name, parameters } });
    this.#worker.on("message", (outcome: JobOutcome<Name>) => this.#queue.shift()?.(outcome));
    this.#worker.on("error", (error) => {
      this.#hasFailed = true;
      for (const resolve of this.#queue.splice(0)) resolve({ error: formatReason(error) });
    });
  }

  get isAvailable(): boolean {
    return !this.#hasFailed && this.#queue.length < MAX_WORKER_QUEUE;
  }

  run(piece: NamedPiece): Promise<JobOutcome<Name>> {
    this.#worker.postMessage(piece);
    return new Promise((resolve) => this.#queue.push(resolve));
  }

  stop(): void {
    void this.#worker.terminate();
  }
}
