// Benchmark inputs: a live object with a history of several managers, and the next manifest of the manager `deployer`.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { apply, patch } from "fieldlens";
import {
  createContainer,
  createCrd,
  createDeployment,
  createObject,
  createRandom,
  createVolumes,
  generateArray,
} from "./objects.mjs";

export const MANAGER = "deployer";
const now = "2027-01-01T00:00:00Z";

export function unwrapObject(outcome) {
  if (!outcome.ok) throw new Error(outcome.message);
  return outcome.object;
}

/** Applies `initialManifest`, then each `[manager, strategic patch, subresource]`. `edit` makes the next manifest. */
export function createWorkload(initialManifest, patches, edit) {
  let live = unwrapObject(apply(null, initialManifest, { manager: MANAGER, now }));
  Object.assign(live.metadata, { uid: "00000000-0000-4000-8000-000000000001", resourceVersion: "1" });
  for (const [manager, body, subresource] of patches) {
    live = unwrapObject(patch(live, body, { type: "strategic", manager, subresource, now }));
  }
  const desired = structuredClone(initialManifest);
  edit(desired);
  // A server writes a struct's fields in declaration order, so a parser cannot assume sorted keys.
  const reverseKeys = (key, value) =>
    value?.constructor === Object && !/^(f:|k:|data$|labels$|properties$|fieldsV1$)/.test(key)
      ? Object.fromEntries(Object.entries(value).reverse())
      : value;
  return { live: JSON.stringify(live, reverseKeys), desired: JSON.stringify(desired) };
}

const createConditions = (...types) =>
  types.map((type) => ({ type, status: "True", reason: type, lastTransitionTime: now }));
const createTemplatePatch = (containers) => ({ spec: { template: { spec: { containers } } } });

/** `size` keys; a translator has changed one in fifty, and the manifest changes, adds and drops some. */
export function createConfigMapWorkload(random, size, conflictCount = Math.ceil(size / 50)) {
  const keys = generateArray(size, (index) => `${random.nextWord()}.${index}.text`);
  const data = Object.fromEntries(keys.toSorted().map((key) => [key, random.nextSentence(3)]));
  const conflictingValues = Object.fromEntries(keys.slice(0, conflictCount).map((key) => [key, "edited"]));
  return createWorkload(
    createObject("v1", "ConfigMap", "texts", { data }),
    [["translator", { data: conflictingValues }]],
    ({ data }) => {
      for (let index = 0; index < size / 100; index++) {
        data[keys.at(-1 - index * 2)] = "changed";
        delete data[keys.at(-2 - index * 2)];
        data[`added.${index}`] = "new";
      }
    },
  );
}

export function createDeploymentWorkload(random, name = "shop") {
  const mounts = createVolumes(random, 2);
  const containers = [createContainer(random, "app", 16, mounts), createContainer(random, "proxy", 4, mounts.slice(1))];
  const status = {
    replicas: 4,
    readyReplicas: 4,
    observedGeneration: 2,
    conditions: createConditions("Available", "Progressing"),
  };
  const patches = [
    ["autoscaler", { spec: { replicas: 4 } }, "scale"],
    ["kube-controller-manager", { status }, "status"],
    ["kubectl-set", createTemplatePatch([{ name: "app", image: "registry.example.com/store/app:hotfix" }])],
  ];
  return createWorkload(createDeployment(name, { containers, volumes: mounts }), patches, ({ metadata, spec }) => {
    spec.template.spec.containers[0].image = "registry.example.com/store/app:2.5.0";
    spec.template.spec.containers[0].env.push({ name: "FEATURE", value: "on" });
    delete metadata.labels.tier;
  });
}

function createLargePodWorkload(random) {
  const mounts = createVolumes(random, 30);
  const containers = generateArray(12, (index) =>
    createContainer(random, `stage-${index}`, 16, mounts.slice(index * 2, index * 2 + 6)),
  );
  const containerStatuses = containers.map(({ name, image }) => ({
    name,
    image,
    imageID: image,
    ready: true,
    restartCount: 0,
  }));
  const patches = [
    ["network-agent", { metadata: { annotations: { "net.example.com/address": "assigned" } } }],
    [
      "kubectl-set",
      { spec: { containers: [{ name: "stage-3", image: "registry.example.com/store/stage-3:hotfix" }] } },
    ],
    [
      "kubelet",
      { status: { phase: "Running", conditions: createConditions("Ready", "Initialized"), containerStatuses } },
      "status",
    ],
  ];
  return createWorkload(
    createObject("v1", "Pod", "pipeline", { spec: { containers, volumes: mounts } }),
    patches,
    ({ metadata, spec }) => {
      for (const index of [3, 7]) spec.containers[index].image += "-next";
      metadata.labels.track = "canary";
      delete metadata.labels.tier;
    },
  );
}

/** `size` environment variables, in no order. */
export function createLongListWorkload(random, size) {
  const env = random.shuffle(
    generateArray(size, (index) => ({ name: `ROUTE_${index}`, value: `${random.nextWord()}-${index}:8080` })),
  );
  const conflictingValues = env.slice(0, size / 50).map(({ name }) => ({ name, value: "edited" }));
  const initialManifest = createDeployment("router", { containers: [{ name: "router", image: "router:1", env }] });
  return createWorkload(
    initialManifest,
    [["kubectl-set", createTemplatePatch([{ name: "router", env: conflictingValues }])]],
    ({ spec }) => {
      const { env } = spec.template.spec.containers[0];
      for (let index = 0; index < size / 100; index++) {
        env[random.nextInt(size)].value = "changed";
        env.splice(random.nextInt(size), 1);
        env.splice(random.nextInt(size), 0, { name: `ADDED_${index}`, value: "new" });
      }
    },
  );
}

function createLargeCrdWorkload(random) {
  const patches = [["kubectl-annotate", { metadata: { annotations: { team: "platform" } } }]];
  return createWorkload(createCrd(random, 12), patches, ({ metadata, spec }) => {
    spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.section7.properties.added = { type: "string" };
    metadata.labels.tier = "platform";
  });
}

export function generateWorkloads(seed) {
  const random = createRandom(seed);
  return {
    "small-configmap": createConfigMapWorkload(random, 5),
    deployment: createDeploymentWorkload(random),
    "pod-heavy": createLargePodWorkload(random),
    "configmap-5k-keys": createConfigMapWorkload(random, 5000),
    "env-2k-items": createLongListWorkload(random, 2000),
    "large-crd": createLargeCrdWorkload(random),
  };
}

/** Each subdirectory has live.json, desired.json and optionally the server's response, expected.json. */
export function readWorkloads(directory) {
  const readJsonText = (name, file) => {
    const path = join(directory, name, `${file}.json`);
    return existsSync(path) ? readFileSync(path, "utf8") : undefined;
  };
  const workloads = readdirSync(directory).map((name) => [
    name,
    {
      live: readJsonText(name, "live"),
      desired: readJsonText(name, "desired"),
      expected: readJsonText(name, "expected"),
    },
  ]);
  return Object.fromEntries(
    workloads.filter(([, { live }]) => live).sort((a, b) => a[1].live.length - b[1].live.length),
  );
}
