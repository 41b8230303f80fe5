// Random manifests: values generated from a shape, edits to a manifest, and subsets of one.
import { getChildShape, getShapeAt } from "./shapes.mjs";
import { getAt, isMap, isTree, listPaths, setAt } from "./tree.mjs";
import { generateMapKey, generateScalar, getZeroValue } from "./values.mjs";

const IDENTITY = /^(apiVersion|kind|metadata|metadata\.name)$/;

export const getIdentity = ({ apiVersion, kind, metadata }) => ({
  apiVersion,
  kind,
  metadata: { name: metadata.name },
});

/** A path with its indexes and map keys replaced by "*". */
export const getRoute = (shape, path) =>
  path.map((key, depth) => (getShapeAt(shape, path.slice(0, depth))?.item ? "*" : key));

const getItemKey = (list, item) => JSON.stringify(list.keys.length ? list.keys.map((key) => item?.[key]) : item);

function removeDuplicates(list, items) {
  return list.atomic ? items : [...new Map(items.map((item) => [getItemKey(list, item), item])).values()];
}

/** A value with its required fields and a few others. */
export function generateValue(random, shape, route, keys = []) {
  const generateItem = () => generateValue(random, shape.item, [...route, "*"], shape.keys);
  switch (shape.type) {
    case "struct": {
      const fields = Object.entries(shape.fields);
      const isRequired = (name) => shape.required.includes(name) || name === keys[0];
      const probability = route.length > 10 ? 0 : Math.min(0.5, 1.2 / fields.length);
      const chosen = fields.filter(
        ([name]) => isRequired(name) || random.chance(keys.includes(name) ? 0.6 : probability),
      );
      return Object.fromEntries(chosen.map(([name, child]) => [name, generateValue(random, child, [...route, name])]));
    }
    case "map":
      return Object.fromEntries(random.times(1, 2, () => [generateMapKey(random, route), generateItem()]));
    case "list":
      return removeDuplicates(shape, random.times(1, 3, generateItem));
    default:
      return generateScalar(random, shape, route);
  }
}

function generateFieldValue(random, shape, route) {
  // The server stores an empty caBundle, but no read returns it.
  const valueType = random.weighted({ ordinary: 42, zero: route.at(-1) === "caBundle" ? 0 : 7, null: 1 });
  return valueType === "ordinary"
    ? generateValue(random, shape, route)
    : valueType === "zero"
      ? getZeroValue(shape)
      : null;
}

/** Sets the field at `route` to a random value, and creates its missing ancestors. */
export function setField(random, manifest, root, route) {
  let [node, shape] = [manifest, root];
  for (const [depth, step] of route.entries()) {
    const childRoute = route.slice(0, depth + 1);
    const child = getChildShape(shape, step);
    const existingKeys = Object.keys(node);
    let key = step;
    if (step === "*" && existingKeys.length && random.chance(0.65)) key = random.pick(existingKeys);
    else if (step === "*") key = shape.type === "list" ? node.length : generateMapKey(random, route.slice(0, depth));

    if (depth === route.length - 1) node[key] = generateFieldValue(random, child, childRoute);
    else if (!isTree(node[key])) node[key] = generateValue(random, child, childRoute, shape.keys);
    [node, shape] = [node[key], child];
  }
}

/** Changes, removes, extends or reorders an existing value of `manifest`. */
export function editExisting(random, manifest, root, isAllowed) {
  const paths = listPaths(manifest).filter((path) => !IDENTITY.test(path.join(".")) && isAllowed(path.join(".")));
  const path = random.pick(paths);
  const shape = path && getShapeAt(root, path);
  if (!shape) return;
  const [value, route] = [getAt(manifest, path), getRoute(root, path)];
  if (random.chance(0.3)) setAt(manifest, path, undefined);
  else if (shape.type === "list" && Array.isArray(value)) {
    const addedItems = random.chance(0.6) ? generateValue(random, shape, route) : [];
    setAt(manifest, path, random.shuffled(removeDuplicates(shape, [...addedItems, ...value])));
  } else if (shape.type === "struct" || shape.type === "map") {
    setAt(manifest, path, { ...value, ...generateValue(random, shape, route) });
  } else setAt(manifest, path, generateFieldValue(random, shape, route));
}

/** Adds an unknown field or a duplicate list item to `manifest`. */
export function injectMistake(random, manifest) {
  const node = random.pick(
    listPaths(manifest)
      .map((path) => getAt(manifest, path))
      .filter(isTree),
  );
  if (Array.isArray(node) && node.length) node.push(structuredClone(random.pick(node)));
  else if (isMap(node)) node.stray = "a";
}

/** A random subset of `value`, as in a partial apply. List items keep their keys. */
export function pickSubset(random, value, shape, keys = []) {
  if (!isTree(value) || shape?.atomic || (Array.isArray(value) && !shape)) return structuredClone(value);
  if (Array.isArray(value)) {
    return value.filter(() => random.chance(0.7)).map((item) => pickSubset(random, item, shape.item, shape.keys));
  }
  const isKept = (key) => keys.includes(key) || random.chance(shape?.required?.includes(key) ? 0.9 : 0.7);
  const kept = Object.keys(value).filter(isKept);
  return Object.fromEntries(kept.map((key) => [key, pickSubset(random, value[key], getChildShape(shape, key))]));
}
