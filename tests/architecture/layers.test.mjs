// Data flows one way: no file is in an import cycle, and modules use only those above them in docs/architecture.md.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { buildRustGraph, buildTypeScriptGraph, findCycles } from "./import-graph.mjs";

const [rustGraph, typeScriptGraph] = [buildRustGraph(), buildTypeScriptGraph()];
const listEdges = (graph) => [...graph].flatMap(([file, targets]) => [...targets].map((target) => [file, target]));

test("the graphs have known edges, and a cycle is detected", () => {
  assert.ok(rustGraph.get("src/merge/prune.rs").has("src/typed/remove.rs"));
  assert.ok(typeScriptGraph.get("pkg/src/writes.ts").has("pkg/src/engine.ts"));
  assert.deepEqual(findCycles(new Map(Object.entries({ a: ["b"], b: ["a"] }))), ["a -> b -> a"]);
});

test("no source file is in an import cycle", () => {
  assert.deepEqual([...findCycles(rustGraph), ...findCycles(typeScriptGraph)], []);
});

test("the package imports nothing from the page or the editor", () => {
  const isInPackage = (file) => file.startsWith("pkg/");
  assert.deepEqual(
    listEdges(typeScriptGraph).filter(([file, target]) => isInPackage(file) && !isInPackage(target)),
    [],
  );
});

test("a module of the crate uses only those before it in the documentation", () => {
  const page = readFileSync(new URL("../../docs/architecture.md", import.meta.url), "utf8");
  const [table] = page.slice(page.indexOf("| In `src/`")).split("\n\n");
  const order = table
    .split("\n")
    .slice(2)
    .flatMap((row) => row.split("|")[1].match(/\w+/g));
  const getModule = (file) => file.split("/")[1].replace(".rs", "");
  const modules = new Set([...rustGraph.keys()].map(getModule));
  assert.deepEqual([...order, "lib"].sort(), [...modules].sort());
  const getRank = (file) => order.indexOf(getModule(file));
  assert.deepEqual(
    listEdges(rustGraph).filter(([file, target]) => getRank(target) > getRank(file)),
    [],
  );
});
