// Manifests, and the live objects that result from a few writes.
import { apply, patch } from "fieldlens";
import { startServer } from "../support/language-server.mjs";

const now = "2024-01-01T00:00:00Z";

export const DEPLOYMENT = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: shop
  labels:
    app: web
    tier: front
spec:
  replicas: 2
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
        - name: app
          image: web:1 # pinned
          imagePullPolicy: Always
`;

export const WITHOUT_REPLICAS = DEPLOYMENT.replace("  replicas: 2\n", "");

export const createConfigMap = (name, data) =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n  namespace: shop\ndata: ${data}\n`;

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
            spec:
              type: object
              properties: {size: {type: integer}}
`;

export const createWidget = (spec) =>
  `apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: w, namespace: shop}\nspec: ${spec}\n`;

/** The object after `deployer` applies a manifest and others each send a `[manager, merge patch, subresource]`. */
export function createLiveObject(manifest, patches = [], output = "yaml") {
  let outcome = apply(null, manifest, { manager: "deployer", output, now });
  for (const [manager, body, subresource] of patches) {
    if (outcome.ok) outcome = patch(outcome.object, body, { type: "merge", manager, subresource, output, now });
  }
  if (!outcome.ok) throw new Error(outcome.message);
  return outcome.object;
}

export const SCALED = [["autoscaler", { spec: { replicas: 5 } }, "scale"]];
export const LIVE = createLiveObject(DEPLOYMENT, SCALED);
export const CONFLICT = [["conflict", "replicas: 2"]];

/** A server that stops with the test, and whose snapshot holds `live`. */
export async function startTestServer(t, { live = [LIVE], files, settings, ...options } = {}) {
  const server = await startServer({
    files: { "live.yaml": live.join("\n---\n"), ...files },
    settings: { snapshot: "live.yaml", manager: "deployer", ...settings },
    ...options,
  });
  t.after(() => server.stop());
  return server;
}
