// Compares the engine's outcome with the server's response.
import { findFirstDifference, getAt, listPaths, omitPointers, toPointer } from "./tree.mjs";

const ALWAYS_ALLOCATED = ["/metadata/uid", "/metadata/resourceVersion", "/metadata/creationTimestamp"];

/** Pointers to the values that the server allocated in this write. Values that it only preserved must be predicted. */
export function findAllocatedPointers(kind, { live, body, expect: { object } }) {
  if (!kind.allocated || !object) return [];
  const liveJson = JSON.stringify(live);
  const isInInput = (path) => {
    const text = JSON.stringify(getAt(object, path));
    if (typeof getAt(object, path) === "number")
      return new RegExp(`Port":${text}`).test(liveJson + JSON.stringify(body));
    return text.includes("None") || [live, body].some((source) => JSON.stringify(getAt(source, path)) === text);
  };
  return listPaths(object)
    .filter((path) => kind.allocated.test(toPointer(path)) && !isInInput(path))
    .map(toPointer);
}

const formatValue = (value) => JSON.stringify(value)?.slice(0, 240);
const getEntries = (object) => object.metadata.managedFields ?? [];
const getEntryKey = ({ manager, operation, apiVersion, subresource }) =>
  [manager, operation, apiVersion, subresource].join();
const getValues = (object, ignored) => omitPointers(object, [...ignored, "/metadata/managedFields"]);

function groupFieldSets(object) {
  const owners = {};
  for (const entry of getEntries(object))
    owners[getEntryKey(entry)] = [...(owners[getEntryKey(entry)] ?? []), entry.fieldsV1];
  const getJsonLength = (fields) => JSON.stringify(fields ?? {}).length;
  for (const sets of Object.values(owners)) sets.sort((a, b) => getJsonLength(a) - getJsonLength(b));
  return owners;
}

/** The signature omits indexes, keys and managers, so that one bug has few signatures. */
function findValueMismatch(aspect, actual, expected, skippedStepCount = 0) {
  const difference = findFirstDifference(actual, expected);
  if (!difference) return undefined;
  const steps = difference.path
    .slice(skippedStepCount)
    .filter((step) => !/^(\d+|(f:)?([abc]|web)|[kv]:.*)$/.test(step));
  const differenceType =
    difference.actual === undefined ? "missing" : difference.expected === undefined ? "extra" : "differs";
  return {
    signature: `${aspect} ${steps.slice(-2).join(".")} ${differenceType}`,
    detail: `${aspect} ${toPointer(difference.path)}: got ${formatValue(difference.actual)}, expected ${formatValue(difference.expected)}`,
  };
}

export const formatCause = ({ field, reason }) => `${field} ${reason}`;

/** The end of the cause's field without indexes and keys, and its reason. One rule has few signatures. */
export const getCauseSignature = ({ field = "", reason }) =>
  `${field
    .replace(/\[[^\]]*\]/g, "")
    .split(".")
    .slice(-2)
    .join(".")} ${reason}`;

/** A refusal is predicted if one of the `actual` causes has the field and reason of an `expected` one. */
function findCauseMismatch(actual, expected = []) {
  const expectedNames = expected.map(formatCause);
  if (expected.length === 0 || actual.some((cause) => expectedNames.includes(formatCause(cause)))) return undefined;
  return {
    signature: `cause ${getCauseSignature(expected[0])}`,
    detail: `causes: got ${actual.map(formatCause).join(", ")}, expected ${expectedNames.join(", ")}`,
  };
}

export function findRefusalMismatch(outcome, { code, message, causes }) {
  const normalizeMessage = (text) => text.replace(/"[^"]*"|\([^)]*\)|\{.*\}|\d+|^.* is invalid: \[?/g, "").slice(0, 90);
  if (outcome.ok || outcome.code !== code) {
    const actual = outcome.ok ? "success" : outcome.code;
    return {
      signature: `verdict ${actual} for ${code}: ${code === 409 ? "" : normalizeMessage(message ?? outcome.message)}`,
      detail: `got ${actual} ${outcome.message ?? ""}, expected ${code} ${message?.slice(0, 600) ?? ""}`,
    };
  }
  if (!message.startsWith("Apply failed with")) return findCauseMismatch(outcome.causes, causes);
  const actual = outcome.conflicts.map(({ manager, path }) => `${JSON.stringify(manager.name)} ${path}`).sort();
  const expected = causes?.map(({ message, field }) => `${message.match(/"[^"]*"/)[0]} ${field}`).sort();
  return (
    findValueMismatch("conflict message", outcome.message, message) ??
    (expected && findValueMismatch("conflicts", actual, expected))
  );
}

