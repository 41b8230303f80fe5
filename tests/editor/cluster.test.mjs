// Reading a cluster, through a mock of kubectl.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  CONFLICT,
  createConfigMap,
  createLiveObject,
  createWidget,
  DEPLOYMENT,
  LIVE,
  SCALED,
  startTestServer,
  WIDGET_CRD,
} from "./fixtures.mjs";
import { createMockProgram } from "./mock-program.mjs";

function respondAsKubectl(args, input, { objects = {}, version = "v1.34.3" }) {
  if (args.includes("--minify")) return "default";
  if (args[0] === "config") return "prod\ndev\nprod";
  if (args.includes("--raw=/version")) return JSON.stringify({ gitVersion: version });
  if (args.includes("--raw=/apis/example.com/v1")) return '{"resources":[{"kind":"Widget","name":"widgets"}]}';
  const references = input.split("\n").map((line) => JSON.parse(line).metadata);
  return references
    .flatMap(({ name, namespace }) => objects[`${namespace}/${name}`] ?? objects[name] ?? [])
    .join("---\n");
}

function createKubectl(t, state) {
  const mock = createMockProgram(t, "kubectl", respondAsKubectl, state);
  const getObjectReads = () => mock.getRuns().filter(({ input }) => input);
  return { ...mock, getObjectReads, args: ["--context=dev", `--kubectl=${mock.path}`] };
}

test("only consent, and no setting, turns the cluster on or chooses the program", async (t) => {
  const [kubectl, untrusted] = [createKubectl(t, { objects: { web: LIVE } }), createKubectl(t, {})];
  const settings = { snapshot: "", context: "dev", kubectl: untrusted.path, cluster: { context: "dev" } };
  const initializationOptions = { ...settings, fieldlens: settings, richClient: true };
  const server = await startTestServer(t, { settings, initializationOptions, env: kubectl.env });
  const file = await server.openDocument("web.yaml", DEPLOYMENT);
  assert.match(await file.getVerdict(), /^Compare with a live object/);
  assert.deepEqual(await server.connection.sendRequest("fieldlens/contexts", {}), ["prod", "dev"]);
  assert.deepEqual(
    kubectl.getRuns().map(({ args }) => args[0]),
    ["config"],
  );

  await server.connection.sendNotification("fieldlens/useCluster", { access: { context: "dev" } });
  await file.waitForUnderlines(CONFLICT);
  await server.connection.sendNotification("fieldlens/useCluster", { access: null });
  await file.waitForUnderlines([]);
  assert.deepEqual(untrusted.getRuns(), []);
});

test("one process reads all objects of a file, and the result is cached until a refresh", async (t) => {
  const configMap = createConfigMap("c", "{a: b}");
  const kubectl = createKubectl(t, { objects: { web: LIVE, c: createLiveObject(configMap) } });
  const server = await startTestServer(t, { args: kubectl.args, settings: { refreshInterval: 0 } });
  const file = await server.openDocument("web.yaml", `${DEPLOYMENT}---\n${configMap}`);
  await file.waitForUnderlines(CONFLICT);
  await file.replaceText("web:1", "web:2");
  assert.deepEqual(file.getUnderlines(), CONFLICT);
  assert.deepEqual(
    kubectl.getObjectReads().map(({ args }) => args.slice(0, 2)),
    [["get", "--context=dev"]],
  );

  kubectl.setState({ objects: { web: createLiveObject(DEPLOYMENT) } });
  await file.runCommand("refresh");
  await server.waitForValue(() => file.getLensTitles(), /Not in dev/);
  assert.deepEqual(file.getUnderlines(), []);
});

