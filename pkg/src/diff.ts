// What a write would do, for people, and the ways out.
import { now } from "./clock.js";
import { type Doc, toBytes } from "./documents.js";
import { call } from "./engine.js";
import { addManifestType } from "./list-items.js";
import { omitSchemaOptions, type SchemaOptions } from "./schemas.js";
import { type Documents, toEngineFiles } from "./source-files.js";
import type {
  Diff,
  DiffSettings,
  Manager,
  MigrateSettings,
  Migration,
  ObjectDiff,
  Position,
  ReleaseIdentity,
  ReleaseMigration,
  TextEdit,
} from "./types.js";

type Optional<T> = { [Key in keyof T]?: T[Key] | undefined };

export interface DiffOptions extends Optional<DiffSettings>, SchemaOptions {
  /** The manifests of the previous revision, as `helm get manifest` prints them. */
  previous?: Documents | undefined;
}

export interface MigrateOptions extends Optional<Omit<MigrateSettings, "from" | "to">>, SchemaOptions {
  /** The managers to fold. By default client-side apply, `before-first-apply`, and the Update entries of `to`. */
  from?: string | string[] | undefined;
  /** The applier that takes their fields. */
  to: string;
  /** The manifest that `to` applies next. Without it, only `acceptLoss` takes anything new over. */
  desired?: Doc | undefined;
}

/**
 * What applying `desired` would do, worst first, with fixes that were simulated. Either side may hold many objects,
 * which are paired by group, kind, namespace and name; a manifest with no live object is a create. Only text that cannot be
 * read throws: an object that cannot be used has the verdict "error". A named file that cannot be read goes to
 * `errors` instead. Ranges and edits need text, not objects.
 */
export function diff(live: Documents | null, desired: Documents, options: DiffOptions = {}): Diff {
  const { previous, ...settings } = omitSchemaOptions(options);
  settings.now ??= now();
  const report: Diff = JSON.parse(
    call(options, (engine) =>
      engine.diff(
        toEngineFiles(addManifestType(live ?? [], desired), "live"),
        toEngineFiles(desired, "desired"),
        previous == null ? undefined : toEngineFiles(previous, "previous"),
        JSON.stringify(settings),
      ),
    ),
  );
  report.objects.forEach(resolveOwners);
  return report;
}

/** The release that `options` name or that the `live` objects belong to, with how to find its other members. */
export function identifyRelease(
  live: Documents,
  options: Pick<DiffOptions, "manager" | "preset" | "release" | "namespace"> = {},
): ReleaseIdentity | undefined {
  const reply = call(undefined, (engine) =>
    engine.identify_release(toEngineFiles(live, "live"), JSON.stringify(options)),
  );
  return JSON.parse(reply) ?? undefined;
}

/** A finding's owners cross the boundary as indexes into `managers`, which keeps a large report small. */
function resolveOwners({ managers, findings }: ObjectDiff): void {
  for (const finding of findings) finding.owners = finding.owners.map((index) => managers[Number(index)] as Manager);
}

/** A JSON patch that folds managers into an applier, with what the next apply would then delete. */
export function migrate(live: Doc, options: MigrateOptions): Migration {
  const { desired, ...rest } = options;
  const [liveBytes, desiredBytes] = [toBytes(live, "live"), desired == null ? undefined : toBytes(desired, "desired")];
  return JSON.parse(call(options, (engine) => engine.migrate(liveBytes, desiredBytes, formatMigrateOptions(rest))));
}

/** `migrate` for each manifest in `desired` and its object in `live`, with a summary and one script for all. */
export function migrateRelease(
  live: Documents,
  desired: Documents,
  options: Omit<MigrateOptions, "desired">,
): ReleaseMigration {
  return JSON.parse(
    call(options, (engine) =>
      engine.migrate_release(
        toEngineFiles(live, "live"),
        toEngineFiles(desired, "desired"),
        formatMigrateOptions(options),
      ),
    ),
  );
}

function formatMigrateOptions(options: Omit<MigrateOptions, "desired">): string {
  const { from, ...settings } = omitSchemaOptions(options);
  return JSON.stringify({ ...settings, from: typeof from === "string" ? [from] : from });
}

/** The text of a manifest after the edits of one fix. */
export function applyEdits(text: string, edits: readonly TextEdit[]): string {
  const starts = [0];
  for (const end of text.matchAll(/\r\n?|\n/g)) starts.push(end.index + end[0].length);
  const offset = ({ line, column }: Position): number => (starts[line - 1] ?? text.length) + column - 1;
  let [edited, done] = ["", 0];
  for (const edit of edits) {
    edited += text.slice(done, offset(edit.range.start)) + edit.text;
    done = offset(edit.range.end);
  }
  return edited + text.slice(done);
}
