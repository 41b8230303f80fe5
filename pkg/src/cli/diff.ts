import {
  type Diff,
  type DiffOptions,
  decodeText,
  diff,
  formatDiff,
  getExitCode,
  type InputFile,
  type OutputFile,
  type OutputFormat,
  outlineDiff,
  type Preset,
  type Shell,
  type Verdict,
} from "fieldlens";
import {
  CLUSTER_FLAGS,
  defineCommand,
  HELM_UPGRADE_FLAGS,
  type Options,
  OUTPUT_FORMATS,
  RENDER_FLAGS,
} from "./command.js";
import { CliError, formatLocatedError } from "./errors.js";
import { readFiles, reportBadInput, resolveSources, updateExitCode } from "./files.js";
import { readLiveInput, requireOneLiveSource } from "./live.js";
import { readManifests } from "./manifests.js";
import { formatJson, getTerminalOptions, print, printNote, showProgress } from "./terminal.js";

const FAIL_ON_VERDICTS: Verdict[] = [
  "ownership",
  "create",
  "change",
  "delete",
  "recreate",
  "prune",
  "conflict",
  "refused",
  "unknown",
  "error",
];

export const run = defineCommand({
  name: "diff",
  usage: [
    "--live FILE [MANIFEST...]",
    "--cluster [MANIFEST...]",
    "--cluster -k DIR",
    "--cluster --release NAME --chart CHART [-f VALUES]",
  ],
  about: `Predicts a deploy of the manifests, worst first: what is deleted or reset, what conflicts and with which field manager,
what changes, and what is not deleted. Each fix that it offers was simulated. A MANIFEST is a file, a directory, or - for
standard input.

Exits 0 for no change, 1 for changes, 2 for a conflict or a rejection, and 3 for an unknown result, bad input or usage.`,
  examples: [
    "$0 diff --cluster --fail-on delete -o markdown manifests/ > comment.md",
    "$0 diff --cluster deploy.yaml",
    "$0 diff --cluster --release shop --chart ./chart -f values-prod.yaml -n shop",
    "$0 diff --cluster -k overlays/prod",
    "kubectl get deploy web -o yaml --show-managed-fields > live.yaml",
    "$0 diff --live live.yaml --field-manager argocd-controller --force-conflicts deploy.yaml",
  ],
  flags: [
    "live",
    "filename",
    ...RENDER_FLAGS,
    ...HELM_UPGRADE_FLAGS,
    ...CLUSTER_FLAGS,
    "field-manager",
    "force-conflicts",
    "subresource",
    "preset",
    "release",
    "server-side",
    "dry-run",
    "previous",
    "prune",
    "take-ownership",
    "force-replace",
    "all",
    "fail-on",
    "ignore",
    "shell",
    "show-secrets",
  ],
  overrides: {
    output: { choices: OUTPUT_FORMATS },
    "field-manager": { help: "Who applies; by default inferred from the live objects" },
  },
  async run(operands, options) {
    requireOneLiveSource(options);
    if (options["dry-run"] === "server" && !options.cluster) throw new CliError("--dry-run=server needs --cluster");
    const failOn = parseVerdicts(options["fail-on"]);
    const readsStandardInput = operands.length === 0 && !options.kustomize && !options.chart;
    if (options.live?.includes("-") && readsStandardInput) throw new CliError("name a manifest");
    const { files: manifests, preset, rendering } = await readManifests(operands, options);
    const previous = options.previous && (await readFiles(resolveSources(options.previous, "previous manifests")));
    const live = await readLiveInput([...manifests, ...(previous ?? [])], {
      ...options,
      preset: options.preset ?? preset,
    });
    showProgress("Comparing");
    const diffOptions: DiffOptions = {
      ...getDiffOptions(options, preset),
      ...live.options,
      previous: previous ?? live.previous,
    };
    diffOptions.serverSide ??= live.serverSide;
    if (options["dry-run"] === "server") {
      const { requestDryRuns } = await import("./dry-run.js");
      diffOptions.dryRun = await requestDryRuns(live.files, manifests, diffOptions, options);
    }
    const report = diff(live.files, manifests, diffOptions);
    checkInput(report, options);
    const code = updateExitCode(getExitCode(report, failOn));
    const [located, files] = rendering
      ? await (await import("./source-locations.js")).mapDiffToSources(report, rendering.rendered, rendering.options)
      : [report, manifests];
    await printReport(located, files, options);
    return code;
  },
});

function getDiffOptions(options: Options, defaultPreset: Preset | undefined): DiffOptions {
  return {
    manager: options["field-manager"],
    force: options["force-conflicts"],
    subresource: options.subresource,
    preset: (options.preset as Preset | undefined) ?? defaultPreset,
    release: options.release,
    serverSide: options["server-side"],
    prune: options.prune,
    takeOwnership: options["take-ownership"],
    forceReplace: options["force-replace"],
    enforceNamespace: options.namespace !== undefined,
    context: options.context,
    allFixes: options.all,
    ignore: options.ignore,
    shell: options.shell as Shell | undefined,
    showSecrets: options["show-secrets"],
  };
}

/** Prints the errors of the input files, and fails if nothing was compared. */
function checkInput({ objects, errors = [] }: Diff, options: Options): void {
  for (const error of errors) reportBadInput(formatLocatedError(error.file ?? "", error));
  if (errors.length === 0 && objects.every(({ object, verdict }) => verdict === "skipped" && !object.kind)) {
    throw new CliError("the manifests have no Kubernetes object");
  }
  const isCreate = objects.some(({ verdict }) => verdict === "create");
  if (!options.cluster && isCreate && objects.every(({ liveIndex }) => liveIndex === undefined)) {
    printNote("--live has no object with the group, kind, namespace and name of a manifest.");
  }
}

function parseVerdicts(lists: string[] | undefined): Verdict[] | undefined {
  const verdicts = lists?.flatMap((list) => list.split(",")).map((name) => name.trim());
  const unknown = verdicts?.find((name) => !FAIL_ON_VERDICTS.includes(name as Verdict));
  if (unknown !== undefined) throw new CliError(`--fail-on takes ${FAIL_ON_VERDICTS.join(", ")}, not "${unknown}"`);
  return verdicts as Verdict[] | undefined;
}

async function printReport(report: Diff, manifests: InputFile[], options: Options): Promise<void> {
  const { output = "text", all, "show-secrets": showSecrets } = options;
  if (output === "json") return print(formatJson({ ...report, summary: outlineDiff(report).counts }));
  if (output === "text" && report.objects.length === 0) return;
  const files = selectEditedFiles(report, manifests);
  return print(
    formatDiff(report, { ...getTerminalOptions(), format: output as OutputFormat, all, showSecrets, files }),
  );
}

/** Returns the files that a fix in `report` edits. */
function selectEditedFiles({ objects }: Diff, files: InputFile[]): OutputFile[] {
  const names = new Set(
    objects.flatMap(({ file, fixes }) => fixes.flatMap(({ edits }) => edits.map((edit) => edit.file ?? file))),
  );
  return files.flatMap((file) =>
    "text" in file && names.has(file.name) ? { name: file.name, text: decodeText(Buffer.from(file.text)) } : [],
  );
}
