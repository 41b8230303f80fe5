// The worker thread. It processes pieces in the order in which they arrive.
import { parentPort, workerData } from "node:worker_threads";
import { type NamedPiece, prepareJob } from "./jobs.js";

const runJob = prepareJob(workerData.name, workerData.parameters);
parentPort?.on("message", (piece: NamedPiece) => parentPort?.postMessage(runJob(piece)));
