// The licences of bundled npm packages, which bundling would otherwise omit.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./shell.mjs";

/** One text with the licence of each package that esbuild read for some builds. */
export function collectLicences(...builds) {
  const files = builds.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const getPackageDirectory = (file) => file.match(/.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? [];
  const readNotice = (directory) => {
    const names = readdirSync(join(root, directory)).filter((name) => /^licen[sc]e/i.test(name));
    const texts = names.map((name) => readFileSync(join(root, directory, name), "utf8"));
    return [directory.split("node_modules/").at(-1), ...texts];
  };
  return [...new Set(files.flatMap(getPackageDirectory))].sort().flatMap(readNotice).join("\n\n");
}
