import { extract, findSecrets, type Manager, ownership } from "fieldlens";
import { CLUSTER_FLAGS, defineCommand } from "./command.js";
import { CliError, formatError } from "./errors.js";
import { reportBadInput, updateExitCode } from "./files.js";
import { filterCaveats, readSelectedObjects } from "./operands.js";
import { escapeData, print, printNote } from "./terminal.js";

export const run = defineCommand({
  name: "extract",
  usage: ["--field-manager NAME [FILE...]", "--field-manager NAME --cluster RESOURCE..."],
  about: `Prints the part of each live object that one manager owns, as a manifest. Applying it under that name changes
nothing, so it is a safe starting point for a small edit. The output is data: Secret values are NOT hidden.`,
  examples: [
    "kubectl get deploy web -o yaml --show-managed-fields | $0 extract --field-manager helm",
    "$0 extract --field-manager my-operator --subresource status --cluster deployment/web",
  ],
  flags: ["field-manager", "subresource", "live", "filename", "object", ...CLUSTER_FLAGS, "all-namespaces"],
  overrides: { output: { choices: ["yaml", "json"] }, namespace: { help: "The objects' namespace" } },
  async run(operands, options) {
    const { "field-manager": manager, subresource } = options;
    const { objects, schemaOptions, isSnapshot } = await readSelectedObjects(operands, options);
    const output = options.output === "json" ? "json" : "yaml";
    const [texts, managerFlags, caveats] = [[] as string[], new Set<string>(), new Set<string>()];
    for (const { object, text } of objects) {
      try {
        if (isSnapshot && findSecrets(text).length > 0) {
          throw new CliError("a snapshot may have placeholders for Secret values: extract it with --cluster");
        }
        const owned = ownership(text, schemaOptions);
        for (const other of owned.managers) managerFlags.add(formatManagerFlags(other));
        for (const caveat of filterCaveats(owned.caveats, options)) caveats.add(caveat.message);
        if (
          manager &&
          owned.managers.some((it) => it.name === manager && it.subresource === (subresource || undefined))
        ) {
          texts.push(extract(text, { ...schemaOptions, manager, subresource, output }));
        }
      } catch (error) {
        reportBadInput(`${object.label}: ${formatError(error)}`);
      }
    }
    for (const caveat of caveats) printNote(caveat);
    if (texts.length === 0) {
      const message = manager
        ? `\`${manager}\` owns no field of these objects`
        : "specify a manager with --field-manager";
      throw new CliError(
        managerFlags.size > 0 ? `${message}. The managers are: ${[...managerFlags].join(", ")}` : message,
      );
    }
    await print(escapeData(texts.join(output === "json" ? "\n" : "---\n").replace(/\n$/, "")));
    return updateExitCode();
  },
});

function formatManagerFlags({ name, subresource }: Manager): string {
  return subresource ? `${name} --subresource ${subresource}` : name;
}
