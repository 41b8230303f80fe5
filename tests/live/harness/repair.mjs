// Makes a generated manifest valid, using the causes that the server returns for a dry run of it.
import { generateValue, getRoute } from "./manifests.mjs";
import { getShapeAt } from "./shapes.mjs";
import { getAt, isMap, setAt } from "./tree.mjs";

const MAX_ROUNDS = 9;

/** `spec.ports[0].name` or `limits[example.com/a]` as a path. */
const parseField = (field = "") =>
  [...field.matchAll(/\[(\d+)\]|\[([^\]]*)\]|([^.[]+)/g)].map(([, index, key, name]) =>
    index ? Number(index) : (key ?? name),
  );

/** The server sometimes names fields of its internal types, so steps that the schema lacks are omitted. */
function findNearestPath(manifest, root, field) {
  const path = [];
  for (const step of parseField(field)) {
    const node = getAt(manifest, path);
    if (node === undefined || node === null) break;
    const isCompatible = Array.isArray(node) ? typeof step === "number" : getShapeAt(root, path)?.type !== "list";
    const name = Object.keys(getShapeAt(root, path)?.fields ?? {}).find(
      (key) => key.toLowerCase() === `${step}`.toLowerCase(),
    );
    if (isCompatible && getShapeAt(root, [...path, name ?? step])) path.push(name ?? step);
  }
  return path;
}

/** Regenerates the field of `cause` at first. As `attempt` grows, reverts larger subtrees to `valid`. */
function repairCause(random, { manifest, valid, root }, cause, attempt) {
  const path = findNearestPath(manifest, root, cause.field);
  const shape = getShapeAt(root, path);
  const value = getAt(manifest, path);
  const supportedValues = cause.message.match(/supported values: (.*)/)?.[1].match(/"[^"]+"/g);
  const generateReplacement = () => generateValue(random, shape, getRoute(root, path));
  const isRepairable = path.length > 0 && attempt < 2 && !/immutable|may not change/.test(cause.message);
  // Keeps the newer of two members of a one-of group, so that every member gets tested.
  const dropOlderMember = () => {
    const siblings = Object.keys(getAt(manifest, path.slice(0, -1))).map((key) => path.with(-1, key));
    const older = siblings.find((other) => getShapeAt(root, other)?.type === "struct" && getAt(valid, other));
    setAt(manifest, older ?? path, undefined);
  };

  if (isRepairable && /more than 1/.test(cause.message) && random.chance(0.8)) return dropOlderMember();
  if (isRepairable && supportedValues && shape.type === "string")
    return setAt(manifest, path, JSON.parse(random.pick(supportedValues)));
  if (isRepairable && cause.reason === "FieldValueRequired") {
    return setAt(manifest, path, isMap(value) ? { ...generateReplacement(), ...value } : generateReplacement());
  }
  if (isRepairable && cause.reason !== "FieldValueForbidden" && path.length > 1 && attempt === 0) {
    return setAt(manifest, path, generateReplacement());
  }
  let revertedPath = path.slice(0, Math.max(1, path.length - Math.max(0, attempt - 2)));
  const isUnedited = () => JSON.stringify(getAt(manifest, revertedPath)) === JSON.stringify(getAt(valid, revertedPath));
  while (revertedPath.length > 1 && isUnedited()) revertedPath = revertedPath.slice(0, -1);
  if (revertedPath.length)
    setAt(manifest, revertedPath, attempt === 0 && !isMap(value) ? undefined : getAt(valid, revertedPath));
}

/** Repairs `manifest` until `sendDryRun` accepts it. Returns `valid` if that fails. */
export async function repairManifest(random, { manifest, valid, root }, sendDryRun) {
  const attempts = new Map();
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const response = await sendDryRun(manifest);
    if (response.code < 300) return manifest;
    const causes = response.code === 422 ? response.json.details?.causes : undefined;
    if (!causes) break;
    // In reverse order, so that removing an item does not shift the indexes of the remaining causes.
    for (const cause of new Map(causes.toReversed().map((cause) => [cause.field, cause])).values()) {
      const attempt = attempts.get(cause.field) ?? 0;
      attempts.set(cause.field, attempt + 1);
      repairCause(random, { manifest, valid, root }, cause, attempt);
    }
    manifest.metadata = { ...manifest.metadata, name: valid.metadata.name };
  }
  return valid;
}
