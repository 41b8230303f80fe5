import assert from "node:assert/strict";
import { test } from "node:test";
import { parse } from "yaml";
import {
  ARGO_CD,
  createClaim,
  createConfigMap,
  createDeployment,
  createObject,
  deploy,
  edit,
  install,
  listVerdicts,
  predict,
  predictObject,
  scale,
} from "./objects.mjs";

const withSyncOptions = (options) => ({ annotations: { "argocd.argoproj.io/sync-options": options } });
const createApplication = (spec) =>
  createObject(
    "argoproj.io/v1alpha1",
    "Application",
    "shop",
    { spec: { destination: { namespace: "shop" }, ...spec } },
    { namespace: "argocd" },
  );
const settings = createConfigMap({ a: "1" });

test("the mode comes from the manifest's annotation, then the Application, then the live object", () => {
  const application = createApplication({ syncPolicy: { syncOptions: ["ServerSideApply=true"] } });
  const getMode = (live, manifests) => predictObject(live, manifests, ARGO_CD).writer.mode;
  assert.equal(getMode([], settings), "client-side");
  assert.equal(getMode(install(settings, { ...ARGO_CD, serverSide: true }), settings), "server-side");
  assert.equal(getMode(install(settings, ARGO_CD), [settings, application]), "server-side");
  assert.equal(
    getMode([], [createConfigMap({}, withSyncOptions("ServerSideApply=false")), application]),
    "client-side",
  );
});

test("Replace=true on the live object removes what other managers added", () => {
  const live = edit(install(settings, ARGO_CD)[0], "kubectl-edit", {
    metadata: withSyncOptions("Replace=true"),
    data: { manual: "x" },
  });
  assert.deepEqual(deploy(live, settings, ARGO_CD)[0].data, { a: "1" });
});

test("Force=true recreates with Replace=true, or after a rejected client-side patch", () => {
  const live = install(createClaim("standard"), ARGO_CD);
  const getVerdict = (options) => predict(live, createClaim("fast", withSyncOptions(options)), ARGO_CD).verdict;
  const options = ["Force=true", "Force=true,Replace=true", "Force=true,ServerSideApply=true", "Replace=true"];
  assert.deepEqual(options.map(getVerdict), ["recreate", "recreate", "refused", "refused"]);
});

test("a binding whose roleRef changes is recreated", () => {
  const createBinding = (name) =>
    createObject("rbac.authorization.k8s.io/v1", "RoleBinding", "web", {
      roleRef: { apiGroup: "rbac.authorization.k8s.io", kind: "Role", name },
    });
  assert.equal(predict(install(createBinding("view"), ARGO_CD), createBinding("edit"), ARGO_CD).verdict, "recreate");
});

test("a hook is recreated, unless its delete policy differs or no phase of a sync runs it", () => {
  const live = install(settings, ARGO_CD);
  const getVerdict = (annotations) => predict(live, createConfigMap({ a: "1" }, { annotations }), ARGO_CD).verdict;
  const hook = "argocd.argoproj.io/hook";
  assert.equal(getVerdict({ [hook]: "PreSync" }), "recreate");
  assert.equal(getVerdict({ "helm.sh/hook": "post-upgrade" }), "recreate");
  assert.equal(getVerdict({ [hook]: "PreSync", [`${hook}-delete-policy`]: "HookSucceeded" }), "change");
  assert.deepEqual([getVerdict({ [hook]: "Skip" }), getVerdict({ "helm.sh/hook": "test" })], ["skipped", "skipped"]);
});

test("a cluster-scoped object is tracked with the destination namespace, and a CRD is not tracked", () => {
  const role = createObject("rbac.authorization.k8s.io/v1", "ClusterRole", "reader", {}, { namespace: undefined });
  const [live] = install(role, { ...ARGO_CD, namespace: "shop" });
  assert.equal(
    live.metadata.annotations["argocd.argoproj.io/tracking-id"],
    "shop:rbac.authorization.k8s.io/ClusterRole:shop/reader",
  );
  assert.equal(predict(live, role, ARGO_CD).verdict, "unchanged");

  const versions = [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema: { type: "object" } } }];
  const spec = { group: "example.com", scope: "Cluster", names: { plural: "widgets", kind: "Widget" }, versions };
  const crd = createObject(
    "apiextensions.k8s.io/v1",
    "CustomResourceDefinition",
    "widgets.example.com",
    { spec },
    { namespace: undefined },
  );
  assert.equal(install(crd, { ...ARGO_CD, serverSide: true })[0].metadata.annotations, undefined);
});

test("ignoreDifferences keeps a live value only with RespectIgnoreDifferences=true", () => {
  const manifest = createDeployment({ replicas: 2 });
  const live = scale(install(manifest, ARGO_CD)[0], 9);
  const getReplicas = (rule, syncOptions) => {
    const application = createApplication({
      ignoreDifferences: [{ group: "apps", kind: "Deployment", ...rule }],
      syncPolicy: { syncOptions },
    });
    return parse(predictObject(live, [manifest, application], ARGO_CD).stored).spec.replicas;
  };
  for (const rule of [
    { jsonPointers: ["/spec/replicas"] },
    { jqPathExpressions: [".spec.replicas"] },
    { managedFieldsManagers: ["kube-controller-manager"] },
  ]) {
    const options = [[], ["RespectIgnoreDifferences=true"], ["ApplyOutOfSyncOnly=true"]];
    assert.deepEqual(
      options.map((syncOptions) => getReplicas(rule, syncOptions)),
      [2, 9, 9],
      JSON.stringify(rule),
    );
  }
});

test("objects are pruned only with pruning on, and not with Prune=false", () => {
  const live = install(
    [settings, createClaim("standard"), createConfigMap({}, { name: "kept", ...withSyncOptions("Prune=false") })],
    ARGO_CD,
  );
  assert.deepEqual(listVerdicts(predict(live, settings, ARGO_CD)), {
    settings: "unchanged",
    data: "skipped",
    kept: "skipped",
  });
  const application = createApplication({ syncPolicy: { automated: { prune: true } } });
  assert.deepEqual(listVerdicts(predict(live, [settings, application], ARGO_CD)), {
    settings: "unchanged",
    shop: "skipped",
    data: "prune",
    kept: "skipped",
  });
});

test("a failure blocks the later sync waves", () => {
  const inWave = (name, wave) => createConfigMap({}, { name, annotations: { "argocd.argoproj.io/sync-wave": wave } });
  const { aborted } = predict(
    install(createClaim("standard"), ARGO_CD),
    [createClaim("fast"), inWave("same", "0"), inWave("later", "1")],
    ARGO_CD,
  );
  assert.deepEqual([aborted.cause, aborted.blocked], [0, [2]]);
});

test("an absent destination namespace is an error, except with CreateNamespace=true", () => {
  const missing = [
    { apiVersion: "v1", kind: "ConfigMap", namespace: "shop", name: "settings", reason: "not-found" },
    { apiVersion: "v1", kind: "Namespace", name: "shop", reason: "not-found" },
  ];
  const snapshot = { apiVersion: "fieldlens/v1", kind: "Snapshot", namespace: "shop", missing };
  const getVerdict = (syncOptions) =>
    predictObject(snapshot, [settings, createApplication({ syncPolicy: { syncOptions } })], ARGO_CD).verdict;
  assert.deepEqual([getVerdict([]), getVerdict(["CreateNamespace=true"])], ["refused", "create"]);
});
