import assert from "node:assert/strict";
import { test } from "node:test";
import { parse } from "yaml";
import {
  createClaim,
  createConfigMap,
  createDeployment,
  createObject,
  deploy,
  edit,
  FLUX,
  install,
  KUBECTL_CLIENT_SIDE,
  listPaths,
  listVerdicts,
  predict,
  predictObject,
  scale,
} from "./objects.mjs";

const withPolicy = (key, value) => ({ annotations: { [`kustomize.toolkit.fluxcd.io/${key}`]: value } });
const createKustomization = (spec) =>
  createObject("kustomize.toolkit.fluxcd.io/v1", "Kustomization", "shop", { spec }, { namespace: "flux-system" });
const predictStored = (live, manifests) => parse(predictObject(live, manifests, FLUX).stored);
const settings = createConfigMap({ a: "1" });

test("stringData is sent as data, so a removed key is deleted", () => {
  const createSecret = (stringData) => createObject("v1", "Secret", "login", { stringData });
  assert.deepEqual(predictStored(install(createSecret({ a: "1", b: "2" }), FLUX), createSecret({ a: "1" })).data, {
    a: "MQ==",
  });
});

test("the Go type drops unknown fields and empty values, and always sends targetPort", () => {
  const live = edit(install(createDeployment(), FLUX)[0], "operator", { spec: { paused: true } });
  const report = predictObject(live, createDeployment({ paused: false, replica: 2 }), FLUX);
  assert.deepEqual([report.verdict, listPaths(report, "unknown-field")], ["unchanged", [".spec.replica"]]);

  const service = createObject("v1", "Service", "web", { spec: { ports: [{ port: 80 }] } });
  const edited = edit(install(service, FLUX)[0], "mesh", { spec: { ports: [{ port: 80, targetPort: 15001 }] } });
  assert.equal(predictStored(edited, service).spec.ports[0].targetPort, 80);
  assert.match(listPaths(predictObject(edited, service, FLUX), "reset").join(), /targetPort$/);
});

test("a CRD's placeholder caBundle is not sent", () => {
  const webhook = { conversionReviewVersions: ["v1"], clientConfig: { url: "https://example.com", caBundle: "Cg==" } };
  const versions = [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema: { type: "object" } } }];
  const spec = {
    group: "example.com",
    scope: "Cluster",
    names: { plural: "widgets", kind: "Widget" },
    versions,
    conversion: { strategy: "Webhook", webhook },
  };
  const crd = createObject(
    "apiextensions.k8s.io/v1",
    "CustomResourceDefinition",
    "widgets.example.com",
    { spec },
    { namespace: undefined },
  );
  assert.deepEqual(install(crd, FLUX)[0].spec.conversion.webhook.clientConfig, { url: "https://example.com" });
});

test("the cleanup removes obsolete annotations and manual edits, except with ssa: Merge", () => {
  const live = edit(install(settings, FLUX)[0], "fluxd", {
    metadata: { annotations: { "fluxcd.io/sync-checksum": "1" } },
  });
  assert.equal(predictStored(live, settings).metadata.annotations, undefined);
  const edited = edit(live, "kubectl-edit", { data: { manual: "x" } });
  assert.deepEqual(predictStored(edited, settings).data, { a: "1" });
  assert.deepEqual(predictStored(edited, createConfigMap({ a: "1" }, withPolicy("ssa", "merge"))).data, {
    a: "1",
    manual: "x",
  });
});

test("a new finalizer alone is not applied", () => {
  assert.equal(
    predict(install(settings, FLUX), createConfigMap({ a: "1" }, { finalizers: ["example.com/hold"] }), FLUX).verdict,
    "unchanged",
  );
});

test("IfNotPresent counts on the manifest only", () => {
  const live = install(createConfigMap({ a: "1" }, withPolicy("ssa", "IfNotPresent")), FLUX);
  assert.equal(predict(live, createConfigMap({ a: "2" }, withPolicy("ssa", "IfNotPresent")), FLUX).verdict, "skipped");
  assert.deepEqual(predictStored(live, createConfigMap({ a: "2" })).data, { a: "2" });
});

