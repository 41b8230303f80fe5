// Programs from conda-forge, each package set in its own cached prefix.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { cacheDirectory, findProgram, logProgress, ScriptError, tryRun } from "./shell.mjs";

const getBinDirectory = (name) => join(cacheDirectory, name, "bin");

/** The `bin` directory of a prefix that already holds `program`. */
export const findInstalledBin = ({ name, program }) =>
  existsSync(join(getBinDirectory(name), program)) ? getBinDirectory(name) : undefined;

/** The `bin` directory of a prefix, which is created on first use. `alternative` is another way to install it. */
export async function installFromCondaForge({ name, program, packages, alternative }) {
  if (findInstalledBin({ name, program })) return getBinDirectory(name);
  const messagePrefix = `${program} is needed: ${alternative ? `${alternative}, or ` : ""}`;
  const conda = findProgram("micromamba", "mamba", "conda");
  if (!conda) throw new ScriptError(`${messagePrefix}install micromamba so that it can be fetched from conda-forge`);
  logProgress(`fetching ${packages.join(", ")} from conda-forge (once)`);
  const prefix = join(cacheDirectory, name);
  rmSync(prefix, { recursive: true, force: true });
  const createArgs = ["create", "--quiet", "--yes", "--prefix", prefix, "--override-channels", "-c", "conda-forge"];
  if (await tryRun(conda, [...createArgs, ...packages])) return getBinDirectory(name);
  rmSync(prefix, { recursive: true, force: true });
  throw new ScriptError(`${messagePrefix}make conda-forge reachable and try again`);
}
