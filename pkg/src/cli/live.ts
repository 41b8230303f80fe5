// The live objects of some manifests, from `--live` or `--cluster`.
import {
  type FieldlensError,
  type InputFile,
  listObjects,
  type ObjectRef,
  type Range,
  type SchemaOptions,
} from "fieldlens";
import { formatSnapshotHeader } from "../cluster/snapshot-header.js";
import type { Options } from "./command.js";
import { CliError, formatError, formatReason } from "./errors.js";
import { type InputSource, readBytes, resolveSources } from "./files.js";
import { createJobRunner } from "./run-job.js";
import { loadSchemaOptions } from "./schemas.js";

/** Up to this total size, live files are passed to the engine whole, which parses them only once. */
const MAX_UNFILTERED_BYTES = 16 << 20;

export interface LiveInput {
  /** The previous revision and the mode, if Helm's release record has them. */
  previous?: InputFile[] | undefined;
  serverSide?: boolean | undefined;
  files: InputFile[];
  /** The options of `diff` that depend on where the live objects are from. */
  options: SchemaOptions & { namespace: string | undefined };
}

export function requireOneLiveSource(options: Options): void {
  if (Boolean(options.cluster) === Boolean(options.live)) {
    throw new CliError("specify the live objects with either --live FILE or --cluster");
  }
}

/** Returns what `diff` needs for the objects in `manifests`. Memory is bounded for a dump of any size. */
export async function readLiveInput(
  manifests: InputFile[],
  options: Options,
  includesRelease = true,
): Promise<LiveInput> {
  if (!options.cluster) {
    const files = await readLiveFiles(resolveSources(options.live ?? [], "live objects"), manifests);
    return { files, options: { ...(await loadSchemaOptions(options)), namespace: options.namespace } };
  }
  const { CLUSTER_FILE, readClusterState } = await import("./cluster.js");
  const { header, objects, schemas, previous, isClientSide } = await readClusterState(
    listManifestObjects(manifests),
    options,
    includesRelease,
  );
  return {
    previous: previous === undefined ? undefined : [{ name: CLUSTER_FILE, text: previous }],
    serverSide: isClientSide ? false : undefined,
    files: [formatSnapshotHeader(header), ...objects].map((text) => ({ name: CLUSTER_FILE, text, hasRanges: false })),
    options: { ...(await loadSchemaOptions(options, schemas)), namespace: header.namespace },
  };
}

/** Returns the objects that would be sent to a cluster. `onError` gets the error of each file that cannot be parsed. */
export function listManifestObjects(manifests: InputFile[], onError?: (message: string) => void): ObjectRef[] {
  return manifests.flatMap((file) => {
    try {
      return listObjects(file).flatMap(({ object, type }) => (type === "other" ? [] : [object]));
    } catch (error) {
      if ((error as FieldlensError).code !== "not-an-object") onError?.(formatError(error));
      return [];
    }
  });
}

async function readLiveFiles(sources: InputSource[], manifests: InputFile[]): Promise<InputFile[]> {
  const files: InputFile[] = [];
  let remainingBytes = MAX_UNFILTERED_BYTES;
  let selectPieces: ReturnType<typeof createJobRunner<"select">> | undefined;
  for (const source of sources) {
    const { name, bytes } = source;
    try {
      if (bytes !== undefined && bytes <= remainingBytes) {
        remainingBytes -= bytes;
        files.push({ name, text: await readBytes(source) });
        continue;
      }
      selectPieces ??= createJobRunner("select", { manifests: listManifestObjects(manifests) });
      let isEmpty = true;
      for await (const [piece, outcome] of selectPieces(source)) {
        isEmpty &&= piece.text.trim() === "";
        for (const file of "result" in outcome ? outcome.result : [{ name, ...outcome }]) files.push(file);
      }
      // A failed `kubectl get` writes nothing, whereas one that finds no object writes an empty List.
      if (isEmpty) files.push({ name, error: "the input is empty, so the command that writes it may have failed" });
    } catch (error) {
      files.push({ name, error: formatReason(error), range: (error as { range?: Range }).range });
    }
  }
  return files;
}
