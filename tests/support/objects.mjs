// Small live objects, written by the engine, which the live suite checks against a real server.
import assert from "node:assert/strict";
import { apply, patch, update } from "fieldlens";

const WRITE_OPTIONS = { now: "2027-01-02T03:04:05Z", namespace: "shop", output: "yaml" };

function unwrapObject(outcome) {
  assert.ok(outcome.ok, outcome.message);
  return outcome.object;
}

export const applyAs = (live, manager, body, overrides) =>
  unwrapObject(apply(live, body, { ...WRITE_OPTIONS, manager, ...overrides }));
export const createAs = (manager, body, overrides) =>
  unwrapObject(update(null, body, { ...WRITE_OPTIONS, manager, ...overrides }));
export const patchAs = (live, manager, body, overrides) =>
  unwrapObject(patch(live, body, { ...WRITE_OPTIONS, type: "merge", manager, ...overrides }));

export const createConfigMap = (data, name = "settings") => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name },
  data,
});
export const createSecret = (rest) => ({ apiVersion: "v1", kind: "Secret", metadata: { name: "login" }, ...rest });

export const createDeployment = ({ replicas, container, pod } = {}) => ({
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name: "web", labels: { "app.kubernetes.io/name": "web" } },
  spec: {
    replicas,
    selector: { matchLabels: { app: "web" } },
    template: {
      metadata: { labels: { app: "web" } },
      spec: { containers: [{ name: "app", image: "web:1", ...container }], ...pod },
    },
  },
});

/** Installed by Helm with two replicas, and then scaled to five. */
export const createScaledDeployment = (overrides) =>
  patchAs(
    applyAs(null, "helm", createDeployment({ replicas: 2, ...overrides })),
    "kubectl",
    { spec: { replicas: 5 } },
    { subresource: "scale" },
  );

export const createWidgetCrd = (versions = ["v1"]) => ({
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: "widgets.cli.example.com" },
  spec: {
    group: "cli.example.com",
    scope: "Namespaced",
    names: { kind: "Widget", plural: "widgets" },
    versions: versions.map((name, index) => ({
      name,
      served: true,
      storage: index === 0,
      schema: {
        openAPIV3Schema: {
          type: "object",
          properties: {
            spec: {
              type: "object",
              properties: {
                ports: { type: "array", "x-kubernetes-list-type": "set", items: { type: "integer" } },
                size: { type: "integer", default: 1 },
              },
            },
          },
        },
      },
    })),
  },
});

export const createWidget = (spec, version = "v1") => ({
  apiVersion: `cli.example.com/${version}`,
  kind: "Widget",
  metadata: { name: "demo" },
  spec,
});

/** Documents as the items of a List, the way kubectl prints one. */
export const formatList = (...texts) =>
  `apiVersion: v1\nitems:\n${texts.map(formatListItem).join("")}kind: List\nmetadata:\n  resourceVersion: ""\n`;
export const formatListItem = (text) => `- ${text.replace(/\n(?=.)/g, "\n  ")}`;
