// A random history of one object: several managers write to it through each of its endpoints.
import { setTimeout as sleep } from "node:timers/promises";
import { editExisting, getIdentity, setField } from "./manifests.mjs";
import { repairManifest } from "./repair.mjs";
import { generateRequest, generateScaleRequest } from "./requests.mjs";
import { createInitialManifest } from "./starts.mjs";

const DEFAULT_PROFILE = {
  steps: 16,
  managers: ["alpha", "beta", "gamma", "kubectl"],
  requestWeights: { apply: 24, update: 5, merge: 3, json: 3, strategic: 5 },
};
const PROFILES = {
  default: DEFAULT_PROFILE,
  // Enough updaters to exceed the server's limit on Update entries.
  manyManagers: {
    steps: 28,
    managers: [..."abcdefghijklmnopqrst"],
    requestWeights: { apply: 2, update: 4, merge: 6, strategic: 2 },
  },
  migration: { ...DEFAULT_PROFILE, steps: 8, requestWeights: { apply: 5, merge: 2, clientSide: 4, kubectl: 3 } },
};
/** The fields that each endpoint writes. */
const ENDPOINT_FIELDS = {
  main: /^(?!status|spec\.ephemeralContainers)/,
  status: /^status/,
  approval: /^status\.conditions/,
  ephemeralcontainers: /^spec\.ephemeralContainers/,
  resize: /^spec\.containers\.[^.]+\.(resources\.(requests|limits)|resizePolicy)/,
};

/** Makes `count` random edits, usually to the fields that `subresource` writes. */
function editManifest(random, manifest, { kind, version, subresource, count }) {
  const fieldPattern = random.chance(0.9) ? ENDPOINT_FIELDS[subresource ?? "main"] : /^(metadata|status)/;
  const fields = version.fields.filter(({ text }) => fieldPattern.test(text) && text !== "metadata");
  const pools = {
    any: fields,
    shallow: fields.filter(({ route }) => route.length <= 2),
    priorityPaths: fields.filter(({ text }) => kind.priorityPaths?.test(text)),
  };
  const copy = structuredClone(manifest);
  for (let editIndex = 0; editIndex < count; editIndex++) {
    const pool = pools[random.weighted({ any: 5, shallow: 2, priorityPaths: 2, existing: count > 3 ? 0 : 8 })];
    if (pool) setField(random, copy, version.shape, random.pick(pool.length ? pool : fields).route);
    else editExisting(random, copy, version.shape, (text) => fieldPattern.test(text));
  }
  return copy;
}

function chooseRequestType(random, profile, { kind, live, subresource }) {
  const weights = { ...profile.requestWeights };
  if (!live) Object.assign(weights, { merge: 0, json: 0, strategic: 0, update: 10 });
  if (kind.crd) weights.strategic = 0;
  if (subresource || kind.createOnly) Object.assign(weights, { clientSide: 0, kubectl: 0 });
  return random.weighted(weights);
}

/** Runs a history against the server, and yields each step with its fixture. */
export async function* runHistory(random, subject) {
  const { kind } = subject;
  const profile = PROFILES[random.weighted({ default: 17, manyManagers: 1, migration: 2 })];
  const manifests = new Map();
  const lastApplied = new Map();

  /** The endpoint's manifest before and after an edit. Most edits are repaired until they are valid. */
  async function mutateManifest(version, subresource, count) {
    const key = `${version.apiVersion}/${subresource}`;
    const main = manifests.get(`${version.apiVersion}/undefined`);
    const valid = manifests.get(key) ?? (subresource && subresource !== "resize" ? getIdentity(main) : main);
    const manifest = editManifest(random, valid, { kind, version, subresource, count });
    if (count === 0 || (count <= 3 && random.chance(0.06))) return { before: valid, after: manifest };
    const sendDryRun = (candidate) => subject.sendDryRun(version.apiVersion, subresource, candidate);
    manifests.set(key, await repairManifest(random, { manifest, valid, root: version.shape }, sendDryRun));
    return { before: valid, after: manifests.get(key) };
  }

  for (const version of kind.versions) {
    const initialManifest = createInitialManifest(random, version.minimalManifest);
    const { code } = await subject.sendDryRun(version.apiVersion, undefined, initialManifest);
    if (code >= 300) throw new Error(`the server refused an initial manifest: ${JSON.stringify(initialManifest)}`);
    manifests.set(`${version.apiVersion}/undefined`, initialManifest);
    for (let batch = random.between(1, 3); batch > 0; batch--) await mutateManifest(version, undefined, 5);
  }
  for (let count = kind.createOnly ? 6 : profile.steps; count > 0; count--) {
    const version = random.pick(kind.versions);
    const { apiVersion, shape } = version;
    const live = await subject.read(apiVersion);
    const subresource = live && random.chance(0.3) ? random.pick(version.subresources) : undefined;
    const requestType = chooseRequestType(random, profile, { kind, live, subresource });
    const manager = random.pick(profile.managers);
    const applierKey = `${manager}/${apiVersion}/${subresource}`;

    const step = { apiVersion, subresource, manager, pause: random.chance(0.5) };
    if (subresource === "scale") Object.assign(step, generateScaleRequest(random, requestType, "ID"));
    else {
      const change = await mutateManifest(version, subresource, random.between(0, 3));
      const context = {
        ...change,
        shape,
        live: subject.replaceIdWithPlaceholder(live),
        lastApplied: lastApplied.get(applierKey),
      };
      Object.assign(step, generateRequest(random, requestType, context));
    }
    if (step.verb === "apply") lastApplied.set(applierKey, step.body);
    else if (step.verb !== "kubectl-apply" && random.chance(0.05)) {
      Object.assign(step, { manager: undefined, userAgent: `${step.manager}/v1 (linux)` });
    }
    yield { step, ...(await runStep(subject, step, live)) };
  }
}

/** Entry timestamps have a resolution of one second, so a step with `pause` waits for the next second. */
export async function runStep(subject, step, live, options) {
  if (step.pause) await sleep(1010 - (Date.now() % 1000));
  return subject.write(step, live, options);
}
