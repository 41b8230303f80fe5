// Usage: node www/examples/record.mjs
// Plays each example's history on a real API server, and writes what kubectl then prints to examples.json.
import { writeFileSync } from "node:fs";
import { startCluster } from "../../tests/support/cluster.mjs";
import { scenarios, WITH_MANAGED_FIELDS } from "./scenarios.mjs";

const NAMESPACE = "shop";
const cluster = await startCluster();
const kubectl = (args, input) => cluster.kubectl(["--namespace", NAMESPACE, ...args], { input });
const apply = (manager, manifest) => kubectl(["apply", "--server-side", "--field-manager", manager, "-f-"], manifest);

function getLiveObject(manifest) {
  return kubectl(["get", kubectl(["get", "-f-", "-o", "name"], manifest).trim(), ...WITH_MANAGED_FIELDS]);
}

try {
  kubectl(["create", "namespace", NAMESPACE]);
  const examples = [];
  for (const { history, ...example } of scenarios) {
    // A history without a manifest returns the texts of its example.
    const texts = await history({ kubectl, apply, request: cluster.request });
    examples.push({ ...example, ...(example.manifest ? { live: getLiveObject(example.manifest) } : texts) });
  }
  writeFileSync(new URL("examples.json", import.meta.url), `${JSON.stringify(examples, null, 2)}\n`);
} finally {
  cluster.stop();
}
