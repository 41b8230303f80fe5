// Small manifests for the scenarios, and the replay of a history of writes in the engine.
import assert from "node:assert/strict";
import { apply, diff, loadSchemas, patch, toYaml, update } from "fieldlens";

export const now = "2027-03-04T05:06:07Z";
export const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

const createObject = (apiVersion, kind, name, rest) => ({
  apiVersion,
  kind,
  ...rest,
  metadata: { name, ...rest.metadata },
});
export const createConfigMap = (data, metadata) => createObject("v1", "ConfigMap", "limits", { data, metadata });
export const createSecret = (rest) => createObject("v1", "Secret", "mailer", rest);
export const createService = (ports) =>
  createObject("v1", "Service", "billing", { spec: { selector: { run: "billing" }, ports } });
export const createQueue = (rest, version = "v1") =>
  createObject(`scenarios.example.org/${version}`, "Queue", "orders", rest);

export function createWorkload({ kind = "Deployment", spec, pod, container } = {}) {
  const labels = { run: "billing" };
  const containers = [{ name: "api", image: "billing:4", ...container }];
  const template = { metadata: { labels }, spec: { containers, ...pod } };
  return createObject("apps/v1", kind, "billing", { spec: { selector: { matchLabels: labels }, template, ...spec } });
}

export function createQueueCrd(...versions) {
  const createObjectSchema = (properties) => ({ type: "object", properties });
  const [text, number] = [{ type: "string" }, { type: "integer" }];
  const consumers = { type: "array", items: createObjectSchema({ name: text, share: number }) };
  const openAPIV3Schema = createObjectSchema({
    spec: createObjectSchema({ region: text, depth: number, consumers }),
    status: createObjectSchema({ endpoint: text }),
  });
  const createVersion = (name) => ({
    name,
    served: true,
    storage: name === "v1",
    subresources: { status: {} },
    schema: { openAPIV3Schema },
  });
  const names = { kind: "Queue", plural: "queues" };
  const spec = { group: "scenarios.example.org", scope: "Namespaced", names, versions: versions.map(createVersion) };
  return createObject("apiextensions.k8s.io/v1", "CustomResourceDefinition", "queues.scenarios.example.org", { spec });
}

export const createApplyStep = (manager, body, force) => ({ verb: "apply", manager, body, force });
export const createUpdateStep = (manager, body) => ({ verb: "update", manager, body });
export const createPatchStep = (manager, verb, body, subresource) => ({ verb, manager, body, subresource });

/** What `kubectl apply` without `--server-side` creates. */
export function createClientSideStep(body) {
  const annotations = { [LAST_APPLIED]: `${JSON.stringify(body)}\n` };
  return createUpdateStep("kubectl-client-side-apply", { ...body, metadata: { ...body.metadata, annotations } });
}

/** The object and the schemas after `history`. A step is a write, `{ crd }` or `{ edit }`. */
export function replayHistory(history) {
  let [live, schemas] = [null, undefined];
  for (const { crd, edit, verb, body, ...rest } of history) {
    if (crd) schemas = loadSchemas(crd);
    else if (edit) edit(live);
    else {
      const options = { ...rest, schemas, now, namespace: "shop" };
      const outcome = { apply, update }[verb]?.(live, body, options) ?? patch(live, body, { ...options, type: verb });
      assert.ok(outcome.ok, outcome.message);
      live = outcome.object;
    }
  }
  Object.assign(live.metadata, { resourceVersion: "7" });
  return { live, schemas };
}

/** The report on a scenario's manifest, with both sides as YAML text. */
export function predictScenario({ history, manifest, options }, overrides) {
  const { live, schemas } = replayHistory(history);
  const text = toYaml(manifest);
  const [report] = diff(toYaml(live), text, { now, schemas, ...options, ...overrides }).objects;
  return { ...report, text, live, schemas };
}

/** Each finding that is not plain, as `kind path owners`. */
export const listFindings = ({ findings }) =>
  findings
    .filter(({ severity }) => severity !== "plain")
    .map(({ kind, path, owners }) => [kind, path, ...owners.map(({ name }) => name)].join(" "));

/** Each fix as `kind verdict deleted-paths`. */
export const listFixes = ({ fixes }) =>
  fixes.map(({ kind, verdict, deletes }) => [kind, verdict, ...deletes.map(({ path }) => path)].join(" "));

/** The text that a range covers. */
export function sliceRange(text, { start, end }) {
  const lines = text.split("\n").slice(start.line - 1, end.line);
  lines.push(lines.pop().slice(0, end.column - 1));
  return lines.join("\n").slice(start.column - 1);
}