test("the live objects of a visible document are refreshed, and those of a hidden one are not", async (t) => {
  const configMap = createConfigMap("hidden", "{a: b}");
  const kubectl = createKubectl(t, { objects: { web: LIVE, hidden: createLiveObject(configMap) } });
  const server = await startTestServer(t, { args: kubectl.args, settings: { refreshInterval: 0.5 } });
  await server.connection.sendNotification("fieldlens/didChangeVisibleDocuments", {
    uris: [server.getUri("web.yaml")],
  });
  const file = await server.openDocument("web.yaml", DEPLOYMENT);
  await server.openDocument("hidden.yaml", configMap);
  await file.waitForUnderlines(CONFLICT);

  kubectl.setState({
    objects: { web: createLiveObject(DEPLOYMENT, [["autoscaler", { spec: { replicas: 9 } }, "scale"]]) },
  });
  const hover = await server.waitForValue(() => file.getHover("replicas"), /Live value:\*\* `9`/);
  assert.match(hover, /Read from dev \d+ seconds? ago/);
  assert.equal(kubectl.getObjectReads().filter(({ input }) => input.includes("hidden")).length, 1);
});

test("an object without a namespace names the one that was searched, and the user can pick another", async (t) => {
  const kubectl = createKubectl(t, { objects: { "shop/web": createLiveObject(DEPLOYMENT, SCALED) } });
  const server = await startTestServer(t, { args: kubectl.args });
  const file = await server.openDocument("web.yaml", DEPLOYMENT.replace("  namespace: shop\n", ""));
  await server.waitForValue(() => file.getLensTitles(), /Not found in namespace default of dev/);
  await file.runCommand("chooseNamespace", {}, () => "shop");
  await file.waitForUnderlines(CONFLICT);
});

test("the prediction follows the server's version, unless the setting overrides it", async (t) => {
  // Kubernetes 1.32 has no `lifecycle.stopSignal`.
  const manifest = `${DEPLOYMENT}          lifecycle: {stopSignal: SIGTERM}\n`;
  const server = await startTestServer(t, { args: createKubectl(t, { version: "v1.32.4-gke.1" }).args });
  const file = await server.openDocument("web.yaml", manifest);
  const rejectsField = () => file.getCodes().includes("unknown-field");
  await server.waitForValue(rejectsField, true);
  await server.updateSettings({ kubernetesVersion: "1.34" });
  await server.waitForValue(rejectsField, false);
});

test("names from a manifest never become arguments", async (t) => {
  const kubectl = createKubectl(t, {});
  const server = await startTestServer(t, { args: kubectl.args });
  await server.openDocument("odd.yaml", createConfigMap("--all-namespaces", "{}").replace("shop", '"-A; echo"'));
  const { args, input } = await server.waitUntil(() => kubectl.getObjectReads()[0]);
  assert.doesNotMatch(args.join(" "), /all-namespaces|-A/);
  assert.deepEqual(JSON.parse(input).metadata, { name: "--all-namespaces", namespace: "-A; echo" });
});

test("the CRD of a custom kind is read from the cluster", async (t) => {
  const server = await startTestServer(t, {
    args: createKubectl(t, { objects: { "widgets.example.com": WIDGET_CRD } }).args,
  });
  const file = await server.openDocument("w.yaml", createWidget("{size: large}"));
  await server.waitForValue(() => file.getCodes(), ["wrong-type"]);
});

const FAILURES = {
  "a missing kubectl": [undefined, /was not found/],
  "a denied read": [{ stderr: "Error from server (Forbidden): configmaps is forbidden" }, /denied/],
  "a timeout": [{ hangs: true }, /0\.2 s/],
};

for (const [failure, [state, expectedMessage]] of Object.entries(FAILURES)) {
  test(`${failure} gives the verdict unknown and one notification`, async (t) => {
    const { path } = createKubectl(t, state ?? {});
    const args = ["--context=dev", `--kubectl=${state ? path : `${path}-missing`}`];
    const server = await startTestServer(t, { args, settings: { clusterTimeout: state?.hangs ? 0.2 : 60 } });
    for (const name of ["one", "two"]) {
      const file = await server.openDocument(`${name}.yaml`, createConfigMap(name, "{a: b}"));
      await server.waitForValue(() => file.getVerdict(), /^Unknown/);
      assert.deepEqual(file.getUnderlines(), []);
    }
    assert.equal(server.messages.length, 1);
    assert.match(server.messages[0], expectedMessage);
  });
}
