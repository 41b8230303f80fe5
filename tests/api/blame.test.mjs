import assert from "node:assert/strict";
import { test } from "node:test";
import { blame, hideSecrets, listObjects, loadSchemas, matches, split, toYaml } from "fieldlens";
import {
  applyAs,
  createAs,
  createConfigMap,
  createDeployment,
  createScaledDeployment,
  createSecret,
  createWidget,
  createWidgetCrd,
  formatList,
  formatListItem,
} from "../support/objects.mjs";

/** The owner labels of the first line that contains `needle`, or its state if it has no owner. */
function getLineOwners(text, needle, options) {
  const [{ lines, managers }] = blame(text, options).objects;
  const lineNumber = text.split("\n").findIndex((line) => line.includes(needle) && !/^\s+(- )?[fkv]:/.test(line)) + 1;
  const line = lines.find((candidate) => candidate.line <= lineNumber && lineNumber <= candidate.lastLine);
  return line.owners.length > 0 ? line.owners.map((index) => managers[index].owner.label) : line.state;
}

test("every co-owner shows, and one name under two operations is two managers", () => {
  const live = applyAs(
    applyAs(createAs("helm", createConfigMap({ a: "1" })), "helm", createConfigMap({ a: "1" })),
    "ci",
    createConfigMap({ a: "1" }),
  );
  assert.deepEqual(getLineOwners(live, 'a: "1"').sort(), ["ci", "helm", "helm (update)"]);
  assert.deepEqual(getLineOwners(createScaledDeployment(), "replicas: 5"), ["kubectl (update, scale)"]);
});

test("a default has no owner, even inside an owned item or struct", () => {
  const body = createDeployment({ container: { ports: [{ containerPort: 80 }] } });
  const live = applyAs(null, "ci", { ...body, spec: { ...body.spec, strategy: {} } });
  for (const line of ["imagePullPolicy", "protocol: TCP", "type: RollingUpdate"])
    assert.equal(getLineOwners(live, line), "unowned");
  assert.deepEqual(getLineOwners(live, "strategy:"), ["ci"]);
  assert.equal(getLineOwners(live, "kind: Deployment"), "untracked");
  assert.equal(getLineOwners(live, "template:"), "container");
});

test("integer members of a set have their own owners, with or without the CRD", () => {
  const schemas = loadSchemas(createWidgetCrd());
  const live = applyAs(
    applyAs(null, "a", createWidget({ ports: [80] }), { schemas }),
    "b",
    createWidget({ ports: [443] }),
    {
      schemas,
    },
  );
  for (const options of [{ schemas }, {}]) {
    assert.deepEqual([getLineOwners(live, "- 80", options), getLineOwners(live, "- 443", options)], [["a"], ["b"]]);
  }
  assert.deepEqual(blame(`${toYaml(createWidgetCrd())}---\n${live}`).objects[1].caveats, []);
});

test("the children of an atomic value, and the lines of a block scalar, have the owner of the value", () => {
  const live = applyAs(null, "ci", createDeployment({ container: { args: ["one", "two\n\n  three: x\n"] } }));
  for (const line of ["matchLabels", "- one", "three: x"]) assert.deepEqual(getLineOwners(live, line), ["ci"]);
});

test("a line with differently owned values names them all", () => {
  const live = applyAs(applyAs(null, "a", createConfigMap({ x: "1" })), "b", createConfigMap({ y: "2" }), {
    output: "json",
  });
  const [line] = blame(live).objects[0].lines;
  assert.deepEqual([line.owners, line.mixed], [[0, 1], true]);
});

test("blame reports field counts, parts, and owned but absent fields", () => {
  const live = applyAs(createScaledDeployment({ pod: { hostNetwork: false } }), "hpa", {
    ...createDeployment(),
    spec: { replicas: 5 },
  });
  const [{ managers, parts, absent, managedFields }] = blame(live).objects;
  assert.deepEqual(
    managers.map(({ owner, fields, shared }) => [owner.label, fields, shared]),
    [
      ["hpa", 2, 2],
      ["helm", 5, 1],
      ["kubectl (update, scale)", 1, 1],
    ],
  );
  assert.deepEqual(parts.find((part) => part.path === ".spec.replicas").holdings, [{ owners: [0, 2], fields: 1 }]);
  assert.deepEqual(absent, [{ path: ".spec.template.spec.hostNetwork", owners: [1] }]);
  assert.equal(live.split("\n")[managedFields.start.line - 1], "  managedFields:");
});

