// Runs the examples of README.md and docs/, each in a copy of docs/examples.
//
//   ```js       is a module. A line `EXPRESSION; // => VALUE` asserts that the two are deeply equal.
//   ```console  holds `$ COMMAND` lines, each followed by its whole output, in which a line `...` stands for any lines.
//   ```sh       needs a cluster or an install, so only its fieldlens commands and flags are checked.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import * as library from "fieldlens";
import { createTempDirectory, runCli, runShell } from "./support/cli.mjs";

const root = fileURLToPath(new URL("..", import.meta.url));
const pages = ["README.md", ...readdirSync(join(root, "docs")).map((name) => `docs/${name}`)].filter(
  (page) => page.endsWith(".md") && existsSync(join(root, page)),
);
const read = (page) => readFileSync(join(root, page), "utf8");

function createExampleDirectory() {
  const directory = createTempDirectory();
  cpSync(join(root, "docs/examples"), directory, { recursive: true });
  mkdirSync(join(directory, "node_modules"));
  symlinkSync(root, join(directory, "node_modules/fieldlens"));
  return directory;
}

function runModule(code) {
  const cwd = createExampleDirectory();
  const checked = code.replace(/^(.+); \/\/ => (.+)$/gm, "__assert.deepEqual($1, $2);");
  writeFileSync(join(cwd, "example.mjs"), `import __assert from "node:assert/strict";${checked}`);
  const { status, stderr } = spawnSync(process.execPath, ["example.mjs"], { cwd, encoding: "utf8" });
  assert.equal(status, 0, stderr);
}

function runSession(session) {
  const cwd = createExampleDirectory();
  for (const step of session.split(/^\$ /m).slice(1)) {
    const [command, ...expected] = step.trimEnd().split("\n");
    const output = runShell(`{ ${command}; } 2>&1`, { cwd }).stdout.replace(/ +$/gm, "");
    const asPattern = (line) => (line.trim() === "..." ? "(.*\n)*?" : `${line.replace(/[^\w\s]/g, "\\$&")}\n`);
    assert.match(output, new RegExp(`^${expected.map(asPattern).join("")}$`), `$ ${command}\n${output}`);
  }
}

function checkCommands(script) {
  for (const [, command, rest] of script.matchAll(/(?:^|\| *|kubectl )fieldlens ([a-z]+)([^|#\n]*)/gm)) {
    const { stdout: help, status } = runCli([command, "--help"]);
    assert.equal(status, 0, `fieldlens ${command}`);
    for (const [, flag] of rest.matchAll(/ (--?[a-zA-Z][a-z-]*)/g)) assert.match(help, new RegExp(` ${flag}\\b`));
  }
}

const RUNNERS = { js: runModule, console: runSession, sh: checkCommands };

for (const page of pages) {
  const text = read(page);
  for (const { 1: language, 2: code, index } of text.matchAll(/^```(\w*)\n([\s\S]*?)^```$/gm)) {
    if (language in RUNNERS && (language !== "sh" || /fieldlens [a-z]/.test(code))) {
      test(`${page}:${text.slice(0, index).split("\n").length}`, () => RUNNERS[language](code));
    }
  }
}

test("the API reference names every export", () => {
  const reference = read("docs/api.md");
  assert.deepEqual(
    Object.keys(library).filter((name) => !new RegExp(`\`${name}[\`(]`).test(reference)),
    [],
  );
});

test("the operator page shows the example that is tested", () => {
  assert.ok(read("docs/operators.md").includes(read("docs/examples/operator.ts")));
});

test("links between pages resolve", () => {
  const targets = (page) => [...read(page).matchAll(/\]\((?!\w+:)([^)#]+)/g)].map((link) => join(page, "..", link[1]));
  assert.deepEqual(
    pages.flatMap(targets).filter((target) => !existsSync(join(root, target))),
    [],
  );
});
