// A fix edits the manifest's text, and preserves the rest byte for byte.
import assert from "node:assert/strict";
import { test } from "node:test";
import { applyEdits, diff } from "fieldlens";
import {
  createApplyStep,
  createConfigMap,
  createQueue,
  createQueueCrd,
  createSecret,
  createWorkload,
  replayHistory,
} from "./objects.mjs";

const HEAD = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: limits}\n";
const { live: limits } = replayHistory([
  createApplyStep("other", createConfigMap({ a: "live", b: "on", c: "one\ntwo\n" })),
]);

function applyFix(kind, text, live = limits, options = {}) {
  const fixes = diff(live, text, { manager: "me", ...options }).objects.flatMap((object) => object.fixes);
  const fix = fixes.find((fix) => fix.kind === kind);
  return fix && applyEdits(text, fix.edits);
}

// Each row: the manifest's data, the result of the `drop` fix, and the result of the `send-stored` fix.
const LAYOUTS = {
  "comments around a line": [
    "data:\n  # why\n  a: mine # note\n\n  z: x # kept\n",
    "data:\n  # why\n\n  z: x # kept\n",
    "data:\n  # why\n  a: live # note\n\n  z: x # kept\n",
  ],
  "the only key, with no final line break": ["data:\n    a: mine", "", "data:\n    a: live"],
  quotes: [
    "data:\n  a: 'mine'\n  b: off-ish\n  z: x\n",
    "data:\n  z: x\n",
    "data:\n  a: 'live'\n  b: \"on\"\n  z: x\n",
  ],
  "block scalars": [
    "data:\n  a: |\n    mine\n  c: short\n  z: |\n    last\n",
    "data:\n  z: |\n    last\n",
    "data:\n  a: live\n  c: |\n    one\n    two\n  z: |\n    last\n",
  ],
  "lines after a comment": [
    "data:\n  c: short # why\n  z: x\n",
    "data:\n  z: x\n",
    'data:\n  c: "one\\ntwo\\n" # why\n  z: x\n',
  ],
  "flow, first": ["data: {a: mine, z: x} # note\n", "data: {z: x} # note\n", "data: {a: live, z: x} # note\n"],
  "flow, last": ["data: { z: x, a: mine, b: mine }\n", "data: { z: x }\n", 'data: { z: x, a: live, b: "on" }\n'],
  "flow with comments": [
    "data: {\n  z: x, # kept\n  a: mine\n}\n",
    "data: {\n  z: x, # kept\n  \n}\n",
    "data: {\n  z: x, # kept\n  a: live\n}\n",
  ],
  "text that is not ASCII": ["data: {z: 😀é, a: 😀}\n", "data: {z: 😀é}\n", "data: {z: 😀é, a: live}\n"],
};

for (const [name, [data, dropped, stored]] of Object.entries(LAYOUTS)) {
  test(name, () => {
    for (const encodeText of [
      (text) => text,
      ...["\r\n", "\r"].map((end) => (text) => text.replaceAll("\n", end)),
      (text) => `\ufeff${text}`,
    ]) {
      assert.equal(applyFix("drop", encodeText(HEAD + data)), encodeText(HEAD + dropped));
      assert.equal(applyFix("send-stored", encodeText(HEAD + data)), encodeText(HEAD + stored));
    }
  });
}

test("JSON stays JSON, in its own layout", () => {
  for (const indent of [0, 2, "\t"]) {
    const formatJson = (data) => JSON.stringify(createConfigMap(data), null, indent);
    assert.equal(applyFix("drop", formatJson({ a: "mine", z: "x", b: "mine" })), formatJson({ z: "x" }));
    assert.equal(applyFix("drop", formatJson({ a: "mine" })), formatJson(undefined));
    assert.equal(
      applyFix("send-stored", formatJson({ a: "mine", c: "x" })),
      formatJson({ a: "live", c: "one\ntwo\n" }),
    );
  }
});

test("only the right document or item is edited", () => {
  const other = HEAD.replace("limits", "other");
  assert.equal(
    applyFix("drop", `${other}data: {a: mine}\n---\n${HEAD}data:\n  a: mine\n---\n${other}`),
    `${other}data: {a: mine}\n---\n${HEAD}---\n${other}`,
  );
  const formatList = (item) => `apiVersion: v1\nkind: ConfigMapList\nitems:\n${item}- metadata: {name: other}\n`;
  assert.equal(
    applyFix("drop", formatList("- data: {a: mine}\n  metadata: {name: limits}\n")),
    formatList("- metadata: {name: limits}\n"),
  );
});

test("a value that an alias repeats is not edited", () => {
  const text = `${HEAD}data:\n  a: &shared mine\n  z: *shared\n`;
  assert.deepEqual([applyFix("drop", text), applyFix("send-stored", text)], [undefined, undefined]);
  assert.equal(applyFix("force", text), text);
});

