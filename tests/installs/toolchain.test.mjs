// How a build comes by Rust's wasm target, on machines that have only the programs written here.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/lib/shell.mjs";
import { createConsumer } from "./consumer.mjs";

const SCRIPT = `
  import { runScript } from "./scripts/lib/shell.mjs";
  import { installRust } from "./scripts/lib/toolchain.mjs";
  await runScript(installRust);
  console.log(process.env.PATH);`;

/** Runs the step with an empty cache, and with each program as a shell script of the given body. */
function obtainRust(t, programs) {
  const { directory, write, remove } = createConsumer();
  t.after(remove);
  for (const [name, body] of Object.entries(programs)) {
    write({ [name]: `#!/bin/sh\n${body}\n` });
    chmodSync(join(directory, name), 0o755);
  }
  const options = { cwd: root, encoding: "utf8", env: { PATH: directory, XDG_CACHE_HOME: directory } };
  return { directory, ...spawnSync(process.execPath, ["--input-type=module", "-e", SCRIPT], options) };
}

test("rustup is tried first", (t) => {
  const rustup = 'test "$*" = "target add wasm32-unknown-unknown"';
  const { status, stdout, directory } = obtainRust(t, { rustup, micromamba: "exit 1" });
  assert.deepEqual([status, stdout.trim()], [0, directory]);
});

test("conda-forge's Rust goes first on PATH where rustup fails", (t) => {
  const { stdout, stderr, directory } = obtainRust(t, { rustup: "exit 1", micromamba: 'echo "$*"' });
  assert.match(stderr, /create .* -c conda-forge rust=\S+ rust-std-wasm32-unknown-unknown=/);
  assert.ok(stdout.startsWith(join(directory, "fieldlens/rust-")), stdout);
});

test("with neither, one line says what to install", (t) => {
  const { status, stderr } = obtainRust(t, {});
  assert.equal(status, 1);
  assert.match(stderr, /^fieldlens: .*`rustup target add wasm32-unknown-unknown`, or install micromamba.*\n$/);
});
