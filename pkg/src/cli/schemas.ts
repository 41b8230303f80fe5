// The schemas of custom kinds, from `--schema` and from input files, and the cluster's release.
import { decodeText, findCrds, loadSchemas, type SchemaOptions } from "fieldlens";
import type { Options } from "./command.js";
import { CliError, formatError } from "./errors.js";
import { type InputSource, readBytes, readPieces, resolveSources } from "./files.js";

const CRD_KIND = Buffer.from("CustomResourceDefinition");

/** Loads `discovered`, which are valid schemas from the input or the cluster, and then `--schema`. The later wins. */
export async function loadSchemaOptions(
  options: Options,
  discovered: string[] = [],
  serverVersion?: string,
): Promise<SchemaOptions> {
  const schemas = loadSchemas(...discovered, ...(await readSchemaOption(options)));
  return { schemas, ...parseReleaseOptions(options, serverVersion) };
}

/** Reads `--feature-gates` and `--kubernetes-version`, which overrides `serverVersion`. */
export function parseReleaseOptions(options: Options, serverVersion?: string): Omit<SchemaOptions, "schemas"> {
  const gates = options["feature-gates"]
    ?.flatMap((list) => list.split(","))
    .map((gate) => {
      const [, name, value] = /^\s*(\w+)=(true|false)\s*$/.exec(gate) ?? [];
      if (!name) throw new CliError(`--feature-gates takes NAME=true or NAME=false, not ${JSON.stringify(gate)}`);
      return [name, value === "true"];
    });
  return {
    kubernetesVersion: options["kubernetes-version"] ?? serverVersion,
    featureGates: gates && Object.fromEntries(gates),
  };
}

/** Returns the schemas in each path of `--schema`. A path may hold other objects and invalid CRDs, but not only those. */
export async function readSchemaOption(options: Options): Promise<string[]> {
  const texts: string[] = [];
  for (const path of options.schema ?? []) {
    const [countBefore, errors] = [texts.length, [] as string[]];
    for (const source of resolveSources([path], "schemas")) {
      let text = "";
      try {
        text = decodeText(await readBytes(source));
        loadSchemas(text);
        texts.push(text);
      } catch (error) {
        errors.push(formatError(error, source.name));
        texts.push(...findCrds(text));
      }
    }
    if (texts.length === countBefore) throw new CliError(errors[0]);
  }
  return texts;
}

/** Returns the valid CRDs in those of `sources` that can be read twice. Errors are left to the second read. */
export async function discoverCrds(sources: InputSource[]): Promise<string[]> {
  const texts: string[] = [];
  for (const source of sources.filter((it) => it.bytes)) {
    try {
      if (await mentionsCrd(source)) for await (const piece of readPieces(source)) texts.push(...findCrds(piece));
    } catch {}
  }
  return texts;
}

/** Searches the bytes, which is far faster than splitting a dump. A file with NUL bytes may be UTF-16. */
async function mentionsCrd({ chunks }: InputSource): Promise<boolean> {
  let tail: Uint8Array = new Uint8Array();
  for await (const chunk of chunks()) {
    const bytes = Buffer.concat([tail, chunk]);
    if (bytes.includes(CRD_KIND) || bytes.includes(0)) return true;
    tail = bytes.subarray(-CRD_KIND.length);
  }
  return false;
}
