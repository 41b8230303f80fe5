// Compares the prediction of a deploy with what the real tool did.
import { diff, loadSchemas } from "fieldlens";
import { parse, stringify } from "yaml";
import { WIDGET_CRD } from "./releases.mjs";
import { createKustomization } from "./scenarios.mjs";

export const FAILED_CLEANUP = "metadata.managedFields cleanup failed";
const schemas = loadSchemas(WIDGET_CRD);
const isContainer = (value) => value !== null && typeof value === "object";
export const isRejected = ({ verdict }) => ["conflict", "refused", "error"].includes(verdict);
export const formatManifests = (objects) =>
  objects.map((object) => `---\n${stringify(object, { aliasDuplicateObjects: false })}`).join("");

export function predictDeploy({ live, manifests, previous, options }, extraOptions) {
  const settings = options.preset === "flux" ? [createKustomization(options)] : [];
  return diff(
    JSON.stringify({ apiVersion: "v1", kind: "List", items: live }),
    formatManifests([...manifests, ...settings]),
    {
      ...options,
      ...extraOptions,
      previous: previous && formatManifests(previous),
      schemas,
      stored: true,
      showSecrets: true,
    },
  );
}

function findDifference(actual, expected, path) {
  if (!isContainer(actual) || !isContainer(expected)) {
    return actual === expected
      ? undefined
      : `${path}: real ${JSON.stringify(expected)}, predicted ${JSON.stringify(actual)}`;
  }
  const keys = new Set([...Object.keys(expected), ...Object.keys(actual)]);
  return keys
    .values()
    .map((key) => findDifference(actual[key], expected[key], `${path}/${key}`))
    .find(Boolean);
}

/** Returns `object` without its status, system metadata and allocated addresses. */
function getValues({ status, metadata, ...fields }) {
  const { uid, resourceVersion, creationTimestamp, generation, managedFields, ...userMetadata } = metadata;
  const { clusterIP, clusterIPs, ...spec } = fields.spec ?? {};
  return { ...fields, spec, metadata: userMetadata };
}

function getOwners({ metadata: { managedFields = [] } }) {
  return Object.fromEntries(
    managedFields.map((it) => [`${it.manager} ${it.operation} ${it.subresource ?? ""}`, it.fieldsV1]),
  );
}

function compareObject(kind, report, before, after) {
  const verdict = report?.verdict;
  if ((verdict === "prune") !== Boolean(before && !after))
    return `${kind}: predicted ${verdict}, and it ${after ? "exists" : "is absent"}`;
  if (!after) return undefined;
  const isRecreated = Boolean(before) && before.metadata.uid !== after.metadata.uid;
  if ((verdict === "recreate") !== isRecreated) return `${kind}: predicted ${verdict}, and recreated is ${isRecreated}`;
  const predicted = report?.stored ? parse(report.stored) : before;
  if (!predicted) return `${kind}: predicted ${verdict}, and it was created`;
  return (
    findDifference(getValues(predicted), getValues(after), kind) ??
    findDifference(getOwners(predicted), getOwners(after), `${kind} owners`)
  );
}

/** Returns the first difference between `report` and the `error` or the objects `after` of a real deploy. */
export function findMismatch({ live, manifests, error, after, isRetried = false }, report) {
  if (report.objects.some(isRejected) !== Boolean(error))
    return `real: ${error ?? "success"}; predicted: ${report.summary}`;
  if (error) return undefined;
  const predictsRetry = report.objects.some(({ caveats }) => caveats.some((it) => it.message.includes(FAILED_CLEANUP)));
  if (predictsRetry !== isRetried) return `real: isRetried is ${isRetried}; predicted: ${predictsRetry}`;
  const findByKind = (objects, kind) => objects.find((object) => object.kind === kind);
  const compareKind = (kind) =>
    compareObject(
      kind,
      report.objects.find(({ object }) => object.kind === kind),
      findByKind(live, kind),
      findByKind(after, kind),
    );
  return [...live, ...manifests].map(({ kind }) => compareKind(kind)).find(Boolean);
}

/**
 * Returns each scalar of `value` as `[path, scalar]`. A list item is named by its key, or else by nothing. `null` is
 * how the server writes a list that is not set, and is no value.
 */
function listLeaves(value, path = "") {
  if (value === null) return [];
  if (!isContainer(value)) return [[path, value]];
  if (!Array.isArray(value))
    return Object.entries(value).flatMap(([key, child]) => listLeaves(child, `${path}.${key}`));
  return value.flatMap((item) => listLeaves(item, `${path}[${item.containerPort ?? item.port ?? item.name ?? ""}]`));
}

const stripKeys = (path) => path.replaceAll(/\[[^\]]*\]/g, "");

/**
 * Returns a path whose value `before` had and `after` lacks or has reset, although `manifest` does not set it and
 * `fix` does not list it.
 */
export function findUnlistedLoss(fix, { before, after, manifest }) {
  const remaining = new Map(listLeaves(getValues(after)));
  const sentPaths = listLeaves(manifest).map(([path]) => stripKeys(path).replace(".stringData.", ".data."));
  const listedPaths = fix.deletes.map(({ path }) => stripKeys(path));
  const isLost = ([path, value]) =>
    remaining.has(path)
      ? remaining.get(path) !== value && !path.includes("[]") && !sentPaths.includes(stripKeys(path))
      : true;
  const isListed = ([path]) =>
    path.endsWith("last-applied-configuration") || listedPaths.some((listed) => stripKeys(path).startsWith(listed));
  return listLeaves(getValues(before)).find((leaf) => isLost(leaf) && !isListed(leaf))?.[0];
}
