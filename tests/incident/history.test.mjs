import assert from "node:assert/strict";
import { test } from "node:test";
import { apply, isWatchStream, patch, startHistory, toYaml } from "fieldlens";

const createDeployment = ({ replicas = 2, image = "web:1", labels } = {}) => ({
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name: "web", namespace: "shop", labels },
  spec: {
    replicas,
    selector: { matchLabels: { app: "web" } },
    template: { metadata: { labels: { app: "web" } }, spec: { containers: [{ name: "app", image }] } },
  },
});

const applyAs = (manager, body) => (live, now) => apply(live, body, { manager, now, force: true });
const patchAs = (manager, body, subresource) => (live, now) =>
  patch(live, body, { manager, now, subresource, type: "merge" });
const scaleTo = (replicas) => patchAs("kube-controller-manager", { spec: { replicas } }, "scale");

/** Returns the revision after each write. The writes are 10 seconds apart. */
function createRevisions(writes) {
  let live = null;
  return writes.map((write, index) => {
    const outcome = write(live, new Date(Date.UTC(2027, 2, 4, 5, 0, index * 10)).toISOString());
    assert.ok(outcome.ok, outcome.message);
    live = outcome.object;
    live.metadata.resourceVersion = String(index + 1);
    return structuredClone(live);
  });
}

function readHistory(chunks, options) {
  const history = startHistory(options);
  const events = [...chunks].flatMap((chunk) => history.add(chunk));
  const end = history.finish();
  return { ...end, events: [...events, ...end.events] };
}

const listChanges = ({ changes }) =>
  changes.map(({ path, before, after, writer, lostBy }) => [path, before, after, writer, lostBy]);

const SCALER = "kube-controller-manager (update, scale)";
const deploy = applyAs("argocd-controller", createDeployment());
const overwrites = createRevisions([deploy, scaleTo(5), deploy, scaleTo(6), deploy]);

test("attributes each change, and names the manager that lost the field", () => {
  const { events } = readHistory(overwrites.slice(0, 3));
  assert.deepEqual(events.map(listChanges), [
    [],
    [[".spec.replicas", "2", "5", SCALER, ["argocd-controller"]]],
    [[".spec.replicas", "5", "2", "argocd-controller", [SCALER]]],
  ]);
  assert.equal(events[2].time, "2027-03-04T05:00:20Z");
});

test("reads every form of stream alike, wherever its chunks end", () => {
  const watchEvents = overwrites.map((object, index) => ({ type: index ? "MODIFIED" : "ADDED", object }));
  const streams = [
    overwrites.map((object) => `${JSON.stringify(object, null, 4)}\n`).join(""),
    watchEvents.map((event) => `${JSON.stringify(event)}\n`).join(""),
    overwrites.map(toYaml).join("---\n"),
    overwrites.map(toYaml).join(""),
    watchEvents.map(toYaml).join("---\n").replaceAll("\n", "\r\n"),
  ];
  const expected = readHistory(overwrites);
  for (const stream of streams) {
    assert.ok(isWatchStream(stream));
    for (const bytes of [Buffer.from(stream), Buffer.from(`\ufeff${stream}`, "utf16le")]) {
      const chunks = Array.from({ length: bytes.length / 97 + 1 }, (_, index) =>
        bytes.subarray(index * 97, (index + 1) * 97),
      );
      assert.deepEqual(readHistory(chunks), expected);
    }
  }
  assert.equal(isWatchStream(toYaml(overwrites[0])), false);
});

test("flush completes a YAML document, but not a partial line", () => {
  const history = startHistory();
  const text = toYaml(overwrites[0]);
  assert.deepEqual([history.add(text.slice(0, -3)), history.flush(), history.add(text.slice(-3))], [[], [], []]);
  assert.equal(history.flush()[0].type, "added");
});

