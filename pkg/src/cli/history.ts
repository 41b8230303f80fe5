import { type Contention, type HistoryEvent, startHistory } from "fieldlens";
import { watchResources } from "../cluster/index.js";
import { getClusterOptions, readNamedResources } from "./cluster.js";
import { CLUSTER_FLAGS, defineCommand, type Options } from "./command.js";
import { CliError, EXIT_BAD_INPUT } from "./errors.js";
import { type InputSource, resolveSources, updateExitCode } from "./files.js";
import { loadSchemaOptions } from "./schemas.js";
import { colorize, escapeData, print, wrapText } from "./terminal.js";

/** kubectl prints `---` only before the next YAML document, so a document is taken as complete after this pause. */
const IDLE_TIMEOUT_MS = 250;
const EXIT_CONTENTION = 1;

export const run = defineCommand({
  name: "history",
  usage: ["[FILE...]", "--cluster RESOURCE"],
  about: `Prints which manager changed which field, as the events of a watch arrive, and detects managers that overwrite
each other. It reads JSON or YAML, with or without --output-watch-events, and successive copies of an object.
The exit code is 1 if managers overwrite each other. With -o json, each event is one line.`,
  examples: [
    "kubectl get deploy web -w -o json --show-managed-fields | $0 history",
    "$0 history --cluster -n shop deployment/web --path spec.replicas",
  ],
  flags: ["path", ...CLUSTER_FLAGS, "all-namespaces", "show-secrets"],
  async run(operands, options) {
    const { sources, schemas } = await openStreams(operands, options);
    const settings = { path: options.path, showSecrets: options["show-secrets"] };
    const history = startHistory({ ...settings, ...(await loadSchemaOptions(options, schemas)) });
    const format = options.output === "json" ? formatJsonLine : formatEvent;
    const printEvents = async (events: HistoryEvent[]): Promise<void> => {
      if (events.some((event) => event.type === "error")) updateExitCode(EXIT_BAD_INPUT);
      if (events.length > 0) await print(events.map(format).join("\n"));
    };
    const finish = async (): Promise<number> => {
      const { events, ...end } = history.finish();
      await printEvents(events);
      const lines = [...end.contentions.map(formatContention), end.summary];
      await print(options.output === "json" ? formatJsonLine(end) : lines.join("\n"));
      return updateExitCode(end.contentions.length > 0 ? EXIT_CONTENTION : 0);
    };
    process.once("SIGINT", () => finish().then(process.exit));

    for (const source of sources) {
      let idleTimer: NodeJS.Timeout | undefined;
      for await (const chunk of source.chunks()) {
        clearTimeout(idleTimer);
        await printEvents(history.add(chunk));
        if (source.bytes === undefined) idleTimer = setTimeout(() => printEvents(history.flush()), IDLE_TIMEOUT_MS);
      }
      clearTimeout(idleTimer);
      await printEvents(history.flush());
    }
    return finish();
  },
});

async function openStreams(
  operands: string[],
  options: Options,
): Promise<{ sources: InputSource[]; schemas: string[] }> {
  if (!options.cluster) return { sources: resolveSources(operands, "a watch stream"), schemas: [] };
  if (operands.length === 0) throw new CliError("with --cluster, specify what to watch, such as deployment/web");
  const { schemas } = await readNamedResources(operands, options);
  const chunks = (): AsyncIterable<Uint8Array> =>
    watchResources(operands, getClusterOptions(options), options["all-namespaces"]);
  return { sources: [{ name: "<cluster>", chunks }], schemas };
}

function formatJsonLine(value: object): string {
  return escapeData(JSON.stringify(value));
}

function formatEvent({ time, summary, changes, contentions }: HistoryEvent): string {
  const heading = wrapText(time ? `${time} ${summary}` : summary);
  const details = changes.map((change) => wrapText(change.message, 2));
  return [heading, ...details, ...contentions.map(formatContention)].join("\n");
}

function formatContention({ message, advice }: Contention): string {
  return [colorize("red", wrapText(message)), ...advice.map((sentence) => wrapText(sentence, 2))].join("\n");
}
