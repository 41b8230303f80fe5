// Consent, selection and failures of rendering, through a mock of helm. tests/live runs the real renderers.
import assert from "node:assert/strict";
import { devNull } from "node:os";
import { test } from "node:test";
import { DEPLOYMENT, startTestServer } from "./fixtures.mjs";
import { createMockProgram } from "./mock-program.mjs";

const CHART = {
  "chart/Chart.yaml": "name: web\n",
  "chart/values.yaml": "replicaCount: 2\n",
  "chart/templates/web.yaml": DEPLOYMENT.replace("replicas: 2", "replicas: {{ .Values.replicaCount }}"),
};
const RENDERED = { output: `---\n# Source: web/templates/web.yaml\n${DEPLOYMENT}` };
const VALUE_CONFLICT = [["conflict", "replicaCount: 2"]];

async function startWithHelm(t, state, { files, ...options } = {}) {
  const helm = createMockProgram(t, "helm", (_args, _input, { output }) => output, state);
  const initializationOptions = { richClient: true };
  const server = await startTestServer(t, {
    files: { ...CHART, ...files },
    args: ["--render"],
    env: helm.env,
    initializationOptions,
    ...options,
  });
  return { helm, server, values: await server.openDocument("chart/values.yaml") };
}

test("only consent, and no setting, runs a renderer", async (t) => {
  const settings = { render: true, rendering: true, targets: [{ chart: "chart" }] };
  const { helm, server, values } = await startWithHelm(t, RENDERED, { args: [], settings });
  assert.deepEqual(await values.getLensTitles(), ["Render with Helm to check this file…"]);
  assert.deepEqual(helm.getRuns(), []);

  await server.connection.sendNotification("fieldlens/useRenderers", { access: {} });
  await values.waitForUnderlines(VALUE_CONFLICT);
  assert.deepEqual(
    helm.getRuns().map(({ args, plugins }) => [args[0], plugins]),
    [["template", devNull]],
  );
  await server.connection.sendNotification("fieldlens/useRenderers", { access: null });
  await values.waitForUnderlines([]);
});

test("a conflict is reported on the value and on the template line, and listed in the tree", async (t) => {
  const { server, values } = await startWithHelm(t, RENDERED);
  await values.waitForUnderlines(VALUE_CONFLICT);
  assert.doesNotMatch(values.getDiagnostics()[0].message, /`/);
  const template = await server.openDocument("chart/templates/web.yaml");
  await template.waitForUnderlines([["conflict", "replicas: {{ .Values.replicaCount }}"]]);
  const [{ key, verdict, location }] = await server.waitUntil(
    () => server.targets[0]?.objects,
    (objects) => objects?.length,
  );
  assert.deepEqual([verdict, location.uri], ["conflict", values.uri]);
  const preview = await values.runCommand("preview", { targetId: server.targets[0].id, objectKey: key });
  assert.match(preview.before, /replicas: 5/);
  assert.match(preview.after, /replicas: 2/);
});

test("a source is rendered on save, not on edit", async (t) => {
  const { helm, values } = await startWithHelm(t, RENDERED);
  await values.waitForUnderlines(VALUE_CONFLICT);
  await values.replaceText("replicaCount", "# edited\nreplicaCount");
  assert.deepEqual([values.getUnderlines(), helm.getRuns().length], [[], 1]);
  await values.save();
  await values.waitForUnderlines(VALUE_CONFLICT);
  assert.equal(helm.getRuns().length, 2);
});

test("an edit that rendering does not confirm is not offered", async (t) => {
  const { server, values } = await startWithHelm(t, RENDERED);
  await values.waitForUnderlines(VALUE_CONFLICT);
  const actions = await values.getActions("replicaCount", ["quickfix"]);
  assert.deepEqual(
    actions.filter(({ edit }) => edit),
    [],
  );
  const { text } = await server.executeCommand(actions.find(({ title }) => /force/i.test(title)).command);
  assert.match(text, /^helm upgrade .* web \S+\/chart .*--force-conflicts$/m);
});

test("the user picks one of several targets, and the client can restore the choice", async (t) => {
  const { helm, server, values } = await startWithHelm(t, RENDERED, {
    files: { "chart/values-prod.yaml": "other: 1\n" },
  });
  assert.deepEqual([await values.getLensTitles(), helm.getRuns()], [["Choose one of 2 targets…"], []]);
  await values.runCommand("chooseTarget", {}, (choices) => choices.find((name) => name.includes("prod")));
  await values.waitForUnderlines(VALUE_CONFLICT);
  assert.ok(helm.getRuns()[0].args.includes(`--values=${server.directory}/chart/values-prod.yaml`));

  const { selections } = server;
  await server.connection.sendNotification("fieldlens/restoreSelections", { ...selections, targetIds: [] });
  await values.waitForUnderlines([]);
  await server.connection.sendNotification("fieldlens/restoreSelections", selections);
  await server.waitForValue(() => values.getLensTitles(), /Target: chart with values-prod\.yaml/);
});

test("a render error is reported on the file and line that it names", async (t) => {
  const { server } = await startWithHelm(t, { stderr: "Error: parse error at (web/templates/web.yaml:2): bad action" });
  const template = await server.openDocument("chart/templates/web.yaml");
  await template.waitForUnderlines([["render-error", "kind: Deployment"]]);
  assert.match(template.getDiagnostics()[0].message, /bad action/);
});

test("a renderer that hangs is stopped by the timeout", async (t) => {
  const { server } = await startWithHelm(t, { hangs: true }, { settings: { renderTimeout: 0.2 } });
  const chart = await server.openDocument("chart/Chart.yaml");
  await chart.waitForUnderlines([["render-error", "name: web"]]);
  assert.match(chart.getDiagnostics()[0].message, /timed out after 0\.2 s/);
});

test("rendering reports progress, and can be canceled", async (t) => {
  const { server, values } = await startWithHelm(t, { hangs: true });
  const token = await server.waitUntil(() => server.progressTokens[0]);
  await server.waitForValue(() => values.getVerdict(), "Rendering…");
  await server.connection.sendNotification("window/workDoneProgress/cancel", { token });
  await server.waitForValue(() => values.getVerdict(), /canceled/);
});