const formatDeployment = (containers) => `apiVersion: apps/v1
kind: Deployment
metadata:
  name: billing
spec:
  selector: {matchLabels: {run: billing}}
  template:
    metadata: {labels: {run: billing}}
    spec:
${containers.replace(/^(?=.)/gm, "      ")}`;
const { live: billing } = replayHistory([
  createApplyStep("other", createWorkload({ container: { args: ["-a", "-b", "-c"] } })),
]);

test("removing a list item's first key keeps the dash", () => {
  const text = formatDeployment("containers:\n- args: [-x]\n  name: api\n  image: billing:4\n");
  assert.equal(applyFix("drop", text, billing), formatDeployment("containers:\n- name: api\n  image: billing:4\n"));
});

test("an edit of an atomic list keeps the text of equal items", () => {
  const formatWithArgs = (items) => formatDeployment(`containers:\n- name: api\n  args:${items}\n`);
  const fixArgs = (items) => applyFix("send-stored", formatWithArgs(items), billing);
  assert.equal(fixArgs("\n    - -a # first\n    - -x"), formatWithArgs("\n    - -a # first\n    - -b\n    - -c"));
  assert.equal(
    fixArgs("\n  - -a\n  - -x # goes\n  - -b # stays\n  - -c"),
    formatWithArgs("\n  - -a\n  - -b # stays\n  - -c"),
  );
  assert.equal(fixArgs(' ["-a"]'), formatWithArgs(' ["-a", "-b", "-c"]'));
});

test("a move includes the comments, and a rename changes only the key", () => {
  const probe = "livenessProbe: # cheap\n  # the admin port\n  grpc: {port: 9000}\n";
  const start = "containers:\n- name: api\n  image: billing:4\n";
  assert.equal(
    applyFix("move", formatDeployment(probe + start), billing),
    formatDeployment(start + probe.replace(/^(?=.)/gm, "  ")),
  );
  assert.equal(
    applyFix("move", formatDeployment(`${start}hostnme: a # b\n`), billing),
    formatDeployment(`${start}hostname: a # b\n`),
  );
});

test("a value that would be reset is written back", () => {
  const { live } = replayHistory([createApplyStep("me", createWorkload({ pod: { dnsPolicy: "Default" } }))]);
  const start = "containers:\n- name: api\n  image: billing:4";
  assert.equal(
    applyFix("send-stored", formatDeployment(`${start}\n`), live),
    formatDeployment(`${start}\ndnsPolicy: Default\n`),
  );
  assert.equal(
    applyFix("send-stored", formatDeployment(start), live),
    formatDeployment(`${start}\ndnsPolicy: Default`),
  );
});

test("a Secret's live value is offered only when asked for", () => {
  const { live } = replayHistory([createApplyStep("other", createSecret({ data: { key: "bGl2ZQ==" } }))]);
  const text = "apiVersion: v1\nkind: Secret\nmetadata: {name: mailer}\ndata:\n  key: bWluZQ==\n";
  assert.doesNotMatch(JSON.stringify(diff(live, text, { manager: "me", preview: true })), /bGl2ZQ|bWluZQ/);
  assert.match(diff(live, text, { manager: "me", preview: true }).objects[0].preview.after, /key: \(hidden, changed\)/);
  assert.equal(applyFix("send-stored", text, live, { showSecrets: true }), text.replace("bWluZQ", "bGl2ZQ"));
});

test("a fix for a manifest that is an object returns the edited manifest instead of edits", () => {
  const { live, schemas } = replayHistory([
    { crd: createQueueCrd("v1") },
    createApplyStep("other", createQueue({ spec: { depth: 1 } })),
  ]);
  const [{ findings, fixes }] = diff(live, createQueue({ spec: { depth: 2 } }), { manager: "me", schemas }).objects;
  assert.deepEqual([findings[0].liveRange, findings[0].desiredRange, fixes[0].edits], [undefined, undefined, []]);
  assert.deepEqual(JSON.parse(fixes[1].manifest).spec, { depth: 1 });
});

test("a thousand conflicts have one fix of each kind", () => {
  const createData = (value) => Object.fromEntries(Array.from({ length: 1000 }, (_, index) => [`key${index}`, value]));
  const { live } = replayHistory([createApplyStep("other", createConfigMap(createData("live")))]);
  const text = JSON.stringify(createConfigMap(createData("mine")), null, 1);
  const [{ findings, fixes }] = diff(live, text, { manager: "me" }).objects;
  assert.deepEqual([findings.length, ...fixes.map((fix) => fix.findings.length)], [1000, 1000, 1000, 1000]);
  assert.equal(applyEdits(text, fixes[1].edits), text.replaceAll("mine", "live"));
});
