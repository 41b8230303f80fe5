// `diff --dry-run=server`: sends each predicted result to the API server as a dry run.
import {
  type DiffOptions,
  type DryRunResponse,
  diff,
  type InputFile,
  type ListedObject,
  listObjects,
  type ObjectDiff,
  type Verdict,
} from "fieldlens";
import { type DryRunRequest, sendDryRun } from "../cluster/index.js";
import { getClusterOptions } from "./cluster.js";
import type { Options } from "./command.js";
import { formatCount, showProgress } from "./terminal.js";

/** The verdicts of a write that one create or one update reproduces. */
const STORED_VERDICTS: Verdict[] = ["create", "unchanged", "ownership", "change", "delete"];

/** Returns the value of the `dryRun` option for `diff(live, manifests, diffOptions)`. */
export async function requestDryRuns(
  live: InputFile[],
  manifests: InputFile[],
  diffOptions: DiffOptions,
  options: Options,
): Promise<Record<string, DryRunResponse>> {
  const { objects } = diff(live, manifests, { ...diffOptions, stored: true, fixes: false });
  const parsedNames = new Set(objects.filter((report) => report.desiredRange).map((report) => report.file));
  const parsedFiles = manifests.filter(({ name }) => parsedNames.has(name));
  const listed = new Map(listObjects(parsedFiles).map((it) => [formatPosition(it.file, it.range), it]));
  // The result of an object with several manifests depends on all of them.
  const unique = [...Map.groupBy(objects, ({ object }) => object.key).values()].filter((group) => group.length === 1);
  showProgress(`Sending ${formatCount(unique.length, "dry run")}`, true);
  const responses = await Promise.all(
    unique.flat().map(async (report) => {
      const request = createRequest(report, listed.get(formatPosition(report.file, report.desiredRange)), diffOptions);
      const response = request && (await sendDryRun(request, getClusterOptions(options)));
      return response ? [[report.object.key, response] as const] : [];
    }),
  );
  return Object.fromEntries(responses.flat());
}

function formatPosition(file: string | undefined, range: ListedObject["range"] | undefined): string {
  return JSON.stringify([file, range?.start]);
}

function createRequest(
  { object, verdict, code, stored, writer }: ObjectDiff,
  manifest: ListedObject | undefined,
  { namespace: defaultNamespace, subresource }: DiffOptions,
): DryRunRequest | undefined {
  if (!object.name || !writer || !manifest || subresource === "scale") return undefined;
  const common = { namespace: object.namespace ?? defaultNamespace, subresource, manager: writer.manager };
  if (stored && STORED_VERDICTS.includes(verdict)) {
    return { ...common, verb: verdict === "create" ? "create" : "replace", text: stored };
  }
  // Without an HTTP status, it is the deploy tool that stops the write.
  const isRejectedApply = (verdict === "conflict" || verdict === "refused") && code && writer.mode === "server-side";
  return isRejectedApply ? { ...common, verb: "apply", text: manifest.text, force: writer.force } : undefined;
}
