import { type Audit, type AuditTopic, startAudit, type Usage } from "fieldlens";
import { formatSnapshotHeader } from "../cluster/index.js";
import { readAllResources } from "./cluster.js";
import { CLUSTER_FLAGS, defineCommand } from "./command.js";
import { CliError, formatLocatedError } from "./errors.js";
import { readPieces, reportBadInput, runAndReportErrors, updateExitCode } from "./files.js";
import { resolveLiveSources } from "./operands.js";
import { loadSchemaOptions } from "./schemas.js";
import {
  colorize,
  escapeControls,
  formatByteSize,
  formatColumns,
  formatCount,
  formatInteger,
  formatJson,
  print,
  wrapText,
} from "./terminal.js";

const MAX_LISTED = 10;

export const run = defineCommand({
  name: "audit",
  usage: ["[FILE...]", "--cluster [RESOURCE...]"],
  about: `Checks the managedFields of any number of live objects for client-side apply managers, entries at
retired versions, before-first-apply, and fields with several appliers. It also totals the size of managedFields.`,
  examples: [
    "kubectl get deploy,cm,svc -A -o yaml --show-managed-fields | $0 audit",
    "$0 audit --cluster -A",
    "$0 audit --cluster -n shop deployments,configmaps",
    "$0 audit -o json backup/",
  ],
  flags: ["live", "filename", ...CLUSTER_FLAGS, "all-namespaces", "all"],
  overrides: { namespace: { help: "With --cluster, the namespace to read from" } },
  async run(operands, options) {
    const readsEverything = options.cluster && !options.live && operands.length === 0;
    const { sources, schemas, serverVersion } = await (readsEverything
      ? readAllResources(options)
      : resolveLiveSources(operands, options));
    const auditor = startAudit(await loadSchemaOptions(options, schemas, serverVersion));
    // The header tells the engine that no managedFields were left out.
    if (options.cluster) auditor.add(formatSnapshotHeader({ missing: [] }));
    for (const source of sources) {
      await runAndReportErrors(source.name, async () => {
        for await (const piece of readPieces(source)) auditor.add({ ...piece, name: source.name });
      });
    }
    const report = auditor.finish();
    for (const error of report.errors) reportBadInput(formatLocatedError(error.file ?? "", error));
    if (report.objects === 0 && updateExitCode() === 0) throw new CliError("the input has no object");
    if (options.output === "json") await print(formatJson(report));
    else if (report.objects > 0) await print(formatAudit(report, options.all ? Infinity : MAX_LISTED));
    return updateExitCode();
  },
});

function formatAudit(report: Audit, limit: number): string {
  const { objects, bytes, managedFieldsBytes, flagged } = report;
  const share = `${Math.round((100 * managedFieldsBytes) / bytes)}%`;
  return [
    colorize(
      "bold",
      `${formatCount(objects, "object")}, ${flagged.length ? formatInteger(flagged.length) : "none"} with findings.`,
    ),
    ...report.topics.map((topic) => formatTopic(report, topic, limit)),
    `${colorize("bold", "Bytes")}\n  managedFields take ${formatByteSize(managedFieldsBytes)} of ${formatByteSize(bytes)} as JSON (${share}).`,
    formatUsage("By manager", report.byManager, limit),
    formatUsage("By kind", report.byKind, limit),
  ].join("\n\n");
}

function formatTopic({ flagged }: Audit, { code, title, advice, objects }: AuditTopic, limit: number): string {
  const lines = [`${colorize("yellow", title)}: ${formatCount(objects, "object")}`, wrapText(advice, 2), ""];
  for (const { object, findings } of flagged
    .filter((it) => it.findings.some((finding) => finding.code === code))
    .slice(0, limit)) {
    lines.push(`  ${colorize("bold", escapeControls(object.label))}`);
    for (const { message, fields, paths } of findings.filter(
      (finding) => finding.code === code && finding.fields > 0,
    )) {
      const rest = fields > paths.length ? ` and ${fields - paths.length} more` : "";
      lines.push(wrapText(message, 4), colorize("dim", `      ${escapeControls(paths.join(", "))}${rest}`));
    }
  }
  return [...lines, ...formatOmitted(objects, limit)].join("\n");
}

function formatUsage(title: string, usages: Usage[], limit: number): string {
  const rows = usages
    .slice(0, limit)
    .map((it) => [escapeControls(it.name), formatByteSize(it.bytes), formatCount(it.objects, "object")]);
  return [`  ${title}`, formatColumns(rows, 4), ...formatOmitted(usages.length, limit)].join("\n");
}

function formatOmitted(count: number, limit: number): string[] {
  return count > limit ? [colorize("dim", `  … and ${formatInteger(count - limit)} more: --all lists them`)] : [];
}
