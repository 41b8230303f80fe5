// `--emulated-version` changes a server's feature gates and served versions. Its fields and ungated rules stay those of
// the binary, so there it differs from the release that it emulates.
import { readFileSync } from "node:fs";

const GATE_DEFAULTS = new URL("../../../src/cluster/feature_gate_defaults.rs", import.meta.url);
const GATE_METRIC = /^kubernetes_feature_enabled\{name="(\w+)".*\} ([01])$/gm;

function isKnownGate(engine, name) {
  try {
    engine.lint("", { featureGates: { [name]: true } });
    return true;
  } catch (error) {
    if (error.code !== "option") throw error;
    return false;
  }
}

/** Returns the gates that are first enabled after `release`. A server that emulates it may not list them as disabled. */
function listLaterGates(release) {
  const rows = [...readFileSync(GATE_DEFAULTS, "utf8").matchAll(/(\w+): \[(\d+)/g)];
  return rows.filter(([, , minor]) => Number(minor) > Number(release.split(".")[1])).map(([, name]) => name);
}

/** The engine options for the binary's own release with the gates that `cluster` runs, if it emulates another one. */
export async function readEmulatorOptions(cluster, engine) {
  const { gitVersion } = (await cluster.request("GET", "/version")).json;
  if (gitVersion.startsWith(`v${cluster.kubernetesVersion}.`)) return undefined;
  const { text } = await cluster.request("GET", "/metrics");
  const gates = Array.from(text.matchAll(GATE_METRIC), ([, name, value]) => [name, value === "1"]);
  return {
    kubernetesVersion: gitVersion,
    featureGates: Object.fromEntries([
      ...listLaterGates(cluster.kubernetesVersion).map((name) => [name, false]),
      ...gates.filter(([name]) => isKnownGate(engine, name)),
    ]),
  };
}
