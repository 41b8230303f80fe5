import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { CLI, createTempDirectory, runCli, runShell } from "../support/cli.mjs";
import { applyAs, createConfigMap, createScaledDeployment, formatList } from "../support/objects.mjs";

const ESCAPE = "\x1b";

test("every command is in the help, and has its own with examples", () => {
  const { stdout } = runCli(["--help"]);
  for (const name of ["blame", "why", "diff", "lint", "extract", "migrate", "audit"]) {
    assert.match(stdout, new RegExp(`^  ${name} `, "m"));
    assert.match(runCli([name, "-h"]).stdout, new RegExp(`^Usage: fieldlens ${name} [^]*Examples:[^]*Options:`));
  }
  assert.match(runShell("kubectl-fieldlens help diff").stdout, /^Usage: kubectl fieldlens diff /);
  const { version } = JSON.parse(readFileSync(new URL("../../package.json", import.meta.url)));
  assert.equal(runCli(["--version"]).stdout, `${version}\n`);
});

test("invalid usage and input print one line, and exit 3", () => {
  for (const [args, message, input] of [
    [["constructor"], /is not a command/],
    [["blame", "--nope"], /Unknown option '--nope'. See `fieldlens blame --help`/],
    [["blame", "-o", "xml"], /--output takes text, json, not xml/],
    [["blame", "missing.yaml"], /missing.yaml: no such file or directory/],
    [["blame", "."], /has no .yaml/],
    [["blame"], /has no object/],
    [["blame"], /<stdin>:1:1: these bytes are not UTF-8/, Buffer.from([0x89, 0x50, 0x4e, 0x47, 0xff])],
    [["blame", "--cluster"], /specify what to read/],
    [["diff", "app.yaml"], /--live FILE or --cluster/],
    [["why"], /specify a field/],
    [["migrate"], /--to/],
  ]) {
    const { stdout, stderr, status } = runCli(args, { input });
    assert.match(stderr, message);
    assert.deepEqual([stdout, stderr.split("\n").length, status], ["", 2, 3], stderr);
  }
});

test("control characters from the input are escaped", () => {
  const controlText = `x${ESCAPE}]0;title\x07\u009b2J\u202e`;
  const live = applyAs(null, "ci", createConfigMap({ KEY: "VALUE" }), { output: "json" });
  const injectControls = (text) =>
    text.replace(/KEY|VALUE|settings|(?<=")ci/g, JSON.stringify(controlText).slice(1, -1));
  const files = {
    [`${controlText}.json`]: injectControls(live),
    "app.json": injectControls(JSON.stringify({ ...createConfigMap({ KEY: "2" }), KEY: 1 })),
  };
  const file = `${controlText}.json`;
  for (const args of [
    ["blame", file, "app.json"],
    ["why", `data.${controlText}`, file],
    ["why", "data.nope", file],
    ["extract", "--field-manager", controlText, file],
    ["audit", file],
    ["lint", "app.json"],
    ["diff", "--live", file, "app.json", "--field-manager=me"],
  ]) {
    for (const outputFlags of [[], ["-o", "json"]]) {
      const { stdout, stderr } = runCli([...args, ...outputFlags], { files });
      assert.match(stdout + stderr, /title/, args[0]);
      assert.doesNotMatch(stdout + stderr, /[^\P{Cc}\n]|\u202e/u, args[0]);
    }
  }
});

test("color is used only on a terminal without NO_COLOR", () => {
  const cwd = createTempDirectory({
    "live.yaml": createScaledDeployment(),
    "terminal.cjs": "process.stdout.isTTY = true;",
  });
  const hasColor = (line) => runShell(line, { cwd, env: { PATH: process.env.PATH } }).stdout.includes(ESCAPE);
  const onTerminal = `node -r ./terminal.cjs '${CLI}' blame live.yaml`;
  const lines = [
    onTerminal,
    `NO_COLOR=1 ${onTerminal}`,
    "fieldlens blame live.yaml",
    "fieldlens blame --color always live.yaml",
  ];
  assert.deepEqual(lines.map(hasColor), [true, false, false, true]);
});

test("a closed output pipe is not an error", () => {
  const cwd = createTempDirectory({ "live.yaml": formatList(...Array(200).fill(createScaledDeployment())) });
  const { stdout, stderr, status } = runShell("fieldlens blame live.yaml | head -n 1", { cwd });
  assert.deepEqual([stdout.trim(), stderr, status], ["│ apiVersion: v1", "", 0]);
});

test("slow input shows progress on a terminal, and clears it", () => {
  const cwd = createTempDirectory({
    "live.yaml": createScaledDeployment(),
    "terminal.cjs": "process.stderr.isTTY = true; performance.now = () => 1e4;",
  });
  const { stderr } = runShell(`node -r ./terminal.cjs '${CLI}' audit live.yaml`, {
    cwd,
    env: { PATH: process.env.PATH },
  });
  assert.match(stderr.replaceAll(`${ESCAPE}[K`, ""), /^\rReading live.yaml: \S+ k?B of \S+ k?B\r$/);
});
