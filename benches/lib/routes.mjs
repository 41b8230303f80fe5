// An HTTP routing kind with CEL rules typical of real CRDs: unions, string checks and nested loops.
import seedrandom from "seedrandom";

const withRules = (schema, ...rules) => ({ ...schema, "x-kubernetes-validations": rules.map((rule) => ({ rule })) });
const createObjectSchema = (properties, required) => ({ type: "object", properties, required });
const createListSchema = (items) => ({ type: "array", maxItems: 16, items });
const createEnumSchema = (...values) => ({ type: "string", enum: values });

const name = { type: "string", minLength: 1, maxLength: 63, pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$" };
const text = { type: "string", maxLength: 256 };
const duration = { type: "string", maxLength: 16, pattern: "^([0-9]{1,5}(h|m|s|ms)){1,4}$" };
const headers = {
  ...createListSchema(createObjectSchema({ name, value: text }, ["name"])),
  "x-kubernetes-list-type": "map",
  "x-kubernetes-list-map-keys": ["name"],
};

const path = withRules(
  createObjectSchema({ type: createEnumSchema("Exact", "Prefix", "Pattern"), value: text }, ["type", "value"]),
  "self.type == 'Pattern' || self.value.startsWith('/')",
  "self.type == 'Pattern' || ['//', '/./', '/../'].all(part, !self.value.contains(part))",
  "!(self.type in ['Exact', 'Prefix']) || self.value.matches('^[-A-Za-z0-9/._~]+$')",
);
const filter = withRules(
  createObjectSchema(
    { type: createEnumSchema("SetHeaders", "Redirect"), headers, redirect: createObjectSchema({ host: name }) },
    ["type"],
  ),
  "has(self.headers) == (self.type == 'SetHeaders')",
  "has(self.redirect) == (self.type == 'Redirect')",
);
const backend = withRules(
  createObjectSchema(
    {
      kind: createEnumSchema("Service", "Bucket"),
      name,
      port: { type: "integer", minimum: 1, maximum: 65535 },
      weight: { type: "integer", minimum: 0 },
    },
    ["kind", "name", "weight"],
  ),
  "self.kind != 'Service' || has(self.port)",
);
const routingRule = withRules(
  createObjectSchema({
    name,
    matches: createListSchema(createObjectSchema({ path, headers })),
    filters: withRules(createListSchema(filter), "self.filter(f, f.type == 'Redirect').size() <= 1"),
    backends: withRules(createListSchema(backend), "self.map(b, b.weight).sum() == 100"),
    timeouts: withRules(
      createObjectSchema({ request: duration, backend: duration }),
      "duration(self.backend) <= duration(self.request)",
    ),
  }),
  "!has(self.filters) || !has(self.backends) || self.filters.all(f, !has(f.redirect))",
);
const spec = createObjectSchema({
  rules: withRules(createListSchema(routingRule), "self.all(a, self.exists_one(b, a.name == b.name))"),
});

export const ROUTE_DEFINITION = {
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: "routes.example.com" },
  spec: {
    group: "example.com",
    scope: "Namespaced",
    names: { kind: "Route", plural: "routes" },
    versions: [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema: createObjectSchema({ spec }) } }],
  },
};

export function createRoute(seed, ruleCount) {
  const random = seedrandom(`routes/${seed}`);
  const createName = () => `n${random().toString(36).slice(2, 10)}`;
  const createHeaders = () => [1, 2].map(() => ({ name: createName(), value: createName() }));
  const rules = Array.from({ length: ruleCount }, () => ({
    name: createName(),
    matches: [1, 2].map(() => ({
      path: { type: "Prefix", value: `/${createName()}/${createName()}` },
      headers: createHeaders(),
    })),
    filters: [{ type: "SetHeaders", headers: createHeaders() }],
    backends: [90, 10].map((weight) => ({ kind: "Service", name: createName(), port: 8080, weight })),
    timeouts: { request: "30s", backend: "1500ms" },
  }));
  return { apiVersion: "example.com/v1", kind: "Route", metadata: { name: "web", namespace: "shop" }, spec: { rules } };
}
