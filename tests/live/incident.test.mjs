// `explain` and `history` against a real API server, kubectl and controller manager.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";
import { CLI, runCli, runShell } from "../support/cli.mjs";
import { DEPLOYMENT } from "../support/client-manifests.mjs";
import { startCluster } from "../support/cluster.mjs";

let cluster;
before(async () => {
  cluster = await startCluster();
});
after(() => cluster.stop());

function createDeployment(name, { replicas = 2, image = "web:1" } = {}) {
  const deployment = structuredClone(DEPLOYMENT);
  deployment.metadata.name = name;
  Object.assign(deployment.spec, { replicas });
  deployment.spec.template.spec.containers[0].image = image;
  return JSON.stringify(deployment);
}

const applyAs = (manager, input, ...flags) =>
  cluster.kubectl(["apply", "--server-side", `--field-manager=${manager}`, ...flags, "-f", "-"], { input });

/** Starts `history --cluster`. `readUntil` returns the JSON lines up to the first that satisfies a predicate. */
function startWatch(t, resource) {
  const child = spawn(process.execPath, [CLI, "history", "--cluster", resource, "-o", "json"], { env: cluster.env });
  t.after(() => child.kill("SIGINT"));
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  async function readUntil(predicate) {
    const records = [];
    while (records.length === 0 || !predicate(records.at(-1))) records.push(JSON.parse((await lines.next()).value));
    return records;
  }
  async function stop() {
    const exited = once(child, "exit");
    child.kill("SIGINT");
    const records = await readUntil((record) => record.type === undefined);
    return { contentions: records.at(-1).contentions, status: (await exited)[0] };
  }
  return { readUntil, stop };
}

test("explain --cluster reads the object, and its command resolves the conflict", () => {
  applyAs("kubectl", createDeployment("explained"));
  cluster.kubectl(["set", "image", "deployment/explained", "app=web:hotfix"]);
  const input = createDeployment("explained", { image: "web:2" });
  const options = { input, env: cluster.env, encoding: "utf8" };
  const { stderr: log } = spawnSync("kubectl", ["apply", "--server-side", "-f", "-"], options);
  const args = ["explain", "--cluster", "--object", "deployment/explained", "-o", "json"];
  const [{ fields, remedies }] = JSON.parse(runCli(args, { input: log, env: cluster.env }).stdout).errors;
  assert.deepEqual([fields[0].manager.name, fields[0].value], ["kubectl-set", '"web:hotfix"']);

  const { command } = remedies.find((remedy) => remedy.kind === "remove-ownership");
  assert.equal(runShell(command, { env: cluster.env }).status, 0);
  assert.match(applyAs("kubectl", input), /serverside-applied/);
});

test("history names two writers within five overwrites", { timeout: 120_000 }, async (t) => {
  applyAs("deployer", createDeployment("contended"));
  const watch = startWatch(t, "deployment/contended");
  await watch.readUntil((event) => event.type === "added");
  for (let round = 0; round < 3; round += 1) {
    cluster.kubectl(["scale", "deployment/contended", `--replicas=${5 + round}`]);
    applyAs("deployer", createDeployment("contended"), "--force-conflicts");
  }
  const events = await watch.readUntil((event) => event.contentions.length > 0);
  assert.ok(events.length <= 5, `${events.length} overwrites`);
  const [{ path, managers }] = events.at(-1).contentions;
  assert.deepEqual([path, managers], [".spec.replicas", ["deployer", "kubectl (update, scale)"]]);
  assert.equal((await watch.stop()).status, 1);
});

test("history reports no contention during rollouts under the controller manager", { timeout: 180_000 }, async (t) => {
  const flags = ["--leader-elect=false", "--secure-port=0", "--controllers=deployment,replicaset"];
  const program = join(cluster.bin, "kube-controller-manager");
  const controllers = spawn(program, [`--kubeconfig=${cluster.kubeconfig}`, ...flags], { stdio: "ignore" });
  t.after(() => controllers.kill("SIGKILL"));
  applyAs("deployer", createDeployment("rolling"));
  const watch = startWatch(t, "deployment/rolling");
  await watch.readUntil((event) => event.type === "added");
  const writers = new Set();
  for (let generation = 2; generation <= 7; generation += 1) {
    applyAs("deployer", createDeployment("rolling", { image: `web:${(generation % 2) + 2}` }));
    const isObserved = ({ path, after }) => path === ".status.observedGeneration" && Number(after) >= generation;
    const events = await watch.readUntil((event) => event.changes.some(isObserved));
    for (const writer of events.flatMap((event) => event.writers)) writers.add(writer);
  }
  assert.deepEqual([...writers].sort(), ["deployer", "kube-controller-manager (update, status)"]);
  assert.deepEqual(await watch.stop(), { contentions: [], status: 0 });
});
