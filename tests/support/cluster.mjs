// A real kube-apiserver and etcd on loopback. No controller and no mutating admission runs,
// so an object changes only through the request that a test sends.
import { spawn, spawnSync } from "node:child_process";
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { Agent, request as httpsRequest } from "node:https";
import { tmpdir } from "node:os";
import { basename, delimiter, join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { DEFAULT_KUBERNETES_VERSION, installApiServer } from "./kubernetes.mjs";
import { findFreePorts } from "./ports.mjs";

const START_TIMEOUT_MS = 180_000;
const DISABLED_ADMISSION_PLUGINS = [
  "DefaultIngressClass",
  "DefaultStorageClass",
  "DefaultTolerationSeconds",
  "LimitRanger",
  "MutatingAdmissionWebhook",
  "NamespaceLifecycle",
  "PersistentVolumeClaimResize",
  "PodSecurity",
  "Priority",
  "ResourceQuota",
  "RuntimeClass",
  "ServiceAccount",
  "StorageObjectInUseProtection",
  "TaintNodesByCondition",
  "ValidatingAdmissionPolicy",
  "ValidatingAdmissionWebhook",
];
const DEFAULT_NAMESPACE = JSON.stringify({ apiVersion: "v1", kind: "Namespace", metadata: { name: "default" } });
/** Logs each request of the test user on arrival, so the log is complete once a client has exited. */
const AUDIT_POLICY = {
  apiVersion: "audit.k8s.io/v1",
  kind: "Policy",
  rules: [{ level: "Metadata", users: ["admin"], omitStages: ["ResponseStarted", "ResponseComplete"] }],
};

/** Starts both programs with their state in `directory`, where it also writes a kubeconfig. */
async function startProcesses({ bin, serverPath, serverFlags }, directory, { audit, defaultAdmission, featureGates }) {
  const [port, clientPort, peerPort] = await findFreePorts(3);
  const [client, peer] = [clientPort, peerPort].map((port) => `http://127.0.0.1:${port}`);
  const token = randomUUID();
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const writeStateFile = (name, content) => writeFileSync(join(directory, name), content, { mode: 0o600 });
  writeStateFile("signing.key", privateKey.export({ type: "pkcs1", format: "pem" }));
  writeStateFile("tokens.csv", `${token},admin,1,system:masters\n`);
  writeStateFile("audit-policy.json", JSON.stringify(AUDIT_POLICY));
  const cluster = { server: `https://127.0.0.1:${port}`, "certificate-authority": getCertificatePath(directory) };
  writeStateFile(
    "kubeconfig",
    JSON.stringify({
      apiVersion: "v1",
      kind: "Config",
      clusters: [{ name: "local", cluster }],
      users: [{ name: "admin", user: { token } }],
      contexts: [{ name: "local", context: { cluster: "local", user: "admin" } }],
      "current-context": "local",
    }),
  );

  const startProcess = (path, flags) => {
    const log = openSync(join(directory, `${basename(path)}.log`), "w");
    const args = Object.entries(flags).map(([name, value]) => `--${name}=${value}`);
    return spawn(path, args, { cwd: directory, stdio: ["ignore", log, log] });
  };
  return [
    startProcess(join(bin, "etcd"), {
      "data-dir": "etcd",
      "unsafe-no-fsync": true,
      "listen-client-urls": client,
      "advertise-client-urls": client,
      "listen-peer-urls": peer,
      "initial-advertise-peer-urls": peer,
      "initial-cluster": `default=${peer}`,
    }),
    startProcess(serverPath, {
      ...serverFlags,
      ...(featureGates && { "feature-gates": Object.entries(featureGates).map((gate) => gate.join("=")) }),
      "etcd-servers": client,
      "bind-address": "127.0.0.1",
      "advertise-address": "127.0.0.1",
      "secure-port": port,
      "cert-dir": "certs",
      "endpoint-reconciler-type": "none",
      "token-auth-file": "tokens.csv",
      "authorization-mode": "AlwaysAllow",
      "allow-privileged": true,
      "service-account-issuer": "https://localhost",
      "service-account-key-file": "signing.key",
      "service-account-signing-key-file": "signing.key",
      "service-cluster-ip-range": "10.96.0.0/16",
      ...(!defaultAdmission && { "disable-admission-plugins": DISABLED_ADMISSION_PLUGINS.join() }),
      ...(audit && { "audit-policy-file": "audit-policy.json", "audit-log-path": "audit.log" }),
    }),
  ];
}

const getCertificatePath = (directory) => join(directory, "certs/apiserver.crt");

function createHttpClient(directory, kubectl) {
  const { clusters, users } = JSON.parse(kubectl(["config", "view", "--raw", "-o", "json"]));
  const { server } = clusters[0].cluster;
  if (new URL(server).hostname !== "127.0.0.1") throw new Error(`tests write only to loopback, not to ${server}`);
  const agent = new Agent({ keepAlive: true });

  /** One HTTP request. A body that is not text is sent as JSON; `json` is the parsed response. */
  async function request(method, path, { body, type = "application/json", query = {}, headers } = {}) {
    agent.options.ca ??= readFileSync(getCertificatePath(directory));
    const parameters = Object.entries(query).filter(([, value]) => value !== undefined);
    const outgoing = httpsRequest(`${server}${path}?${new URLSearchParams(parameters)}`, {
      method,
      agent,
      headers: { authorization: `Bearer ${users[0].user.token}`, "content-type": type, ...headers },
    });
    outgoing.end(typeof body === "object" ? JSON.stringify(body) : body);
    const [response] = await once(outgoing, "response");
    const responseText = await text(response);
    return {
      code: response.statusCode,
      text: responseText,
      get json() {
        return JSON.parse(responseText);
      },
    };
  }
  return { request, close: () => agent.destroy() };
}

async function waitUntilReady(request, programs, directory) {
  const deadline = Date.now() + START_TIMEOUT_MS;
  while (Date.now() < deadline && programs.every((program) => program.exitCode === null)) {
    // Until the server is up, its certificate is missing or half written and its port is closed.
    const hasCertificate = existsSync(join(directory, "certs/apiserver.key"));
    const response = hasCertificate && (await request("GET", "/readyz").catch(() => undefined));
    if (response?.code === 200) return;
    await sleep(250);
  }
  const log = readFileSync(join(directory, "kube-apiserver.log"), "utf8");
  throw new Error(`the API server did not become ready:\n${log.slice(-2000)}`);
}

/**
 * Starts a server, which the caller stops. `env` has KUBECONFIG set and kubectl on PATH.
 * With `audit`, `readAuditLog` returns the server's audit events.
 * With `defaultAdmission`, the server runs its default admission plugins.
 * To save the start-up, FIELDLENS_TEST_CLUSTER may name the state directory of one that is running.
 */
export async function startCluster({
  audit = false,
  defaultAdmission = false,
  kubernetesVersion = DEFAULT_KUBERNETES_VERSION,
  featureGates,
} = {}) {
  const installation = await installApiServer(kubernetesVersion);
  const { bin } = installation;
  const reusedDirectory = process.env.FIELDLENS_TEST_CLUSTER;
  const directory = reusedDirectory || mkdtempSync(join(tmpdir(), "fieldlens-cluster-"));
  const programs = reusedDirectory
    ? []
    : await startProcesses(installation, directory, { audit, defaultAdmission, featureGates });
  const kubeconfig = join(directory, "kubeconfig");
  const env = { ...process.env, KUBECONFIG: kubeconfig, PATH: bin + delimiter + process.env.PATH };

  /** kubectl's standard output. On failure it throws an error with `status` and `stderr`. */
  function kubectl(args, options) {
    const { status, stdout, stderr } = spawnSync(join(bin, "kubectl"), args, { env, encoding: "utf8", ...options });
    if (status !== 0) throw Object.assign(new Error(`kubectl ${args.join(" ")}: ${stderr}`), { status, stderr });
    return stdout;
  }

  const cleanUp = () => {
    for (const program of programs) program.kill("SIGKILL");
    if (!reusedDirectory) rmSync(directory, { recursive: true, force: true, maxRetries: 5 });
  };
  process.once("exit", cleanUp);
  const { request, close } = createHttpClient(directory, kubectl);
  const stop = () => {
    close();
    process.off("exit", cleanUp);
    cleanUp();
  };
  await waitUntilReady(request, programs, directory).catch((error) => {
    stop();
    throw error;
  });
  // The server creates this namespace itself, but possibly only a minute after it is ready.
  kubectl(["apply", "--server-side", "--filename=-"], { input: DEFAULT_NAMESPACE });
  const readAuditLog = () => readFileSync(join(directory, "audit.log"), "utf8").trim().split("\n").map(JSON.parse);
  return { kubernetesVersion, featureGates, kubeconfig, bin, env, kubectl, request, readAuditLog, stop };
}
