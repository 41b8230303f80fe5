// Which source file uses which, for Rust and for TypeScript.
import { existsSync, globSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { root } from "../../scripts/lib/shell.mjs";

const { basename, dirname, join } = posix;
const readSource = (file) => readFileSync(join(root, file), "utf8");
const listFiles = (pattern) => globSync(pattern, { cwd: root }).map((file) => file.replaceAll("\\", "/"));

/** Expands `a::{b, c::{d}}` to `a::b` and `a::c::d`. */
function expandUseTree(tree) {
  const group = /([\w:]*)\{([^{}]*)\}/;
  let text = tree.replace(/ as \w+|\s/g, "");
  while (group.test(text)) {
    text = text.replace(group, (_, prefix, items) =>
      items
        .split(",")
        .filter(Boolean)
        .map((item) => prefix + item)
        .join(),
    );
  }
  return text.split(",").map((path) => path.split("::").filter((segment) => segment !== "self"));
}

function parseRustFile(file) {
  const code = readSource(file)
    .split(/^#\[cfg\(test\)\]\nmod \w+ \{/m)[0]
    .replace(/^\s*\/\/.*$/gm, "");
  const statement = /^\s*(pub(?:\(\w+\))? )?use ([^;]+);/gm;
  const listUses = (isPublic) =>
    [...code.matchAll(statement)]
      .filter((match) => Boolean(match[1]) === isPublic)
      .flatMap((it) => expandUseTree(it[2]));
  const inlinePaths = code.replace(statement, "").match(/(?<![\w:])[a-z_0-9]+(::\w+)+/g) ?? [];
  const paths = [...listUses(false), ...inlinePaths.map((path) => path.split("::"))];
  return { code, reexports: listUses(true), paths };
}

/** Maps each file of the crate to the files that define the items it uses. A re-export is not a use. */
export function buildRustGraph() {
  const isTest = (file) => /tests(\/|\.rs)|invariants\.rs|typescript\.rs/.test(file);
  const files = new Map(
    listFiles("src/**/*.rs")
      .filter((it) => !isTest(it))
      .map((it) => [it, parseRustFile(it)]),
  );
  const findModule = (path) => [`${path}.rs`, `${path}/mod.rs`, `${path}/lib.rs`].find((file) => files.has(file));
  const toModulePath = (file) => file.replace(/(\/mod|\/lib)?\.rs$/, "");
  const defines = (file, name) =>
    new RegExp(`\\b(fn|struct|enum|trait|type|const|static) ${name}\\b`).test(files.get(file).code);

  function resolve(file, [first, ...rest], isInside = false) {
    if (first === undefined) return undefined;
    const path = toModulePath(file);
    const next = first === "crate" ? "src/lib.rs" : findModule(first === "super" ? dirname(path) : `${path}/${first}`);
    if (next && rest.length > 0) return resolve(next, rest, true);
    if (!isInside) return undefined;
    const { reexports } = files.get(file);
    const named = reexports.find((reexport) => reexport.at(-1) === first);
    if (named && !next) return resolve(file, named);
    const globbed = reexports.filter((it) => it.at(-1) === "*").map((it) => resolve(file, [...it.slice(0, -1), first]));
    return next ?? globbed.find((it) => it && defines(it, first)) ?? (defines(file, first) ? file : undefined);
  }

  const listTargets = (file, { paths }) =>
    new Set(paths.map((path) => resolve(file, path)).filter((it) => it && it !== file));
  return new Map([...files].map(([file, parsed]) => [file, listTargets(file, parsed)]));
}

/** Maps each TypeScript file to the files that it imports. */
export function buildTypeScriptGraph() {
  const files = listFiles("{pkg/src,www/src,editor}/**/*.ts").filter((file) => !file.includes("/dist/"));
  const listTargets = (file) =>
    [...readSource(file).matchAll(/(?:from |import\()"(\.[^"]+)\.js"/g)]
      .map(([, path]) => join(dirname(file), `${path}.ts`))
      .filter((target) => existsSync(join(root, target)) && !basename(target).endsWith(".d.ts"));
  return new Map(files.map((file) => [file, new Set(listTargets(file))]));
}

/** Returns one cycle for each edge of `graph` that closes one in a depth-first search. */
export function findCycles(graph) {
  const [cycles, stack, finished] = [[], [], new Set()];
  function visit(file) {
    if (stack.includes(file)) cycles.push([...stack.slice(stack.indexOf(file)), file].join(" -> "));
    if (stack.includes(file) || finished.has(file)) return;
    stack.push(file);
    for (const target of graph.get(file) ?? []) visit(target);
    finished.add(stack.pop());
  }
  for (const file of graph.keys()) visit(file);
  return cycles;
}
