// Usage: node tests/support/past-limits.mjs [NAME...]
// Makes calls that exceed a limit, and prints the error, CPU time and memory of each. Each needs its own process
// for an accurate peak memory.
import { apply, diff, loadSchemas, ownership, patch } from "fieldlens";

const options = { manager: "me" };
const createYaml = (spec) => `apiVersion: a.test/v1\nkind: A\nmetadata: {name: a}\nspec:\n  ${spec}\n`;
const createJson = (spec) => `{"apiVersion":"a.test/v1","kind":"A","metadata":{"name":"a"},"spec":${spec}}`;
const generateArray = (count, createItem) => Array.from({ length: count }, (_, index) => createItem(index));
const createAnchorChain = (count, copies) =>
  createYaml(
    `a0: &a0 x${generateArray(count, (n) => `\n  a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(copies)}]`).join("")}`,
  );
const longPathsJson = `{"${"k".repeat(1 << 20)}":{${generateArray(20_000, (n) => `"k${n}":1`)}}}`;
const createApplyCall = (input) => () => apply(null, input, options);

function createNestedDefaultsCall() {
  const wrapInList = (items) => ({
    type: "object",
    properties: { l: { type: "array", default: generateArray(30, () => ({})), items } },
  });
  const openAPIV3Schema = generateArray(12, () => 0).reduce(wrapInList, { type: "object" });
  const spec = { group: "a.test", names: { kind: "A" }, versions: [{ name: "v1", schema: { openAPIV3Schema } }] };
  const schemas = loadSchemas({ apiVersion: "apiextensions.k8s.io/v1", kind: "CustomResourceDefinition", spec });
  return () => apply(null, { apiVersion: "a.test/v1", kind: "A", metadata: { name: "a" } }, { ...options, schemas });
}

const CALLS = {
  "long text": () => createApplyCall("#".repeat(200 << 20)),
  "long file": () => createApplyCall(new Uint8Array((128 << 20) + 1)),
  "deep JSON": () => createApplyCall(createJson("[".repeat(5_000_000))),
  "deep flow YAML": () => createApplyCall(createYaml("{a: ".repeat(1_000_000))),
  "deep block YAML": () => createApplyCall(createYaml("- ".repeat(1_000_000))),
  "deep object": () => createApplyCall(generateArray(100_000, () => 0).reduce((inner) => ({ inner }), {})),
  "deep aliases": () => createApplyCall(createAnchorChain(500, 1)),
  "multiplying aliases": () => () => ownership(createAnchorChain(30, 9)),
  "aliased long string": () => createApplyCall(createYaml(`[&a ${"x".repeat(1 << 20)}${", *a".repeat(5000)}]`)),
  "many JSON values": () => () => ownership(createJson(`[${"0,".repeat(10_000_000)}0]`)),
  "many YAML values": () => () => ownership(createYaml(`[${"0,".repeat(10_000_000)}0]`)),
  "long paths in ownership": () => () => ownership(createJson(longPathsJson)),
  "long paths in a diff": () => () =>
    diff(createJson(longPathsJson), createJson(longPathsJson.replaceAll(":1", ":2")), options),
  "multiplying defaults": createNestedDefaultsCall,
  "multiplying copies": () => () =>
    patch(
      createJson("[0]"),
      generateArray(100, () => ({ op: "copy", from: "/spec", path: "/spec/-" })),
      { ...options, type: "json" },
    ),
};

const names = process.argv.slice(2);
if (names.length === 0) console.log(JSON.stringify(Object.keys(CALLS)));
for (const name of names) {
  const call = CALLS[name]();
  const before = process.cpuUsage();
  let refusal;
  try {
    refusal = call();
  } catch (error) {
    refusal = error;
  }
  const { user, system } = process.cpuUsage(before);
  const [ms, megabytes] = [(user + system) / 1000, process.resourceUsage().maxRSS / 1024].map(Math.round);
  const nextWorks = apply(null, createJson("1"), options).ok;
  console.log(JSON.stringify({ name, code: refusal.code, message: refusal.message, ms, megabytes, nextWorks }));
}
