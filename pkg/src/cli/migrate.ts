import { type Loss, type MigrateOptions, type Migration, migrate, migrateRelease, type Preset } from "fieldlens";
import { CLUSTER_FLAGS, defineCommand, type Options } from "./command.js";
import { CliError, formatError, formatLocatedError } from "./errors.js";
import { readFiles, reportBadInput, resolveSources, updateExitCode } from "./files.js";
import { readLiveInput, requireOneLiveSource } from "./live.js";
import { filterCaveats, readSelectedObjects } from "./operands.js";
import { colorize, escapeControls, escapeData, formatJson, print, wrapText } from "./terminal.js";

export const run = defineCommand({
  name: "migrate",
  usage: ["--to NAME (--live FILE | --cluster) [MANIFEST...]"],
  about: `Prints a kubectl command that transfers the ownership of fields from old field managers to an applier, so that a
field that is removed from the manifest is deleted. For the manifests of several objects, it prints a summary and the
commands as one shell script. It runs nothing. A patch fails if its object has changed since it was read.

The applier's next apply deletes every field that it owns and omits. Without --accept-loss, only the fields in MANIFEST
are transferred, and the others are listed.`,
  examples: [
    "$0 migrate --to argocd-controller --cluster deploy.yaml",
    "helm template shop ./chart | $0 migrate --to helm --cluster -n shop - > migrate.sh",
    "$0 migrate --from kubectl-edit --to helm --accept-loss --live live.yaml deploy.yaml",
  ],
  flags: ["to", "from", "accept-loss", "field-manager", "preset", "live", "filename", ...CLUSTER_FLAGS, "show-secrets"],
  overrides: { "field-manager": { help: "The same as --to" } },
  async run(operands, options) {
    const to = options.to ?? options["field-manager"];
    if (!to) throw new CliError("specify the applier that receives the fields with --to");
    const { from, context, "accept-loss": acceptLoss, "show-secrets": showSecrets } = options;
    const settings = { to, from, context, acceptLoss, showSecrets, preset: options.preset as Preset | undefined };
    const hasManifests = operands.length > 0 || options.cluster;
    const { migrations, script } = await (hasManifests
      ? planForManifests(operands, settings, options)
      : planForLiveObjects(settings, options));
    if (migrations.length === 0) return updateExitCode();
    if (options.output === "json") await print(formatJson(migrations));
    else if (script) await print(escapeData(script.trimEnd()));
    else await print(migrations.map((migration) => formatMigration(migration, options)).join("\n\n"));
    return updateExitCode();
  },
});

interface Plan {
  migrations: Migration[];
  /** Present for the manifests of several objects. */
  script?: string | undefined;
}

async function planForManifests(operands: string[], settings: MigrateOptions, options: Options): Promise<Plan> {
  requireOneLiveSource(options);
  const manifests = await readFiles(resolveSources(operands, "manifests"));
  const live = await readLiveInput(manifests, options, false);
  const { migrations, script, absent, errors } = migrateRelease(live.files, manifests, {
    ...settings,
    ...live.options,
  });
  for (const error of errors) reportBadInput(formatLocatedError(error.file ?? "", error));
  if (migrations.length === 0 && errors.length === 0) {
    throw new CliError(
      absent[0] ? `${absent[0].label}: there is no such live object` : "the manifests have no Kubernetes object",
    );
  }
  return { migrations, script: migrations.length + absent.length + errors.length > 1 ? script : undefined };
}

async function planForLiveObjects(settings: MigrateOptions, options: Options): Promise<Plan> {
  const { objects, schemaOptions } = await readSelectedObjects([], options);
  const migrations = objects.flatMap(({ object, text }) => {
    try {
      return [migrate(text, { ...settings, ...schemaOptions })];
    } catch (error) {
      reportBadInput(`${object.label}: ${formatError(error)}`);
      return [];
    }
  });
  return { migrations };
}

function formatMigration({ object, summary, command, deletes, spared, caveats }: Migration, options: Options): string {
  return [
    colorize("bold", escapeControls(object.label)),
    wrapText(summary, 2),
    ...formatLosses(colorize("red", "The next apply then deletes:"), deletes, 2),
    ...formatLosses("Left with their owners, since the manifest lacks them. --accept-loss would delete:", spared, 2),
    ...filterCaveats(caveats, options).map((caveat) => wrapText(`Note: ${caveat.message}`, 2)),
    ...(command ? ["", `  ${escapeControls(command)}`] : []),
  ].join("\n");
}

/** The list is never truncated, since each row is a value that is lost. */
function formatLosses(heading: string, losses: Loss[], indent: number): string[] {
  const rows = losses.map(({ path, before, after }) =>
    escapeControls(`  ${path}: ${before}${after === undefined ? "" : ` → ${after}`}`),
  );
  return rows.length > 0 ? [heading, ...rows].map((line) => " ".repeat(indent) + line) : [];
}
