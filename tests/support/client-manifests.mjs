// Manifests that use what the official JavaScript client renames or parses, with the client's own field names.
import { ObjectSerializer } from "@kubernetes/client-node/dist/serializer.js";

/** Returns the JSON value that the client sends for `object`. */
export const toWire = (object) => JSON.parse(JSON.stringify(ObjectSerializer.serialize(object, `V1${object.kind}`)));
/** Returns the client's model of the JSON value `object`. */
export const fromWire = (object, kind = object.kind) => ObjectSerializer.deserialize(object, `V1${kind}`);

const metadata = { name: "web", namespace: "default" };
const labels = { app: "web" };

export const DEPLOYMENT = {
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata,
  spec: {
    replicas: 2,
    selector: { matchLabels: labels },
    template: { metadata: { labels }, spec: { containers: [{ name: "app", image: "web:1" }] } },
  },
};

export const NETWORK_POLICY = {
  apiVersion: "networking.k8s.io/v1",
  kind: "NetworkPolicy",
  metadata,
  spec: { podSelector: {}, ingress: [{ _from: [{ podSelector: { matchLabels: labels } }] }] },
};

export const ROUTER = {
  apiVersion: "example.com/v1",
  kind: "Router",
  metadata,
  spec: { _default: "user data", routes: [{ host: "mine" }] },
};

const route = { type: "object", required: ["host"], properties: { host: { type: "string" } } };
const properties = {
  _default: { type: "string" },
  weight: { type: "integer", _default: 1, _enum: [1, 2] },
  routes: { type: "array", x_kubernetes_list_type: "map", x_kubernetes_list_map_keys: ["host"], items: route },
};
const openAPIV3Schema = { type: "object", properties: { spec: { type: "object", properties } } };

export const ROUTER_CRD = {
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: "routers.example.com" },
  spec: {
    group: "example.com",
    scope: "Namespaced",
    names: { kind: "Router", plural: "routers" },
    versions: [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema } }],
  },
};
