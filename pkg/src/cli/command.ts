// A command's options and its help, from one table. Names are kubectl's wherever it has one.
import { parseArgs } from "node:util";
import { CliError } from "./errors.js";
import { formatColumns, print, program, setColorEnabled } from "./terminal.js";

interface Flag {
  type: "string" | "boolean";
  short?: string;
  multiple?: boolean;
  /** The placeholder for the value in the help. */
  value?: string;
  choices?: readonly string[];
  help: string;
}

const FLAGS = {
  filename: { type: "string", short: "f", multiple: true, value: "FILE", help: "The same as the operand FILE" },
  kustomize: { type: "string", short: "k", value: "DIR", help: "Render this overlay with kubectl kustomize" },
  chart: { type: "string", value: "CHART", help: "Render this chart with helm, as the release that --release names" },
  values: { type: "string", multiple: true, value: "FILE", help: "With --chart, a values file; -f means the same" },
  set: { type: "string", multiple: true, value: "KEY=VALUE", help: "With --chart, set values" },
  "set-string": { type: "string", multiple: true, value: "KEY=VALUE", help: "With --chart, set string values" },
  "set-json": { type: "string", multiple: true, value: "KEY=JSON", help: "With --chart, set JSON values" },
  "set-file": { type: "string", multiple: true, value: "KEY=FILE", help: "With --chart, set values from files" },
  "set-literal": {
    type: "string",
    multiple: true,
    value: "KEY=VALUE",
    help: "With --chart, set a literal string value",
  },
  version: { type: "string", value: "VERSION", help: "With --chart, the version of a chart in a repository" },
  repo: { type: "string", value: "URL", help: "With --chart, the chart repository" },
  "reuse-values": { type: "boolean", help: "With --chart, merge the values into the last revision's" },
  "reset-values": { type: "boolean", help: "With --chart, discard the last revision's values" },
  "reset-then-reuse-values": {
    type: "boolean",
    help: "With --chart, apply the last revision's values to the chart's new defaults",
  },
  live: {
    type: "string",
    multiple: true,
    value: "FILE",
    help: "Live objects: a file, a directory, or - for standard input",
  },
  cluster: { type: "boolean", help: "Read live objects and CRDs through kubectl, which changes nothing" },
  namespace: { type: "string", short: "n", value: "NAME", help: "The namespace of objects without one" },
  "all-namespaces": { type: "boolean", short: "A", help: "With --cluster, read from every namespace" },
  context: { type: "string", value: "NAME", help: "The kubectl context to read from, and to name in commands" },
  kubeconfig: { type: "string", value: "FILE", help: "With --cluster, the kubeconfig to use" },
  "request-timeout": {
    type: "string",
    value: "TIME",
    help: "With --cluster, the timeout of each request: 30s by default",
  },
  object: { type: "string", value: "[KIND[.GROUP]/]NAME", help: "The object to use, if the input has several" },
  path: { type: "string", value: "PATH", help: "Follow only this field, such as spec.replicas" },
  schema: {
    type: "string",
    multiple: true,
    value: "FILE",
    help: "CRDs or OpenAPI for custom kinds: a file or a directory",
  },
  "kubernetes-version": {
    type: "string",
    value: "VERSION",
    help: "The cluster's release, such as 1.34; by default, the server's or what the live objects show",
  },
  "feature-gates": {
    type: "string",
    multiple: true,
    value: "NAME=BOOL,...",
    help: "Feature gates that differ from the release's defaults",
  },
  "field-manager": { type: "string", value: "NAME", help: "The field manager" },
  "force-conflicts": { type: "boolean", help: "Take the fields that the apply conflicts over" },
  "dry-run": {
    type: "string",
    choices: ["server", "none"],
    value: "MODE",
    help: "With --cluster, also send each result to admission as a dry run",
  },
  "server-side": { type: "boolean", help: "Whether the tool applies server-side; by default what it last did" },
  previous: {
    type: "string",
    multiple: true,
    value: "FILE",
    help: "The previous revision, as helm get manifest prints it",
  },
  prune: { type: "boolean", help: "Whether objects that left the release are deleted; by default as the tool has it" },
  "take-ownership": { type: "boolean", help: "As in Helm: adopt existing objects" },
  "force-replace": { type: "boolean", help: "As in Helm: replace objects instead of patching them" },
  subresource: { type: "string", value: "NAME", help: "A subresource, such as status or scale" },
  preset: {
    type: "string",
    choices: ["kubectl", "helm", "argocd", "flux", "pulumi", "none"],
    value: "TOOL",
    help: "Apply as this tool does",
  },
  release: { type: "string", value: "NAME", help: "The Helm release, Argo CD application or Flux Kustomization" },
  from: {
    type: "string",
    multiple: true,
    value: "NAME",
    help: "A manager to take fields from; by default, those of client-side apply",
  },
  to: { type: "string", value: "NAME", help: "The applier that receives the fields" },
  "accept-loss": { type: "boolean", help: "Also take fields that the manifest lacks, so its next apply DELETES them" },
  all: { type: "boolean", help: "List everything, not only what needs attention" },
  "fail-on": {
    type: "string",
    multiple: true,
    value: "VERDICTS",
    help: "Exit 1 only for these verdicts, such as delete or create,change",
  },
  ignore: { type: "string", multiple: true, value: "PATH", help: "Leave out changes at this path; * matches any text" },
  shell: { type: "string", choices: ["posix", "powershell"], value: "SHELL", help: "The shell to quote commands for" },
  "show-secrets": { type: "boolean", help: "Show the values of Secrets" },
  output: { type: "string", short: "o", choices: ["text", "json"], value: "FORMAT", help: "How to print" },
  color: { type: "string", choices: ["auto", "always", "never"], value: "WHEN", help: "When to use color" },
  port: { type: "string", value: "PORT", help: "By default $PORT, or else 4780 or any free port" },
  stdio: { type: "boolean", help: "Speak the Language Server Protocol on standard input and output" },
  kubectl: { type: "string", value: "PATH", help: "The program to run; kubectl on PATH by default" },
  render: { type: "boolean", help: "Check Helm charts and Kustomize overlays by running helm and kubectl kustomize" },
  clientProcessId: { type: "string", value: "PID", help: "Exit when this process does" },
  help: { type: "boolean", short: "h", help: "Show this help" },
} as const satisfies Record<string, Flag>;

