import { type ExplainedError, type Explanation, explainError, type InputFile } from "fieldlens";
import { readNamedResources } from "./cluster.js";
import { CLUSTER_FLAGS, defineCommand, type Options } from "./command.js";
import { CliError, EXIT_BAD_INPUT } from "./errors.js";
import { readBytes, readFiles, resolveSources, runAndReportErrors, updateExitCode } from "./files.js";
import { loadSchemaOptions } from "./schemas.js";
import { colorize, escapeControls, formatJson, print, wrapText } from "./terminal.js";

export const run = defineCommand({
  name: "explain",
  usage: ["[LOG] [--live FILE | --cluster]"],
  about: `Finds "Apply failed with N conflicts" and "is invalid" errors in a log, and says how to resolve each.
With the live object, it also shows the values and simulates the remedies. No other text of the log is printed.
The exit code is 0 if the log has such an error, and 3 if it has none.`,
  examples: ["$0 explain < ci.log", "helm upgrade shop ./chart 2>&1 | $0 explain --cluster"],
  flags: ["live", "object", ...CLUSTER_FLAGS, "field-manager", "show-secrets"],
  overrides: {
    object: { value: "KIND/NAME", help: "With --cluster, the object to read if the log does not name it" },
    "field-manager": { help: "The field manager of the failed apply; by default that of the tool" },
  },
  async run(operands, options) {
    const [source, ...others] = resolveSources(operands, "a log");
    if (!source || others.length > 0) throw new CliError("specify one log");
    if (options.live && options.cluster) throw new CliError("specify either --live or --cluster");
    const log = await readBytes(source);
    const { namespace, context, "field-manager": manager, "show-secrets": showSecrets } = options;
    const settings = { namespace, context, manager, showSecrets };
    const { live, schemas } = options.cluster
      ? await readLoggedObjects(explainError(log, settings), options)
      : { live: options.live && (await readFiles(resolveSources(options.live, "live objects"))), schemas: [] };
    const explanation = explainError(log, { ...settings, live, ...(await loadSchemaOptions(options, schemas)) });
    await print(options.output === "json" ? formatJson(explanation) : formatExplanation(explanation));
    return updateExitCode(explanation.errors.length === 0 ? EXIT_BAD_INPUT : 0);
  },
});

/** Reads the object of each error. One that cannot be read is reported, and its error is explained without it. */
async function readLoggedObjects(
  { errors }: Explanation,
  options: Options,
): Promise<{ live: InputFile[]; schemas: string[] }> {
  const requests = new Map<string, { resource: string; namespace: string | undefined }>();
  for (const { object } of errors) {
    const resource = object?.resource ? `${object.resource}/${object.name}` : options.object;
    const namespace = object?.namespace ?? options.namespace;
    if (resource) requests.set(`${namespace} ${resource}`, { resource, namespace });
  }
  if (requests.size === 0 && errors.length > 0) {
    throw new CliError("the log does not give the object's kind and name: specify them with --object KIND/NAME");
  }
  const [live, schemas]: [InputFile[], string[]] = [[], []];
  for (const { resource, namespace } of requests.values()) {
    await runAndReportErrors(resource, async () => {
      const result = await readNamedResources([resource], namespace ? { ...options, namespace } : options);
      live.push(...(await readFiles(result.sources)));
      schemas.push(...result.schemas);
    });
  }
  return { live, schemas };
}

function formatExplanation({ summary, errors }: Explanation): string {
  return errors.length === 0 ? wrapText(summary) : errors.map(formatExplainedError).join("\n\n");
}

function formatExplainedError({ summary, fields, remedies, command, liveIndex }: ExplainedError): string {
  const lines = [colorize("bold", wrapText(summary))];
  for (const [index, { message, value, manager }] of fields.entries()) {
    lines.push(wrapText(message, 2));
    if (value !== undefined) lines.push(`    Live value: ${escapeControls(value)}`);
    const isManagersLastField = manager?.name !== fields[index + 1]?.manager?.name;
    if (manager?.about && isManagersLastField) lines.push(colorize("dim", wrapText(manager.about.description, 4)));
  }
  for (const [index, remedy] of remedies.entries()) {
    lines.push("", wrapText(`Fix ${index + 1}${remedy.simulated ? " (simulated)" : ""}: ${remedy.title}`, 2));
    lines.push(wrapText(remedy.description, 4), ...(remedy.command ? [`      ${escapeControls(remedy.command)}`] : []));
  }
  if (liveIndex === undefined) {
    lines.push("", "  For values and simulated fixes, use --cluster, or pass this to --live:");
    lines.push(`    ${escapeControls(command)}`);
  }
  return lines.join("\n");
}
