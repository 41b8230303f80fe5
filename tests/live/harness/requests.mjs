// Converts a manifest change, `{ before, after }`, to a request of each type that a client can send.
import jsonPatch from "fast-json-patch";
import mergePatch from "json-merge-patch";
import { getIdentity, injectMistake, pickSubset } from "./manifests.mjs";
import { getShapeAt } from "./shapes.mjs";
import { getAt, isMap, listPaths, setAt } from "./tree.mjs";

const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

const applyMergePatch = (base, patch) => mergePatch.apply(structuredClone(base), structuredClone(patch));
const createMergePatch = ({ before, after }) => mergePatch.generate(before, after) ?? {};
const createPartialManifest = (random, { after, shape }) =>
  applyMergePatch(pickSubset(random, after, shape), getIdentity(after));

/** The live object with the change applied, as in a read-modify-write. */
function editLiveObject(random, context) {
  const body = applyMergePatch(context.live, createMergePatch(context));
  const entries = body.metadata.managedFields ?? [];
  const editEntries = {
    none: () => entries,
    absent: () => undefined,
    cleared: () => random.pick([[], [{}]]),
    dropped: () => entries.filter(() => random.chance(0.6)),
    renamed: () => entries.map((entry, index) => (index ? entry : { ...entry, manager: "renamed" })),
  }[random.weighted({ none: 40, absent: 6, cleared: 1, dropped: 2, renamed: 1 })];
  if (entries.length) setAt(body, ["metadata", "managedFields"], editEntries());
  return body;
}

/** Adds a strategic merge patch directive for a path that exists in `live`. */
function addDirective(random, patch, { live, shape }) {
  const candidates = listPaths(patch).filter((path) => getAt(live, path) && getShapeAt(shape, path) && path.length > 1);
  const lists = candidates.filter((path) => getShapeAt(shape, path).patchMerges && Array.isArray(getAt(patch, path)));
  const path = random.pick(lists.length && random.chance(0.7) ? lists : candidates);
  if (!path) return;
  const [value, stored, parent] = [getAt(patch, path), getAt(live, path), getAt(patch, path.slice(0, -1))];
  const { patchKey } = getShapeAt(shape, path);
  const toItemReference = (item) => (patchKey ? { [patchKey]: item?.[patchKey] } : item);

  if (lists.includes(path) && stored.length) {
    const directiveType = random.weighted({ remove: 3, order: 3, replace: patchKey ? 1 : 0 });
    const removedItem = toItemReference(random.pick(stored));
    if (directiveType === "replace") value.push({ $patch: "replace" });
    else if (directiveType === "remove" && patchKey) value.push({ ...removedItem, $patch: "delete" });
    else if (directiveType === "remove") {
      // Whether a value that is both added and deleted stays depends on Go's map order.
      if (!value.includes(removedItem)) parent[`$deleteFromPrimitiveList/${path.at(-1)}`] = [removedItem];
    } else {
      const order = value.map(toItemReference);
      const isNew = !order.some((item) => JSON.stringify(item) === JSON.stringify(removedItem));
      if (isNew) order.splice(random.between(0, order.length), 0, removedItem);
      parent[`$setElementOrder/${path.at(-1)}`] = order;
    }
  } else if (isMap(value)) {
    Object.assign(
      value,
      random.pick([{ $patch: "replace" }, { $patch: "delete" }, { $retainKeys: Object.keys(value) }]),
    );
  } else if (isMap(parent)) setAt(patch, path, null);
}

function createApplyBody(random, context) {
  const bodyType = random.weighted({ whole: 9, part: 8, again: context.lastApplied ? 3 : 0, nothing: 1 });
  if (bodyType === "again") return context.lastApplied;
  if (bodyType === "nothing") return getIdentity(context.after);
  return bodyType === "whole" || !context.live ? context.after : createPartialManifest(random, context);
}

const BUILDERS = {
  apply: (random, context) => ({ verb: "apply", force: random.chance(0.45), body: createApplyBody(random, context) }),

  kubectl: (random, { after }) => ({
    verb: "kubectl-apply",
    manager: random.pick(["kubectl", "kubectl", "alpha"]),
    force: random.chance(0.3),
    body: after,
  }),

  /** The write of `kubectl apply` without --server-side. */
  clientSide(_, context) {
    const annotated = { metadata: { annotations: { [LAST_APPLIED]: `${JSON.stringify(context.after)}\n` } } };
    const request = context.live ? { verb: "patch", patchType: "merge" } : { verb: "update" };
    return { ...request, manager: "kubectl-client-side-apply", body: applyMergePatch(context.after, annotated) };
  },

  update(random, context) {
    if (!context.live) return { verb: "update", body: context.after };
    const body = random.chance(0.8) ? editLiveObject(random, context) : structuredClone(context.after);
    Object.assign(body.metadata, { resourceVersion: "LIVE" }, body.metadata.uid && { uid: "LIVE" });
    return { verb: "update", body };
  },

  merge: (random, context) => ({
    verb: "patch",
    patchType: "merge",
    body: random.chance(0.8) ? createMergePatch(context) : context.after,
  }),

  json: (random, context) => ({
    verb: "patch",
    patchType: "json",
    body: jsonPatch.compare(context.live, editLiveObject(random, context), random.chance(0.2)),
  }),

  strategic(random, context) {
    const body = random.chance(0.4)
      ? structuredClone(createMergePatch(context))
      : pickSubset(random, context.after, context.shape);
    if (random.chance(0.5)) addDirective(random, body, context);
    return { verb: "patch", patchType: "strategic", body };
  },
};

export function generateRequest(random, requestType, context) {
  const step = structuredClone(BUILDERS[requestType](random, context));
  if (["apply", "update", "merge"].includes(requestType) && random.chance(0.025)) injectMistake(random, step.body);
  return step;
}

export function generateScaleRequest(random, requestType, name) {
  const spec = { replicas: random.pick([0, 1, 1, 2, 3]) };
  const body = { apiVersion: "autoscaling/v1", kind: "Scale", metadata: { name }, spec };
  if (requestType === "apply") return { verb: "apply", force: random.chance(0.5), body };
  if (requestType === "update") return { verb: "update", body };
  if (requestType !== "json") return { verb: "patch", patchType: requestType, body: { spec } };
  return { verb: "patch", patchType: "json", body: [{ op: "add", path: "/spec", value: spec }] };
}