test("reports a contention once, with both managers, their values and the rate", () => {
  const { events, contentions } = readHistory(overwrites);
  assert.deepEqual(
    events.map((event) => event.contentions.length),
    [0, 0, 0, 1, 0],
  );
  const [{ path, managers, values, overwriteCount, overwritesPerMinute, advice }] = contentions;
  assert.deepEqual(
    { path, managers, values, overwriteCount, overwritesPerMinute },
    {
      path: ".spec.replicas",
      managers: ["argocd-controller", SCALER],
      values: ["2", "6"],
      overwriteCount: 4,
      overwritesPerMinute: 6,
    },
  );
  assert.match(advice.join(), /ignoreDifferences/);
});

test("a rollout, a heartbeat and a lease that changes holders are not contentions", () => {
  const repeat = (createWrite) => Array.from({ length: 8 }, (_, index) => createWrite(index));
  const rollouts = repeat((index) => applyAs("ci", createDeployment({ image: `web:${index % 2}` })));
  const heartbeats = repeat((index) => {
    const annotations = { "example.com/seen": `2027-03-04T05:00:0${index}Z` };
    return patchAs(`agent-${index % 2}`, { metadata: { annotations } });
  });
  const leases = repeat((index) => {
    const lease = { apiVersion: "coordination.k8s.io/v1", kind: "Lease", metadata: { name: "leader" } };
    return applyAs(`replica-${index % 2}`, { ...lease, spec: { holderIdentity: `replica-${index % 2}` } });
  });
  for (const writes of [rollouts, [deploy, ...heartbeats], leases]) {
    const { events, contentions } = readHistory(createRevisions(writes));
    assert.ok(events.slice(1).every((event) => event.writers.length === 1));
    assert.deepEqual(contentions, []);
  }
});

test("the writer is unknown unless managedFields shows it", () => {
  const labeled = applyAs("ci", createDeployment({ labels: { a: "1", b: "2", c: "3" } }));
  const revisions = createRevisions([
    labeled,
    patchAs("kubectl-label", { metadata: { labels: { a: null } } }),
    applyAs("ci", createDeployment({ labels: { c: "3" } })),
  ]);
  assert.deepEqual(readHistory(revisions).events.slice(1).map(listChanges), [
    [[".metadata.labels.a", '"1"', undefined, undefined, ["ci"]]],
    [[".metadata.labels.b", '"2"', undefined, "ci", []]],
  ]);
  const stripped = structuredClone(overwrites);
  for (const { metadata } of stripped) delete metadata.managedFields;
  const { events, contentions } = readHistory(stripped);
  assert.match(events[0].summary, /--show-managed-fields/);
  assert.deepEqual([events.flatMap((event) => event.writers), contentions], [[], []]);
});

test("path follows one field", () => {
  const revisions = createRevisions([deploy, scaleTo(5), applyAs("ci", createDeployment({ image: "web:2" }))]);
  const { events } = readHistory(revisions, { path: "spec.template.spec.containers[app].image" });
  assert.deepEqual(
    events.map(({ index, changes }) => [index, changes.map((change) => change.after)]),
    [
      [0, []],
      [2, ['"web:2"']],
    ],
  );
});

test("a deletion, an error and an unreadable document do not end the stream", () => {
  const [object] = overwrites;
  const failure = { type: "ERROR", object: { kind: "Status", code: 410 } };
  const chunks = [object, { type: "DELETED", object }, failure, "a: [\n---\n", object, '{"kind":'];
  assert.deepEqual(
    readHistory(chunks).events.map((event) => event.type),
    ["added", "deleted", "error", "error", "added", "error"],
  );
});

test("hides Secret values, and still detects a contention over one", () => {
  const secret = { apiVersion: "v1", kind: "Secret", metadata: { name: "mailer" } };
  const writes = [0, 1, 0, 1, 0].map((index) =>
    applyAs(`rotator-${index}`, { ...secret, stringData: { password: `canary-${index}` } }),
  );
  const report = readHistory(createRevisions(writes), { revisions: true });
  assert.equal(report.contentions[0].path, ".data.password");
  assert.doesNotMatch(JSON.stringify(report), new RegExp(`canary|${btoa("canary")}`));
});

test("an unknown option is an error that names it", () => {
  assert.throws(() => startHistory({ field: "spec" }), { code: "option", message: /`field`/ });
});
