// JSON values by path, where a path is an array of keys and indexes.

export const isTree = (value) => value !== null && typeof value === "object";
export const isMap = (value) => isTree(value) && !Array.isArray(value);
export const getAt = (value, path) => path.reduce((node, key) => node?.[key], value);

/** The path of every descendant of `value`, in pre-order. */
export function listPaths(value, path = []) {
  if (!isTree(value)) return [];
  return Object.entries(value).flatMap(([key, child]) => {
    const childPath = [...path, Array.isArray(value) ? Number(key) : key];
    return [childPath, ...listPaths(child, childPath)];
  });
}

/** Sets a value, or removes it when given `undefined`. Does nothing where the parent is missing. */
export function setAt(root, path, value) {
  const parent = getAt(root, path.slice(0, -1));
  const key = path.at(-1);
  if (!isTree(parent)) return;
  if (value !== undefined) parent[Array.isArray(parent) ? Math.min(key, parent.length) : key] = structuredClone(value);
  else if (Array.isArray(parent)) parent.splice(key, 1);
  else delete parent[key];
}

export const toPointer = (path) =>
  path.map((key) => `/${String(key).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");

export const fromPointer = (pointer) =>
  pointer
    .split("/")
    .slice(1)
    .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));

export function omitPointers(object, pointers) {
  const copy = structuredClone(object);
  for (const pointer of pointers) setAt(copy, fromPointer(pointer), undefined);
  return copy;
}

/** The first difference between two values, as `{ path, actual, expected }`. Key order is ignored. */
export function findFirstDifference(actual, expected, path = []) {
  if (!isTree(actual) || !isTree(expected) || Array.isArray(actual) !== Array.isArray(expected)) {
    return actual === expected ? undefined : { path, actual, expected };
  }
  for (const key of new Set([...Object.keys(expected), ...Object.keys(actual)])) {
    const difference = findFirstDifference(actual[key], expected[key], [...path, key]);
    if (difference) return difference;
  }
}
