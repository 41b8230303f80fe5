// OpenAPI schemas, reduced to what generating a manifest needs. A shape's `type` is
// "struct", "map", "list", "any" or a scalar's name.

const SCALARS_BY_NAME = {
  Quantity: "quantity",
  IntOrString: "intOrString",
  Time: "time",
  MicroTime: "microTime",
  RawExtension: "any",
  JSON: "any",
  JSONSchemaPropsOrArray: "any",
  JSONSchemaPropsOrBool: "any",
  JSONSchemaPropsOrStringArray: "any",
};
const WRITABLE_METADATA = ["labels", "annotations", "finalizers", "ownerReferences"];
const MAX_DEPTH = 16;

/** Returns a function from a schema to its shape. References are looked up in `definitions`. */
export function createShapeReader(definitions = {}) {
  const shapesByKey = new Map();

  function resolveReference(reference) {
    const key = reference.split("/").at(-1);
    const name = key.split(".").at(-1);
    if (SCALARS_BY_NAME[name]) return { type: SCALARS_BY_NAME[name] };
    if (!shapesByKey.has(key)) {
      shapesByKey.set(key, {});
      Object.assign(shapesByKey.get(key), readShape(definitions[key], name));
    }
    return shapesByKey.get(key);
  }

  function readShape(schema, name = "") {
    const reference = schema.$ref ?? schema.allOf?.[0].$ref;
    if (reference) return resolveReference(reference);
    const getExtension = (key) => schema[`x-kubernetes-${key}`];
    const atomic = getExtension("map-type") === "atomic";
    if (schema.type === "array") {
      const patchKey = getExtension("patch-merge-key");
      const keys = getExtension("list-map-keys") ?? (patchKey ? [patchKey] : []);
      const patchMerges = getExtension("patch-strategy")?.includes("merge");
      const granular = (getExtension("list-type") ?? (patchMerges ? "map" : "atomic")) !== "atomic";
      return { type: "list", item: readShape(schema.items), keys, patchKey, patchMerges, atomic: !granular };
    }
    if (schema.properties) {
      const isWritable = (field) => name !== "ObjectMeta" || WRITABLE_METADATA.includes(field);
      const fields = Object.entries(schema.properties)
        .filter(([field]) => isWritable(field))
        .map(([field, child]) => [field, readShape(child)]);
      return {
        type: "struct",
        name,
        fields: Object.fromEntries(fields),
        required: schema.required ?? [],
        atomic,
      };
    }
    if (schema.additionalProperties) return { type: "map", item: readShape(schema.additionalProperties), atomic };
    if (getExtension("int-or-string")) return { type: "intOrString" };
    if (getExtension("embedded-resource")) return { type: "embedded" };
    if (!schema.type || schema.type === "object") return { type: "any" };
    return { type: schema.format === "byte" ? "bytes" : schema.type, choices: schema.enum };
  }
  return readShape;
}

export const getChildShape = (shape, key) => (shape?.type === "struct" ? shape.fields[key] : shape?.item);
export const getShapeAt = (shape, path) => path.reduce(getChildShape, shape);

/** Every field that a manifest can hold, as `{ id, route, text }`. In a route, "*" is any item or key. */
export function listFields(shape, route = [], ancestors = []) {
  if (route.length > MAX_DEPTH || ancestors.includes(shape)) return [];
  if (shape.item) return listFields(shape.item, [...route, "*"], ancestors);
  return Object.entries(shape.fields ?? {}).flatMap(([field, child]) => {
    if (route.length === 0 && (field === "apiVersion" || field === "kind")) return [];
    const fieldRoute = [...route, field];
    const fieldInfo = { id: `${shape.name}.${field}`, route: fieldRoute, text: fieldRoute.join(".") };
    return [fieldInfo, ...listFields(child, fieldRoute, [...ancestors, shape])];
  });
}
