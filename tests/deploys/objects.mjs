// Builds the live objects of a release by simulating its earlier deploys.
import assert from "node:assert/strict";
import { diff, patch } from "fieldlens";
import { parse } from "yaml";

export const HELM = { preset: "helm", release: "shop", namespace: "shop" };
export const HELM_3 = { ...HELM, serverSide: false };
export const ARGO_CD = { preset: "argocd", release: "shop" };
export const FLUX = { preset: "flux", release: "shop" };
export const KUBECTL_CLIENT_SIDE = { preset: "kubectl", serverSide: false };

export function createObject(apiVersion, kind, name, fields, metadata) {
  return { apiVersion, kind, metadata: { name, namespace: "shop", ...metadata }, ...fields };
}

export const createConfigMap = (data, metadata) => createObject("v1", "ConfigMap", "settings", { data }, metadata);

export function createDeployment(spec, container) {
  const containers = [{ name: "app", image: "web:1", ...container }];
  const template = { metadata: { labels: { app: "web" } }, spec: { containers } };
  return createObject("apps/v1", "Deployment", "web", {
    spec: { selector: { matchLabels: { app: "web" } }, template, ...spec },
  });
}

export function createClaim(storageClassName, metadata) {
  const spec = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } }, storageClassName };
  return createObject("v1", "PersistentVolumeClaim", "data", { spec }, metadata);
}

export const formatObjects = (objects) =>
  [objects]
    .flat()
    .map((object) => `---\n${JSON.stringify(object)}\n`)
    .join("");

/** As `diff`, for objects or lists of objects. `desired` may also be a text. */
export function predict(live, desired, { previous, ...options } = {}) {
  const text = typeof desired === "string" ? desired : formatObjects(desired);
  return diff(formatObjects(live), text, {
    ...options,
    previous: previous && formatObjects(previous),
    stored: true,
    allFixes: true,
  });
}

export const predictObject = (live, desired, options) => predict(live, desired, options).objects[0];

/** Returns the live objects after a deploy, which must succeed. */
export function deploy(live, desired, options) {
  return predict(live, desired, options).objects.map(({ stored, summary }) => parse(stored ?? assert.fail(summary)));
}

export const install = (desired, options) => deploy([], desired, options);

/** Returns `live` after a merge patch by `manager`. */
export function edit(live, manager, body, options) {
  const outcome = patch(live, body, { type: "merge", manager, ...options });
  assert.ok(outcome.ok, outcome.message);
  return outcome.object;
}

export const scale = (live, replicas) =>
  edit(live, "kube-controller-manager", { spec: { replicas } }, { subresource: "scale" });

export const listPaths = ({ findings }, kind) => findings.filter((it) => it.kind === kind).map(({ path }) => path);
export const listVerdicts = ({ objects }) =>
  Object.fromEntries(objects.map(({ object, verdict }) => [object.name, verdict]));
export const listManagers = ({ metadata }) =>
  metadata.managedFields.map((it) => `${it.manager}/${it.operation}`).sort();
