// Whole commands against their peers: `lint` against kubeconform, and `diff --cluster` against `kubectl diff`.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { toYaml } from "fieldlens";
import { installGoProgram } from "../scripts/lib/go.mjs";
import { CLI, createTempDirectory } from "../tests/support/cli.mjs";
import { startCluster } from "../tests/support/cluster.mjs";
import { startProxy } from "../tests/support/proxy.mjs";
import { computeMedian, formatNumber, formatRatio, printTable } from "./lib/measure.mjs";
import {
  createContainer,
  createDeployment,
  createObject,
  createRandom,
  createVolumes,
  generateArray,
} from "./lib/objects.mjs";

const KUBECONFORM = "github.com/yannh/kubeconform/cmd/kubeconform@v0.8.0";
const MANAGER = "deployer";
const PROXY_DELAY_MS = 50;

function generateDeployment(random, name) {
  const mounts = createVolumes(random, 1);
  return createDeployment(name, { containers: [createContainer(random, "app", 4, mounts)], volumes: mounts });
}

const createConfigMap = (random, name) =>
  createObject("v1", "ConfigMap", name, { data: { value: random.nextSentence(8) } });
const createService = (_, name) =>
  createObject("v1", "Service", name, { spec: { clusterIP: "None", selector: { app: name }, ports: [{ port: 80 }] } });

/** Returns the seconds that a program takes. Throws unless it exits with `expectedStatus`. */
async function timeProgram([program, ...args], env, expectedStatus) {
  const start = performance.now();
  const [status] = await once(spawn(program, args, { env, stdio: ["ignore", "ignore", "inherit"] }), "close");
  if (status !== expectedStatus) throw new Error(`${[program, ...args].join(" ")} exited with ${status}`);
  return (performance.now() - start) / 1000;
}

/** Runs fieldlens with `args` and the `peer` command alternately, and returns a row with their median times. */
async function compareCommands({ job, target, args, peer, env, expectedStatus, roundCount }) {
  const samples = { fieldlens: [], peer: [] };
  for (let round = 0; round < roundCount; round++) {
    samples.fieldlens.push(await timeProgram([process.execPath, CLI, ...args], env, expectedStatus));
    samples.peer.push(await timeProgram(peer, env, expectedStatus));
  }
  const [fieldlensSeconds, peerSeconds] = [computeMedian(samples.fieldlens), computeMedian(samples.peer)];
  return {
    job,
    "fieldlens, s": formatNumber(fieldlensSeconds),
    "peer, s": formatNumber(peerSeconds),
    faster: formatRatio(peerSeconds / fieldlensSeconds),
    target,
  };
}

/** Converts the server's OpenAPI schema of a Deployment to the standalone, strict JSON Schema that kubeconform reads. */
async function createDeploymentSchema(cluster) {
  const { schemas } = (await cluster.request("GET", "/openapi/v3/apis/apps/v1")).json.components;
  const convertSchema = ({ $ref, allOf, type, oneOf, required, properties, items, additionalProperties }) => {
    if ($ref || allOf) return convertSchema(allOf?.[0] ?? schemas[$ref.split("/").at(-1)]);
    const converted = properties && Object.entries(properties).map(([name, schema]) => [name, convertSchema(schema)]);
    return {
      ...{ type, oneOf, required },
      properties: converted && Object.fromEntries(converted),
      items: items && convertSchema(items),
      additionalProperties: additionalProperties ? convertSchema(additionalProperties) : properties && false,
    };
  };
  return convertSchema(schemas["io.k8s.api.apps.v1.Deployment"]);
}

async function compareLint(cluster, random) {
  const files = generateArray(2000, (index) => [
    `app-${index}.yaml`,
    toYaml(generateDeployment(random, `app-${index}`)),
  ]);
  const directory = createTempDirectory(Object.fromEntries(files));
  const schemaDirectory = createTempDirectory({ "deployment.json": await createDeploymentSchema(cluster) });
  const schemaLocation = join(schemaDirectory, "{{.ResourceKind}}.json");
  return compareCommands({
    job: "lint, 2,000 Deployment files, against kubeconform",
    target: "3x",
    args: ["lint", directory],
    peer: [await installGoProgram(KUBECONFORM), "-strict", "-schema-location", schemaLocation, directory],
    expectedStatus: 0,
    roundCount: 7,
  });
}

/** Applies `objects` to `namespace`, and times a diff that changes a label of each. */
async function compareDiff(cluster, { namespace, objects, ...settings }) {
  const formatRelease = (revision) =>
    objects
      .map(({ metadata, ...rest }) =>
        toYaml({ ...rest, metadata: { ...metadata, namespace, labels: { ...metadata.labels, revision } } }),
      )
      .join("---\n");
  const flags = ["--server-side", `--field-manager=${MANAGER}`];
  cluster.kubectl(["create", "namespace", namespace]);
  cluster.kubectl(["apply", ...flags, "--filename=-"], { input: formatRelease("1") });
  const file = join(createTempDirectory({ "release.yaml": formatRelease("2") }), "release.yaml");
  const [args, peer] = [
    ["diff", "--cluster", ...flags, file],
    ["kubectl", "diff", ...flags, "--filename", file],
  ];
  return compareCommands({ ...settings, args, peer, expectedStatus: 1 });
}

export async function benchmarkCommands(seed) {
  const [random, cluster] = [createRandom(seed), await startCluster()];
  const proxy = await startProxy(cluster, { delayMs: PROXY_DELAY_MS });
  const creators = [generateDeployment, createService, createConfigMap];
  try {
    printTable("Commands against their peers", [
      await compareLint(cluster, random),
      await compareDiff(cluster, {
        job: "diff --cluster, 300 Deployments, against kubectl diff --server-side",
        target: "4x",
        namespace: `loopback-${process.pid}`,
        objects: generateArray(300, (index) => generateDeployment(random, `app-${index}`)),
        env: cluster.env,
        roundCount: 3,
      }),
      await compareDiff(cluster, {
        job: `the same, 500 objects of three kinds, with ${PROXY_DELAY_MS} ms added to each request`,
        target: "10x",
        namespace: `delayed-${process.pid}`,
        objects: generateArray(500, (index) => creators[index % creators.length](random, `app-${index}`)),
        env: proxy.env,
        roundCount: 1,
      }),
    ]);
  } finally {
    proxy.stop();
    cluster.stop();
  }
}
