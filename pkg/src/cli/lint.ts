import { formatLint, lintFiles, type OutputFormat } from "fieldlens";
import { defineCommand, OUTPUT_FORMATS, RENDER_FLAGS } from "./command.js";
import { CliError, formatLocatedError } from "./errors.js";
import { reportBadInput, updateExitCode } from "./files.js";
import { readManifests } from "./manifests.js";
import { loadSchemaOptions } from "./schemas.js";
import { formatJson, getTerminalOptions, print } from "./terminal.js";

export const run = defineCommand({
  name: "lint",
  usage: ["[MANIFEST...]", "-k DIR", "--chart CHART [-f VALUES]"],
  about: `Checks manifests without a cluster, as the API server would on a create: unknown and misplaced fields, duplicate keys
and list items, wrong types, invalid values, and empty values that claim a field. \`diff\` makes these checks too.

Exits 0 for no finding, 1 for warnings, 2 for what the API server would reject, and 3 for bad input or usage.`,
  examples: ["$0 lint manifests/", "$0 lint -k overlays/prod", "$0 lint --chart ./chart -f values-prod.yaml"],
  flags: ["filename", ...RENDER_FLAGS, "release", "namespace", "subresource"],
  overrides: { output: { choices: OUTPUT_FORMATS } },
  async run(operands, options) {
    const { files, rendering } = await readManifests(operands, options);
    const schemaOptions = await loadSchemaOptions(options);
    const report = lintFiles(files, { ...schemaOptions, subresource: options.subresource });
    const { findings, errors, objectCount } = rendering
      ? (await import("./source-locations.js")).mapLintToSources(report, rendering.rendered)
      : report;
    for (const error of errors) reportBadInput(formatLocatedError(error.file ?? "", error));
    if (objectCount === 0 && errors.length === 0) throw new CliError("the input has no Kubernetes object");
    const code = updateExitCode(
      findings.some((finding) => finding.level === "error") ? 2 : Math.min(findings.length, 1),
    );
    const format = options.output as OutputFormat | "json" | undefined;
    await print(
      format === "json"
        ? formatJson(findings)
        : formatLint({ findings, errors, objectCount }, { ...getTerminalOptions(), format }),
    );
    return code;
  },
});
