import assert from "node:assert/strict";
import { test } from "node:test";
import { CONFLICT, createConfigMap, createLiveObject, createWidget, DEPLOYMENT, startTestServer } from "./fixtures.mjs";

const DEPLOYMENT_HEADER = "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\n  namespace: shop\n";

const NON_MANIFESTS = {
  "compose.yaml": "services:\n  web: {image: nginx, kind: odd}\n",
  "package.json": '{"name": "x", "apiVersion": 1, "kind": [}',
  "empty.yaml": "",
  "Chart.yaml": "apiVersion: v2\nname: web\nversion: 1.0.0\n",
  "skaffold.yaml": "apiVersion: skaffold/v4beta6\nkind: Config\nmetadata: {name: web}\nbuild: {}\n",
  "kubeconfig.yaml": "apiVersion: v1\nkind: Config\nclusters: []\n",
  "kustomization.yaml": "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nresources: [a.yaml]\n",
  "helm.yaml": DEPLOYMENT.replace("2", "{{ .Values.replicas }}"),
  "helm-quoted.yaml": DEPLOYMENT.replace("web:1", '"{{ .Values.image }}"'),
  "helm-block.yaml": `{{- if .Values.on }}\n${DEPLOYMENT}{{- end }}\n`,
  "chart/templates/web.yaml": DEPLOYMENT,
  "envsubst.yaml": DEPLOYMENT.replace("2", "$REPLICAS"),
};

test("files that are not manifests get no diagnostics and no lens", async (t) => {
  const server = await startTestServer(t, { files: { "chart/Chart.yaml": "name: web" } });
  for (const [name, text] of Object.entries(NON_MANIFESTS)) {
    const file = await server.openDocument(name, text);
    assert.deepEqual([file.getUnderlines(), await file.getLensTitles()], [[], []], name);
  }
  assert.deepEqual(server.messages, []);
});

test("braces in a real value do not make a template", async (t) => {
  const rule = createConfigMap("rules", '{text: "{{ $labels.pod }} is down"}');
  const server = await startTestServer(t, {
    live: [createLiveObject(rule, [["editor", { data: { text: "other" } }]])],
  });
  assert.equal((await server.openDocument("rules.yaml", rule)).getUnderlines()[0][0], "conflict");
});

test("a patch is not checked as a whole manifest, but a partial apply is", async (t) => {
  const server = await startTestServer(t);
  const file = await server.openDocument("patch.yaml", `${DEPLOYMENT_HEADER}spec:\n  replicas: 2\n`);
  assert.deepEqual(file.getUnderlines(), []);
  assert.match(await file.getVerdict(), /Looks like a patch/);
  await server.updateSettings({ manager: "scaler" });
  await file.waitForUnderlines(CONFLICT);
  assert.deepEqual(
    (await server.openDocument("directive.yaml", `${DEPLOYMENT_HEADER}$patch: delete\n`)).getCodes(),
    [],
  );
});

test("a kustomization determines which files are patches, transformed or unchanged", async (t) => {
  const files = {
    "base/kustomization.yaml": "resources: [web.yaml]",
    "prod/kustomization.yaml": "resources: [../base]\npatches:\n  - path: whole.yaml",
    "plain/kustomization.yml": "namespace: shop\nresources: [web.yaml]",
  };
  const server = await startTestServer(t, { files, settings: { namespace: "other" } });
  assert.deepEqual((await server.openDocument("prod/whole.yaml", DEPLOYMENT)).getUnderlines(), []);
  const base = await server.openDocument("base/web.yaml", DEPLOYMENT);
  assert.deepEqual(base.getUnderlines(), []);
  assert.match(await base.getVerdict(), /Kustomize transforms this object/);
  const plain = await server.openDocument("plain/web.yaml", DEPLOYMENT.replace("  namespace: shop\n", ""));
  assert.deepEqual(plain.getUnderlines(), CONFLICT);
});

test("a syntax error in one document does not affect the others", async (t) => {
  const file = await (await startTestServer(t)).openDocument(
    "web.yaml",
    `${createConfigMap("c", '{a: "unclosed')}---\n${DEPLOYMENT}`,
  );
  assert.deepEqual(file.getUnderlines(), CONFLICT);
  await file.replaceText('data: {a: "unclosed', "data:\n\ta: b");
  assert.match(await file.getVerdict(), /^Not checked: line 7: .*tab/);
});

test("no prefix of a manifest reports a deletion or causes a server error", async (t) => {
  const file = await (await startTestServer(t)).openDocument("web.yaml", "");
  for (let length = 1; length < DEPLOYMENT.length; length += 3) {
    await file.applyChanges([{ text: DEPLOYMENT.slice(0, length) }]);
    const deletions = file.getUnderlines().filter(([code]) => ["deleted", "reset", "invalid"].includes(code));
    if (length < DEPLOYMENT.indexOf("selector")) assert.deepEqual(deletions, [], file.getText());
  }
});

test("an inferred schema gives no errors", async (t) => {
  const live = createLiveObject(createWidget("{parts: [{id: a}]}"), [["operator", { spec: { parts: [{ id: "b" }] } }]]);
  const file = await (await startTestServer(t, { live: [live] })).openDocument(
    "w.yaml",
    createWidget("{parts: [{id: a}], anything: 1}"),
  );
  assert.deepEqual(
    file.getDiagnostics().map(({ code, severity }) => [code, severity]),
    [["conflict", 3]],
  );
  assert.match(await file.getVerdict(), /uncertain/);
});

test("a resource that a component or a Flux Kustomization transforms gets no false diagnostics", async (t) => {
  const untransformed = DEPLOYMENT.replaceAll("app: web", "app: other").replace("    tier: front\n", "");
  const files = {
    "component/kustomization.yaml": "kind: Component\nresources: [web.yaml]",
    "component/web.yaml": untransformed,
    "apps/web.yaml": untransformed,
    "cluster/apps.yaml": `{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: apps},
      spec: {path: ./apps, commonMetadata: {labels: {tier: front}}}}`,
  };
  const server = await startTestServer(t, { files });
  assert.notDeepEqual((await server.openDocument("plain.yaml", untransformed)).getCodes(), []);
  for (const name of ["component/web.yaml", "apps/web.yaml"])
    assert.deepEqual((await server.openDocument(name)).getCodes(), [], name);
});
