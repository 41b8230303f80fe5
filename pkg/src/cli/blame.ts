import type { Blame, ObjectBlame, Piece } from "fieldlens";
import { CLUSTER_FLAGS, defineCommand, type Options } from "./command.js";
import { CliError, formatLocatedError } from "./errors.js";
import { reportBadInput, runAndReportErrors, updateExitCode } from "./files.js";
import { Gutter } from "./gutter.js";
import { filterCaveats, resolveLiveSources } from "./operands.js";
import { createJobRunner } from "./run-job.js";
import { discoverCrds, parseReleaseOptions, readSchemaOption } from "./schemas.js";
import { colorize, escapeControls, escapeData, print, printNote } from "./terminal.js";

export const run = defineCommand({
  name: "blame",
  usage: ["[FILE...]", "--cluster RESOURCE..."],
  about: `Prints live objects as they are, with the field managers of each line in a gutter. managedFields is collapsed.

  helm               wrote the field by server-side apply
  helm (update)      wrote it by a create, an update or a patch: the server treats it as another manager
  a, b               share the field
  (nobody)           a value with no owner, most often a default`,
  examples: [
    "kubectl get deploy web -o yaml --show-managed-fields | $0 blame",
    "$0 blame --cluster -n shop deployment/web",
    "$0 blame --color always dump.yaml | less -R",
  ],
  flags: ["live", "filename", ...CLUSTER_FLAGS, "all-namespaces", "show-secrets"],
  overrides: { namespace: { help: "With --cluster, the namespace to read from" } },
  async run(operands, options) {
    const { sources, schemas, serverVersion } = await resolveLiveSources(operands, options);
    const brief = options.output !== "json";
    const schemaTexts = [...schemas, ...(await discoverCrds(sources)), ...(await readSchemaOption(options))];
    const blamePieces = createJobRunner("blame", {
      schemaTexts,
      brief,
      ...parseReleaseOptions(options, serverVersion),
    });
    const printer = new Printer(options);
    for (const source of sources) {
      if (sources.length > 1 && options.output !== "json")
        await print(colorize("bold", `==> ${escapeControls(source.name)} <==`));
      await runAndReportErrors(source.name, async () => {
        for await (const [piece, outcome] of blamePieces(source)) {
          if ("error" in outcome)
            reportBadInput(formatLocatedError(source.name, { ...outcome, message: outcome.error }));
          else await printer.add(source.name, piece, outcome.result);
        }
      });
    }
    await printer.finish();
    return updateExitCode();
  },
});

class Printer {
  readonly #gutter = new Gutter();
  readonly #notes = new Set<string>();
  #objectCount = 0;

  constructor(private readonly options: Options) {}

  async add(file: string, piece: Piece, report: Blame): Promise<void> {
    if (this.options.output === "json") {
      const rows = report.objects.map(
        (object, index) => (this.#objectCount + index === 0 ? "[" : ",") + formatJsonRow(file, piece, object),
      );
      if (rows.length > 0) await print(rows.join("\n"));
    } else {
      const showSecrets = this.options["show-secrets"] === true;
      for (const rows of this.#gutter.formatRows(piece.text, report, showSecrets)) await print(rows.join("\n"));
    }
    this.#objectCount += report.objects.length;
    for (const error of report.errors) reportBadInput(formatLocatedError(file, error));
    for (const { caveats, range } of report.objects) {
      for (const caveat of filterCaveats(caveats, this.options)) this.#notes.add(caveat.message);
      if (range.start.line === range.end.line)
        this.#notes.add("An object on one line gets one gutter entry. Pass it as YAML or indented JSON.");
    }
  }

  async finish(): Promise<void> {
    if (this.#objectCount === 0 && updateExitCode() === 0) throw new CliError("the input has no object");
    if (this.options.output === "json") await print(this.#objectCount === 0 ? "[]" : "]");
    else for (const message of this.#notes) printNote(message);
  }
}

/** Formats one object as JSON, with line numbers relative to its file instead of its piece. */
function formatJsonRow(file: string, piece: Piece, object: ObjectBlame): string {
  const offsetLines = (key: string, value: unknown): unknown =>
    key === "line" || key === "lastLine" ? Number(value) + piece.line - 1 : value;
  return escapeData(JSON.stringify({ file, ...object }, offsetLines));
}
