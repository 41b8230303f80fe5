// Live objects for the page's tests, written by the engine.
import { apply, patch } from "fieldlens";

const options = { now: "2026-01-01T00:00:00Z", output: "yaml" };

export const createConfigMap = (data, name = "settings") =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n  namespace: shop\ndata:\n${data}`;

export const createSecret = (password) =>
  `apiVersion: v1\nkind: Secret\nmetadata:\n  name: db\n  namespace: shop\ndata:\n  password: ${btoa(password)}\n`;

export const applyAs = (manifest, manager, live = null, extraOptions = {}) =>
  apply(live, manifest, { ...options, ...extraOptions, manager }).object;
export const patchAs = (live, body, manager) => patch(live, body, { ...options, manager, type: "merge" }).object;

/** `ci` owns color, and shares size with `ops`; `editor` has taken mode. */
export function createSharedConfigMap(name) {
  const first = applyAs(createConfigMap("  color: red\n  mode: slow\n  size: big\n", name), "ci");
  return patchAs(applyAs(createConfigMap("  size: big\n", name), "ops", first), { data: { mode: "fast" } }, "editor");
}

export const WIDGET_CRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec: {type: object, properties: {size: {type: integer}}}
`;

export const createWidget = (spec) =>
  `apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: one, namespace: shop}\nspec: {${spec}}\n`;

export function formatList(objects) {
  const items = objects.map((text) => `- ${text.trimEnd().replaceAll("\n", "\n  ")}\n`);
  return `apiVersion: v1\nitems:\n${items.join("")}kind: List\n`;
}
