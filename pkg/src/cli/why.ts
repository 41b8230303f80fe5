import { existsSync } from "node:fs";
import { type Why, why } from "fieldlens";
import { CLUSTER_FLAGS, defineCommand } from "./command.js";
import { CliError } from "./errors.js";
import { updateExitCode } from "./files.js";
import { filterCaveats, readSelectedObjects, requireOneObject } from "./operands.js";
import { colorize, colorizeManager, escapeControls, formatJson, print, wrapText } from "./terminal.js";

export const run = defineCommand({
  name: "why",
  usage: ["PATH [FILE]", "PATH --cluster RESOURCE"],
  about: `Shows the field managers that own one field of a live object, which tools they usually are, and how to change or
remove the field. PATH is the path in an "Apply failed with 1 conflict" error, or a shorter form:
spec.replicas, spec.containers[0].image, spec.containers[app].image.`,
  examples: [
    "kubectl get deploy web -o yaml --show-managed-fields | $0 why spec.replicas",
    "$0 why metadata.labels.app.kubernetes.io/name --cluster -n shop deployment/web",
    "$0 why data.legacy dump.yaml --object configmap/settings",
  ],
  flags: ["live", "filename", "object", ...CLUSTER_FLAGS, "show-secrets"],
  overrides: { namespace: { help: "The object's namespace" } },
  async run(operands, options) {
    // The file may come first too.
    const isInput = (operand = ""): boolean => operand === "-" || existsSync(operand);
    const isSwapped = operands.length === 2 && isInput(operands[0]) && !isInput(operands[1]);
    const [path, ...inputs] = isSwapped ? operands.reverse() : operands;
    if (!path) throw new CliError("specify a field, such as spec.replicas");
    const { objects, schemaOptions } = await readSelectedObjects(inputs, options);
    const { text } = requireOneObject(objects);
    const { range: _, ...report } = why(text, path, {
      ...schemaOptions,
      context: options.context,
      showSecrets: options["show-secrets"],
    });
    report.caveats = filterCaveats(report.caveats, options);
    await print(options.output === "json" ? formatJson(report) : formatWhy(report));
    return updateExitCode();
  },
});

function formatWhy({ object, path, value, summary, owners, notes, advice, caveats }: Why): string {
  const lines = [
    colorize("bold", escapeControls(object.label)),
    escapeControls(`${path}: ${value ?? "(absent)"}`),
    "",
    wrapText(summary),
  ];
  for (const [index, { label, manager, about, warning }] of owners.entries()) {
    const entry = `${manager.operation} at ${manager.apiVersion}${manager.time ? `; its entry last changed ${manager.time}` : ""}`;
    lines.push(`  ${colorizeManager(index, escapeControls(label))}  ${colorize("dim", escapeControls(entry))}`);
    for (const note of [about?.description, warning]) if (note) lines.push(wrapText(note, 4));
  }
  for (const note of notes) lines.push("", wrapText(note));
  for (const { title, text, command } of advice) {
    lines.push("", colorize("bold", title), wrapText(text, 2), ...(command ? [`    ${escapeControls(command)}`] : []));
  }
  for (const caveat of caveats) lines.push("", wrapText(`Note: ${caveat.message}`));
  return lines.join("\n");
}