test("force recreates an object whose update is invalid, and a failure without it blocks the others", () => {
  const live = install(createClaim("standard"), FLUX);
  assert.equal(predict(live, createClaim("fast", withPolicy("force", "enabled")), FLUX).verdict, "recreate");
  assert.equal(predict(live, [createClaim("fast"), createKustomization({ force: true })], FLUX).verdict, "recreate");
  assert.deepEqual(predict(live, [createClaim("fast"), settings], FLUX).aborted.blocked, [1]);
});

test("recreating an object that needs a cleanup warns of the failed reconciliation", () => {
  const manifest = createClaim("fast", withPolicy("force", "enabled"));
  const warnsOfFailure = (firstWriter) =>
    predictObject(install(createClaim("standard"), firstWriter), manifest, FLUX).caveats.some(({ message }) =>
      message.includes("metadata.managedFields cleanup failed"),
    );
  assert.deepEqual([KUBECTL_CLIENT_SIDE, FLUX].map(warnsOfFailure), [true, false]);
});

test("a fix that removes ssa: Merge from the manifest lists what the cleanup then deletes", () => {
  const live = install(createConfigMap({ a: "1", b: "2" }, withPolicy("ssa", "Override")), KUBECTL_CLIENT_SIDE);
  const { fixes } = predictObject(live, createConfigMap({ a: "1" }, withPolicy("ssa", "Merge")), FLUX);
  const edits = fixes.filter((fix) => fix.edits.length > 0);
  assert.ok(edits.length > 0);
  for (const { deletes } of edits) assert.ok(deletes.some(({ path }) => path === ".data.b"));
});

test("no fix edits the manifest so that Flux skips it", () => {
  const live = install(createConfigMap({ a: "1" }, withPolicy("ssa", "IfNotPresent")), KUBECTL_CLIENT_SIDE);
  const report = predictObject(live, createConfigMap({ a: "1" }, withPolicy("ssa", "Merge")), FLUX);
  assert.equal(listPaths(report, "taken").length, 1);
  assert.deepEqual(
    report.fixes.filter((fix) => fix.kind === "send-stored"),
    [],
  );
});

test("SOPS ciphertexts and undefined variables are unknown values", () => {
  const live = install(
    [createObject("v1", "Secret", "login", { stringData: { a: "1" } }), createDeployment({ replicas: 3 })],
    FLUX,
  );
  const secret = createObject("v1", "Secret", "login", {
    stringData: { a: "ENC[AES256_GCM,data:AA]" },
    sops: { mac: "ENC[]" },
  });
  const deployment = createDeployment({ replicas: `\${REPLICAS:=2}` });
  const { objects } = predict(live, [secret, deployment], FLUX);
  assert.deepEqual(
    objects.map((it) => [it.verdict, listPaths(it, "uncertain")]),
    [
      ["unknown", [".data.a"]],
      ["unknown", [".spec.replicas"]],
    ],
  );

  const getReplicas = (substitute) =>
    predictStored(live[1], [deployment, createKustomization({ postBuild: { substitute } })]).spec.replicas;
  assert.deepEqual([getReplicas({ REPLICAS: "5" }), getReplicas({ OTHER: "5" })], [5, 2]);
});

test("a Kustomization supplies common metadata, ignored fields and prune", () => {
  const manifest = createDeployment({ replicas: 2 });
  const [deployment, claim] = install([manifest, createClaim("standard")], FLUX);
  const spec = {
    commonMetadata: { labels: { team: "a" } },
    ignore: [{ paths: ["/spec/replicas"], target: { kind: "Deployment" } }],
  };
  const stored = predictStored(scale(deployment, 9), [manifest, createKustomization(spec)]);
  assert.deepEqual([stored.metadata.labels.team, stored.spec.replicas], ["a", 9]);

  const getVerdict = (live, prune) =>
    listVerdicts(predict([deployment, live], [manifest, createKustomization({ prune })], FLUX)).data;
  const [protectedClaim] = deploy(claim, createClaim("standard", withPolicy("prune", "disabled")), FLUX);
  assert.deepEqual(
    [getVerdict(claim, true), getVerdict(claim, false), getVerdict(protectedClaim, true)],
    ["prune", "skipped", "skipped"],
  );
});