test("one invalid object does not stop a List", () => {
  const validObject = applyAs(null, "ci", createConfigMap({ a: "1" }));
  const { objects, errors } = blame(
    formatList(validObject.replace("operation: Apply", "operation: Nope"), validObject),
  );
  assert.equal(objects.length, 1);
  assert.match(errors[0].message, /^ConfigMap shop\/settings: managedFields cannot be decoded/);
});

test("Secret values are found however they are written", () => {
  const head = "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\n";
  for (const text of [
    `${head}stringData:\n  a: |\n    hunter2\n    hunter2\n  b: 'hunter2'\n`,
    `${head}stringData:\n  a: hunter2\n  a: other # was hunter2\n  # old: hunter2\n`,
    `stringData: {a: hunter2}\n${head}stringData: {b: x}\n`,
    `${head}stringdata: {a: hunter2}\n`,
    `...\n${head}data: {a: hunter2}\n`,
    `${head}...\ndata: {a: hunter2\n`,
    `kind: Secret\nmetadata:\n  anotations: {copy: '{"data":{"a":"hunter2"}}'}\n`,
    `stringData: {a: hunter2}\n`,
    `kind: ConfigMap\napiVersion: v1\n...\n${head}data: {a: hunter2}\n`,
    "kind: List\nitems:\n- {kind: ConfigMap, data: {a: &p hunter2}}\n- {kind: Secret, stringData: {a: *p}}\n",
    '{"kind":"SecretList","apiVersion":"v1","items":[{"data":{"a":"hunter2","a":"x"}}]}',
    toYaml(
      createSecret({
        metadata: { annotations: { "kubectl.kubernetes.io/last-applied-configuration": '{"x":"hunter2"}\n' } },
      }),
    ),
  ]) {
    const [hidden] = hideSecrets([text]).texts;
    assert.doesNotMatch(hidden, /hunter2/, text);
    assert.equal(listObjects(hidden).length, listObjects(text).length);
  }
  const steps = '[{"op": "add", "path": "/data/a", "value": "hunter2"}]';
  assert.equal(hideSecrets([head, steps]).texts[1], steps.replace("hunter2", "hidden01"));
  assert.throws(() => hideSecrets([`${head}data: {a: hunter2`]), { code: "syntax" });
});

test("hiding keeps the layout, other objects, and which values are equal", () => {
  const other = "# mine\nkind: ConfigMap\ndata:   {a: b}\n";
  assert.deepEqual(hideSecrets([other]), { texts: [other], hidden: 0 });
  const live = applyAs(null, "ci", createSecret({ data: { a: "YQ==", b: "Yg==" } }));
  const matchesLive = (b) =>
    matches(...hideSecrets([live, toYaml(createSecret({ data: { a: "YQ==", b } }))]).texts, { manager: "ci" }).matches;
  assert.deepEqual([matchesLive("Yg=="), matchesLive("Yw==")], [true, false]);
});

test("listObjects returns each object as a standalone document", () => {
  const object = applyAs(null, "ci", createConfigMap({ a: "x\n\n y\n" }));
  assert.deepEqual(
    listObjects(formatList(object, object)).map((listed) => listed.text),
    [object, object],
  );
  assert.equal(listObjects(`\ufeff${object}`)[0].text, object);
  const [typed] = listObjects('{"apiVersion":"v1","kind":"ConfigMapList","items":[{"metadata":{"name":"a"}}]}');
  assert.equal(typed.text, '{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"a"}}\n');
  const [typedYaml] = listObjects("apiVersion: v1\nkind: ConfigMapList\nitems:\n- metadata: {name: a}\n");
  assert.equal(typedYaml.text, "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n");
  assert.equal(listObjects("- {kind: A, x: &v 1}\n- {kind: B, x: *v}")[1].text, "kind: B\nx: 1\n");
});

test("split yields pieces that concatenate to the dump, and contain each object once", async () => {
  const item = applyAs(null, "ci", createConfigMap({ a: "é".repeat(50_000) }));
  const asJson = applyAs(item, "ci", createConfigMap({ a: "é".repeat(50_000) }), { output: "json" });
  for (const dump of [`items:\n${formatListItem(item).repeat(70)}kind: List\n`, `[${Array(70).fill(asJson)}]`]) {
    const pieces = [];
    for await (const piece of split(dump)) pieces.push(piece);
    assert.ok(pieces.length > 2);
    assert.ok(pieces.map((piece) => piece.text).join("") === dump);
    assert.equal(pieces.at(-1).bytesRead, Buffer.byteLength(dump));
    assert.equal(pieces.flatMap((piece) => blame(piece, { brief: true }).objects).length, 70);
    const listStarts = (listed) => listed.map(({ range }) => range.start);
    assert.deepEqual(listStarts(pieces.flatMap((piece) => listObjects(piece))), listStarts(listObjects(dump)));
  }
});
