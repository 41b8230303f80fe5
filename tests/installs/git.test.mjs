// Installing straight from the repository. Both tests see the last commit, and compile the crate afresh.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { root } from "../../scripts/lib/shell.mjs";
import { CALL, CONFLICT, createConsumer, DESIRED, LIVE } from "./consumer.mjs";

const repository = pathToFileURL(root).href.replace(/\/$/, "");
// The dependencies that the checkout has compiled are reused.
const env = { CARGO_TARGET_DIR: join(root, "target") };

test("npm install from git builds the package", (t) => {
  const consumer = createConsumer();
  t.after(consumer.remove);
  consumer.write({ "package.json": { private: true }, "live.json": LIVE });
  // The other suites test the optimized build, which takes minutes.
  consumer.run("npm", ["install", `git+${repository}`], { env: { ...env, FIELDLENS_DEV_BUILD: "1" } });
  const script = `const { apply } = require("fieldlens"); console.log(${CALL})`;
  assert.equal(consumer.run(process.execPath, ["-e", script]), CONFLICT);
  assert.match(consumer.run("node_modules/.bin/fieldlens", ["blame", "live.json"]), /helm/);
});

test("the crate works as a git dependency", (t) => {
  const consumer = createConsumer();
  t.after(consumer.remove);
  consumer.write({
    "Cargo.toml": `
      [package]
      name = "consumer"
      edition = "2024"
      [dependencies]
      fieldlens = { git = "${repository}" }`,
    "src/main.rs": `
      use fieldlens::{Outcome, Schemas, WriteOptions};
      fn main() -> fieldlens::Result<()> {
          let texts: Vec<String> = std::env::args().skip(1).collect();
          let options = WriteOptions::new("me");
          let outcome = fieldlens::apply(&Schemas::default(), Some(&texts[0]), &texts[1], &options)?;
          if let Outcome::Refused { message, .. } = outcome {
              println!("{message}");
          }
          Ok(())
      }`,
  });
  assert.equal(consumer.run("cargo", ["run", "--quiet", "--", LIVE, DESIRED], { env }), CONFLICT);
});