/** Runs the write of `fixture` in the engine. Returns the `outcome`, and the `texts` and `options` of the call. */
export function simulateWrite(engine, fixture, schemas) {
  const { verb, live, manager, userAgent, subresource, namespace, now, force, patchType } = fixture;
  const { kubernetesVersion, featureGates } = fixture;
  const options = { manager, userAgent, subresource, namespace, now, schemas, kubernetesVersion, featureGates };
  const texts = [live && JSON.stringify(live), JSON.stringify(fixture.body)];
  const extra = { patch: { type: patchType }, update: {} }[verb] ?? { force };
  const outcome = engine[verb === "kubectl-apply" ? "kubectlApply" : verb](...texts, { ...options, ...extra });
  return { outcome, texts, options };
}

/** The difference between the engine's outcome and `fixture.expect`, as `{ signature, detail }`, or undefined. */
export function findWriteMismatch(engine, fixture, schemas) {
  const { verb, live, expect } = fixture;
  const { outcome, texts, options } = simulateWrite(engine, fixture, schemas);
  const findMatchesMismatch = (expected) =>
    verb === "apply" && live
      ? findValueMismatch("matches", engine.matches(...texts, options).matches, expected)
      : undefined;
  if (!expect.object || !outcome.ok) return findRefusalMismatch(outcome, expect) ?? findMatchesMismatch(false);

  const [actual, expected] = [outcome.object, expect.object];
  const ignored = [...ALWAYS_ALLOCATED, ...(fixture.ignore ?? [])];
  const isUnchanged = (project) => Boolean(live) && !findFirstDifference(project(live), project(expected));
  const getGeneration = (object) => object.metadata.generation;
  const ignoredWithGeneration = [...ignored, "/metadata/generation"];
  return (
    findValueMismatch("value", getValues(actual, ignoredWithGeneration), getValues(expected, ignoredWithGeneration)) ??
    findValueMismatch(`generation of ${expected.kind}`, getGeneration(actual), getGeneration(expected)) ??
    findValueMismatch("owners", groupFieldSets(actual), groupFieldSets(expected), 1) ??
    findValueMismatch("entries", actual.metadata.managedFields, expected.metadata.managedFields) ??
    findValueMismatch("changed", outcome.changed, !isUnchanged((object) => omitPointers(object, ALWAYS_ALLOCATED))) ??
    findMatchesMismatch(
      isUnchanged((object) => getValues(object, [...ALWAYS_ALLOCATED, "/metadata/generation"])) &&
        isUnchanged(groupFieldSets),
    )
  );
}

/** Whether the timestamps of the entries of one write differ by one second, so that no single `now` matches. */
export function spansSecondBoundary({ fixture: { live, expect }, mismatch }) {
  if (!mismatch.signature.startsWith("entries")) return false;
  const getTimedEntryKey = (entry) => getEntryKey(entry) + entry.time;
  const before = new Set(live ? getEntries(live).map(getTimedEntryKey) : []);
  const written = getEntries(expect.object).filter((entry) => entry.time && !before.has(getTimedEntryKey(entry)));
  const times = written.map(({ time }) => Date.parse(time));
  return Math.max(...times) - Math.min(...times) === 1000;
}

/** An ExternalName Service can store an internalTrafficPolicy that no read returns, so the engine never receives it. */
export function dependsOnHiddenState({ fixture: { live }, mismatch }) {
  if (live?.kind !== "Service" || live.spec.type !== "ExternalName") return false;
  return mismatch.detail.includes("internalTrafficPolicy") || /^(entries|changed|matches)/.test(mismatch.signature);
}

function classifyResponse({ code, message, object }) {
  if (object) return "accepted";
  if (code === undefined) return "unanswered";
  return message.startsWith("Apply failed with") ? "conflicting" : "refused";
}

/**
 * Classifies a write as accepted, conflicting, refused or unanswered (no status code), and finds any mismatch.
 * The engine is given each second in which the server may have written.
 */
export function compareWrite(engine, kind, { fixture: recorded, seconds }) {
  const verdict = classifyResponse(recorded.expect);
  const ignore = findAllocatedPointers(kind, recorded);
  const candidates = seconds.map((now) => {
    const fixture = { ...recorded, now, ...(ignore.length && { ignore }) };
    try {
      return {
        verdict,
        fixture,
        mismatch: verdict === "unanswered" ? undefined : findWriteMismatch(engine, fixture, kind.schemas),
      };
    } catch (error) {
      return { verdict, fixture, mismatch: { signature: `threw ${error.message.slice(0, 60)}`, detail: error.stack } };
    }
  });
  const isTimestampMismatch = ({ mismatch }) => mismatch.signature.startsWith("entries");
  return (
    candidates.find(({ mismatch }) => !mismatch) ??
    candidates.find((candidate) => !isTimestampMismatch(candidate)) ??
    candidates.at(-1)
  );
}
