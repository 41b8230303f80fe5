// One object on the server. Steps use the placeholder "ID", so that a history can be replayed under a new name.
import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import pLimit from "p-limit";

const PATCH_TYPES = {
  apply: "application/apply-patch+yaml",
  merge: "application/merge-patch+json",
  json: "application/json-patch+json",
  strategic: "application/strategic-merge-patch+json",
};
// Low concurrency keeps each request short, which narrows the range of possible write timestamps.
const limitConcurrency = pLimit(3);

const listSeconds = (from, to) =>
  Array.from({ length: Math.floor(to / 1000) - Math.floor(from / 1000) + 1 }, (_, index) =>
    new Date(from + index * 1000).toISOString().replace(/\.\d+/, ""),
  );

// A JSON patch's `test` compares encoded strings, and the server escapes these three characters.
const stringifyLikeGo = (body) =>
  JSON.stringify(body).replace(/[<>&]/g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`);

function parseRefusal({ code, json }) {
  // Where a patched object fails to decode, the cause names `patch`, which is not a field of the object.
  const causes = json.details?.causes?.filter(({ field }) => field && field !== "patch");
  return { code, message: json.message, ...(causes?.length && { causes }) };
}

/** Some invalid objects make the server's handler panic, which resets the connection without a response. */
function handleConnectionReset(error) {
  if (error.code !== "ECONNRESET") throw error;
  return { code: undefined, json: { message: error.message } };
}

export class Subject {
  #readCache = new Map();

  constructor(cluster, kind) {
    this.cluster = cluster;
    this.kind = kind;
    this.id = `x${randomBytes(5).toString("hex")}`;
    this.namespace = kind.versions[0].namespaced ? this.id : undefined;
  }

  #replacePlaceholder = (value) => JSON.parse(JSON.stringify(value).replace(/\bID\b/g, this.id));
  #findVersion = (apiVersion) => this.kind.versions.find((version) => version.apiVersion === apiVersion);

  /** Converts `value` to the form that a step holds. */
  replaceIdWithPlaceholder = (value) => JSON.parse(JSON.stringify(value).replaceAll(this.id, "ID"));

  #getCollectionPath(apiVersion) {
    const { prefix, plural } = this.#findVersion(apiVersion);
    return [prefix, this.namespace && `namespaces/${this.namespace}`, plural].filter(Boolean).join("/");
  }

  #getObjectPath(apiVersion, subresource) {
    const name = this.#replacePlaceholder(this.#findVersion(apiVersion).minimalManifest.metadata.name);
    return [this.#getCollectionPath(apiVersion), name, subresource].filter(Boolean).join("/");
  }

  /** The stored object, or null. There is no other writer, so the result is cached until the next write. */
  async read(apiVersion) {
    if (!this.#readCache.has(apiVersion)) {
      const response = await limitConcurrency(() => this.cluster.request("GET", this.#getObjectPath(apiVersion)));
      if (response.code !== 200 && response.code !== 404) throw new Error(`cannot read the object: ${response.text}`);
      this.#readCache.set(apiVersion, response.code === 200 ? response.json : null);
    }
    return this.#readCache.get(apiVersion);
  }

  #send({ apiVersion, verb, patchType, subresource, manager, userAgent, force }, body, { isCreate, dryRun }) {
    const query = { fieldManager: manager, force, dryRun: dryRun ? "All" : undefined };
    const options = { body: stringifyLikeGo(body), query, headers: userAgent && { "user-agent": userAgent } };
    if (verb === "update" && isCreate)
      return this.cluster.request("POST", this.#getCollectionPath(apiVersion), options);
    const url = this.#getObjectPath(apiVersion, subresource);
    if (verb === "update") return this.cluster.request("PUT", url, options);
    return this.cluster.request("PATCH", url, { ...options, type: PATCH_TYPES[patchType ?? verb] });
  }

  #runKubectlApply({ manager, force }, body) {
    const { bin, env, kubeconfig } = this.cluster;
    const flags = [`--field-manager=${manager}`, `--force-conflicts=${force}`, `--namespace=${this.id}`];
    const args = ["apply", "--server-side", "--validate=false", `--cache-dir=${kubeconfig}.cache`, ...flags, "-f", "-"];
    return new Promise((resolve) => {
      execFile(join(bin, "kubectl"), args, { env }, (error, _, stderr) => {
        // kubectl only warns where the apply after its migration is invalid.
        if (!error && !stderr.includes(" is invalid")) return resolve({ code: 200 });
        // kubectl prints no status code, so only a conflict can be identified.
        const message = stderr.match(/(Apply failed with.*?)\nPlease review/s)?.[1];
        resolve({ code: message ? 409 : undefined, json: { message: message ?? stderr } });
      }).stdin.end(JSON.stringify(body));
    });
  }

  /** Sends `manifest` as a forced dry-run apply, and returns the response. */
  sendDryRun(apiVersion, subresource, manifest) {
    const step = { apiVersion, subresource, verb: "apply", manager: "trial", force: true };
    return limitConcurrency(() =>
      this.#send(step, this.#replacePlaceholder(manifest), { dryRun: true }).catch(handleConnectionReset),
    );
  }

  /** Sends a step. Returns it as a fixture, and the seconds in which the server may have handled it. */
  async write(step, live, { dryRun = this.kind.createOnly } = {}) {
    const { apiVersion, pause: _, ...request } = step;
    const body = this.#replacePlaceholder(step.body);
    if (live && body.metadata?.resourceVersion === "LIVE")
      body.metadata.resourceVersion = live.metadata.resourceVersion;
    if (live && body.metadata?.uid === "LIVE") body.metadata.uid = live.metadata.uid;
    const { response, seconds } = await limitConcurrency(async () => {
      const startTime = Date.now();
      const response = await (step.verb === "kubectl-apply"
        ? this.#runKubectlApply(step, body)
        : this.#send(step, body, { isCreate: !live, dryRun }).catch(handleConnectionReset));
      return { response, seconds: listSeconds(startTime, Date.now()) };
    });
    if (!dryRun) this.#readCache.clear();
    const readStoredObject = async () => (dryRun ? response.json : this.read(apiVersion));
    const expect =
      response.code < 300 ? { code: response.code, object: await readStoredObject() } : parseRefusal(response);
    const crd = this.kind.crd && `${this.kind.crd.metadata.name}.json`;
    const { kubernetesVersion, featureGates } = this.cluster;
    return {
      fixture: { kubernetesVersion, featureGates, crd, ...request, namespace: this.namespace, live, body, expect },
      seconds,
    };
  }
}
