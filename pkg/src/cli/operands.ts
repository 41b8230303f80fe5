// The input of the commands whose operands are live objects.
import type { Caveat, ListedObject, ObjectRef, SchemaOptions } from "fieldlens";
import { findCrds } from "fieldlens";
import type { LiveSources } from "./cluster.js";
import type { Options } from "./command.js";
import { CliError, formatLocatedError } from "./errors.js";
import { reportBadInput, resolveSources, runAndReportErrors, updateExitCode } from "./files.js";
import { requireOneLiveSource } from "./live.js";
import { createJobRunner } from "./run-job.js";
import { loadSchemaOptions } from "./schemas.js";
import { formatCount } from "./terminal.js";

const MAX_LISTED_OBJECTS = 5;

/** `operands` are files or, with `--cluster`, the operands of `kubectl get`. */
export async function resolveLiveSources(operands: string[], options: Options): Promise<LiveSources> {
  if (!options.cluster) {
    return { sources: resolveSources([...(options.live ?? []), ...operands], "live objects"), schemas: [] };
  }
  requireOneLiveSource(options);
  if (operands.length === 0) throw new CliError("with --cluster, specify what to read, such as deployment/web");
  return (await import("./cluster.js")).readNamedResources(operands, options);
}

/** Returns the objects that match `--object` and `--namespace`. CRDs beside other objects only supply schemas. */
export async function readSelectedObjects(
  operands: string[],
  options: Options,
): Promise<{ objects: ListedObject[]; schemaOptions: SchemaOptions; isSnapshot: boolean }> {
  const { sources, schemas, serverVersion } = await resolveLiveSources(operands, options);
  const listPieces = createJobRunner("list", {});
  let matches: ListedObject[] = [];
  let objectCount = 0;
  let isSnapshot = false;
  for (const source of sources) {
    await runAndReportErrors(source.name, async () => {
      for await (const [, outcome] of listPieces(source)) {
        if ("error" in outcome) reportBadInput(formatLocatedError(source.name, { ...outcome, message: outcome.error }));
        for (const listed of "result" in outcome ? outcome.result : []) {
          if (listed.type === "crd") schemas.push(...findCrds(listed.text));
          if (listed.type === "open-api") schemas.push(listed.text);
          isSnapshot ||= listed.type === "snapshot";
          if (["snapshot", "open-api", "other"].includes(listed.type)) continue;
          objectCount += 1;
          if (matchesOptions(listed.object, options)) matches.push(listed);
        }
      }
    });
  }
  if (objectCount === 0) throw new CliError(`the input has no ${updateExitCode() === 0 ? "" : "readable "}object`);
  if (matches.length === 0) throw new CliError("no object in the input matches --object and --namespace");
  if (matches.some((listed) => listed.type !== "crd")) matches = matches.filter((listed) => listed.type !== "crd");
  // As in kubectl, a kind without a group means the core group if that has it.
  const core = matches.filter((listed) => formatKindWithGroup(listed.object) === listed.object.kind);
  if (core.length > 0 && options.object?.includes("/")) matches = core;
  return { objects: matches, schemaOptions: await loadSchemaOptions(options, schemas, serverVersion), isSnapshot };
}

function matchesOptions(object: ObjectRef, { object: selector, namespace }: Options): boolean {
  const [name, kind] = selector?.toLowerCase().split("/").reverse() ?? [];
  return (
    (!name || object.name.toLowerCase() === name) &&
    (!kind || [object.kind, formatKindWithGroup(object)].some((it) => it.toLowerCase() === kind)) &&
    (!namespace || (object.namespace ?? namespace) === namespace)
  );
}

function formatKindWithGroup({ apiVersion, kind }: ObjectRef): string {
  const [group, version] = apiVersion.split("/");
  return version ? `${kind}.${group}` : kind;
}

/** Omits the question about `--show-managed-fields` if fieldlens itself has read the objects, with that flag. */
export function filterCaveats(caveats: Caveat[], options: Options): Caveat[] {
  return caveats.filter(({ code }) => !options.cluster || code !== "no-managed-fields");
}

export function requireOneObject(objects: ListedObject[]): ListedObject {
  if (objects.length === 1 && objects[0]) return objects[0];
  const labels = objects.slice(0, MAX_LISTED_OBJECTS).map(({ object }) => {
    const hasSameKindInOtherGroup = objects.some(
      (it) => it.object.kind === object.kind && it.object.apiVersion !== object.apiVersion,
    );
    return hasSameKindInOtherGroup ? object.label.replace(/^\S+/, () => formatKindWithGroup(object)) : object.label;
  });
  const list = `${labels.join(", ")}${objects.length > MAX_LISTED_OBJECTS ? ", …" : ""}`;
  throw new CliError(
    `${formatCount(objects.length, "object")} match (${list}): select one with --object KIND[.GROUP]/NAME and --namespace`,
  );
}
