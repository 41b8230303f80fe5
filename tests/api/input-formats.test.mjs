import assert from "node:assert/strict";
import { test } from "node:test";
import { apply, lint, ownership, patch } from "fieldlens";

const options = { manager: "me", now: "2030-01-01T00:00:00Z" };
const canonicalYaml = `apiVersion: v1
kind: ConfigMap
metadata:
  name: cafe
  labels: {released: "2024-01-02"}
immutable: true
data:
  released: "2024-01-02"
  script: |
    echo café 🚀
`;
const stored = apply(null, canonicalYaml, options).object;
const json = JSON.stringify({ ...stored, metadata: { name: "cafe", labels: stored.metadata.labels } }, null, "\t");
const indentText = (text) => text.replace(/^(?=.)/gm, "  ");
const encodeUtf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");

const FORMS = {
  CRLF: canonicalYaml.replaceAll("\n", "\r\n"),
  "no final line break": canonicalYaml.trimEnd(),
  "a UTF-8 BOM": Buffer.from(`\ufeff---\n${canonicalYaml}`),
  "a BOM before JSON": `\ufeff${json}`,
  "UTF-16 LE with CRLF": encodeUtf16(canonicalYaml.replaceAll("\n", "\r\n")),
  "UTF-16 BE": encodeUtf16(json).swap16(),
  "empty documents": `---\n# Source: a.yaml\n---\nnull\n--- # here\n${canonicalYaml}---\n`,
  "a List": `apiVersion: v1\nkind: List\nitems:\n-\n${indentText(canonicalYaml)}`,
  "a typed List": `apiVersion: v1\nkind: ConfigMapList\nitems:\n-\n${indentText(canonicalYaml.replace(/^.*\n.*\n/, ""))}`,
  "a bare array": `[${json}]`,
  "flow style with a trailing comma": json.replace(/\n}$/, ",}"),
  "an indented snippet": indentText(`---\n${canonicalYaml}`),
  "Helm's banner": `Pulled: example.test/chart:1.0.0\nDigest: sha256:0123\n---\n${canonicalYaml}`,
  "a merge key": canonicalYaml.replace("labels: ", "labels: &l ").replace('  released: "2024-01-02"', "  <<: *l"),
  "a YAML 1.1 boolean and unquoted dates": canonicalYaml.replace("true", "yes").replaceAll('"', ""),
};

for (const [name, form] of Object.entries(FORMS)) {
  test(`reads ${name} like the canonical file`, () => assert.deepEqual(apply(null, form, options).object, stored));
}

test("the canonical file is read as written", () => {
  assert.deepEqual(stored.data, { released: "2024-01-02", script: "echo café 🚀\n" });
});

const INVALID_INPUTS = {
  "tab indentation": [canonicalYaml.replace("  name", "\tname"), "syntax", /tab/, 4],
  "an unrendered template": [canonicalYaml.replace("cafe", "{{ .Release.Name }}"), "syntax", /unrendered template/, 4],
  "a Latin-1 byte": [Buffer.from(canonicalYaml, "latin1"), "encoding", /not UTF-8/, 10],
  "UTF-16 with no BOM": [Buffer.from("a: 1\n", "utf16le"), "encoding", /UTF-16/, 1],
  "a compressed file": [Uint8Array.of(0x1f, 0x8b, 8, 0), "encoding", /binary/, 1],
  "two objects": [`${canonicalYaml}---\n${canonicalYaml}`, "not-an-object", /2 objects/, 12],
  "concatenated JSON": [`${json}\n${json}`, "not-an-object", /2 objects/, json.split("\n").length + 1],
  "only comments": ["# nothing\n", "not-an-object", /no object/, 1],
};

for (const [name, [form, code, cause, line]] of Object.entries(INVALID_INPUTS)) {
  test(`names the cause and the line of ${name}`, () => {
    assert.throws(
      () => apply(null, form, options),
      (error) => {
        assert.deepEqual([error.code, error.input, error.range.start.line], [code, "desired", line]);
        assert.match(error.message, cause);
        return true;
      },
    );
  });
}

test("lint reports each line at which kubectl silently drops a value", () => {
  const text = `${canonicalYaml.replace("labels: ", "labels: &l ")}  <<: *l\nimmutable: false\n...\nlost: 1\n`;
  assert.deepEqual(
    lint(text).map((finding) => finding.range.start.line),
    [11, 12, 14],
  );
});

test("keeps integers exact, and reads octals", () => {
  const text = "{apiVersion: a.test/v1, kind: A, metadata: {name: a}, spec: [9007199254740993, 0644]}";
  assert.deepEqual(apply(null, text, options).object.spec, [9007199254740993n, 420]);
});

test("__proto__ and constructor are ordinary keys", () => {
  const spec = '{"__proto__":{"polluted":true},"constructor":{"prototype":1}}';
  const text = `{"apiVersion":"a.test/v1","kind":"A","metadata":{"name":"a"},"spec":${spec}}`;
  for (const desired of [text, `# YAML\n${text}`, JSON.parse(text)]) {
    const { object } = apply(null, desired, options);
    assert.equal(JSON.stringify(object.spec), spec);
    const field = ownership(object).fields.find(({ path }) => path === ".spec.__proto__.polluted");
    assert.equal(field.owners[0].name, "me");
    const patched = patch(object, [{ op: "remove", path: "/spec/__proto__" }], { ...options, type: "json" });
    assert.deepEqual(Object.keys(patched.object.spec), ["constructor"]);
  }
  assert.equal({}.polluted, undefined);
});