type Name = keyof typeof FLAGS;
type ValueOf<F> = F extends { multiple: true } ? string[] : F extends { type: "boolean" } ? boolean : string;
export type Options = { [N in Name]?: ValueOf<(typeof FLAGS)[N]> };

const REPORT_FLAGS = ["schema", "kubernetes-version", "feature-gates", "output", "color"] as const;
export const OUTPUT_FORMATS = ["text", "json", "markdown", "github"] as const;
export const CLUSTER_FLAGS = ["cluster", "namespace", "context", "kubeconfig", "request-timeout"] as const;
/** The flags that are passed on to Helm as they are. */
export const HELM_FLAGS = ["set", "set-string", "set-json", "set-file", "set-literal", "version", "repo"] as const;
/** The flags of `helm upgrade` that read the last revision, and so need the cluster. */
export const HELM_UPGRADE_FLAGS = ["reuse-values", "reset-values", "reset-then-reuse-values"] as const;
export const RENDER_FLAGS = ["kustomize", "chart", "values", ...HELM_FLAGS] as const;

export interface Command {
  name: string;
  /** Each without the program's and the command's name. */
  usage: string[];
  about: string;
  /** `$0` stands for the program. */
  examples: string[];
  flags: Name[];
  /** Set for a command that prints no report, and so has no flags for one. */
  bare?: boolean;
  /** Where this command means something narrower by a flag. */
  overrides?: Partial<Record<Name, Partial<Flag>>>;
  /** Returns the exit code. */
  run(operands: string[], options: Options): Promise<number>;
}

/** The function that takes a command's arguments. */
export function defineCommand(definition: Command): (args: string[]) => Promise<number> {
  const names: Name[] = [...definition.flags, ...(definition.bare ? [] : REPORT_FLAGS), "help"];
  const flags: Record<string, Flag> = Object.fromEntries(
    names.map((name) => [name, { ...FLAGS[name], ...definition.overrides?.[name] }]),
  );
  return async (args) => {
    const { values, positionals } = parseArguments(args, flags, definition.name);
    if (values.help) return print(formatHelp(definition, flags)).then(() => 0);
    if (values.color && values.color !== "auto") setColorEnabled(values.color === "always");
    return definition.run([...positionals, ...(values.filename ?? [])], values);
  };
}

function parseArguments(
  args: string[],
  flags: Record<string, Flag>,
  name: string,
): { values: Options; positionals: string[] } {
  const createUsageError = (message: string): CliError =>
    new CliError(`${message}. See \`${program} ${name} --help\`.`);
  let parsed: ReturnType<typeof parseArgs>;
  try {
    parsed = parseArgs({
      args: normalizeArguments(args, flags),
      options: flags,
      allowPositionals: true,
      allowNegative: true,
    });
  } catch (error) {
    throw createUsageError((error as Error).message.replace(/\.(\s.*)?$/s, ""));
  }
  for (const [flag, value] of Object.entries(parsed.values)) {
    const choices = flags[flag]?.choices;
    if (choices && !choices.includes(String(value)))
      throw createUsageError(`--${flag} takes ${choices.join(", ")}, not ${value}`);
  }
  return { values: parsed.values as Options, positionals: parsed.positionals };
}

/** Rewrites the forms that kubectl also accepts, `-o=json` and `--force-conflicts=false`, for `parseArgs`. */
function normalizeArguments(args: string[], flags: Record<string, Flag>): string[] {
  const optionCount = args.includes("--") ? args.indexOf("--") : args.length;
  return args.map((arg, index) => {
    if (index >= optionCount) return arg;
    const [, name = "", value = ""] = /^--([a-z-]+)=(.*)$/.exec(arg) ?? [];
    if (flags[name]?.type !== "boolean") return arg.replace(/^(-[a-zA-Z])=/, "$1");
    if (/^(true|t|1)$/i.test(value)) return `--${name}`;
    if (/^(false|f|0)$/i.test(value)) return `--no-${name}`;
    throw new CliError(`--${name} takes true or false, not ${value}`);
  });
}

function formatHelp({ name, usage, about, examples }: Command, flags: Record<string, Flag>): string {
  const rows = Object.entries(flags).map(([flag, { short, value, choices, help }]) => [
    `${short ? `-${short},` : "   "} --${flag} ${value ?? ""}`,
    choices ? `${help}: ${choices.join(", ")}` : help,
  ]);
  return `Usage: ${usage.map((line) => `${program} ${name} ${line}`).join("\n       ")}

${about}

Examples:
${examples.map((line) => `  ${line.replaceAll("$0", program)}`).join("\n")}

Options:
${formatColumns(rows)}`;
}
