// File names, URIs and directory listings.
import { glob } from "tinyglobby";
import { URI } from "vscode-uri";
import { toSourceName } from "../render/index.js";

const MAX_DEPTH = 12;

/** Returns the source name of a `file:` URI, or undefined for any other scheme. */
export function toFileName(uri: string): string | undefined {
  const parsed = URI.parse(uri);
  return parsed.scheme === "file" ? toSourceName(parsed.fsPath) : undefined;
}

export function toUri(fileName: string): string {
  return URI.file(fileName).toString();
}

export function isDataFile(fileName: string): boolean {
  return /\.(ya?ml|json)$|\/Kustomization$/i.test(fileName);
}

/** Lists the YAML, JSON and Kustomization files below `directory`, outside `node_modules` and hidden directories. */
export async function listDataFiles(directory: string): Promise<string[]> {
  const options = { cwd: directory, ignore: ["**/node_modules"], followSymbolicLinks: false, deep: MAX_DEPTH };
  const paths = await glob(["**/*.{yaml,yml,json}", "**/Kustomization"], options);
  return paths.map((path) => toSourceName(directory, path)).sort();
}
