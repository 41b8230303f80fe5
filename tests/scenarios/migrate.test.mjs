// `migrate` folds managers into an applier, and deletes nothing without `acceptLoss`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { apply, migrate, patch } from "fieldlens";
import { createApplyStep, createClientSideStep, createConfigMap, createSecret, replayHistory } from "./objects.mjs";

const { live } = replayHistory([createClientSideStep(createConfigMap({ a: "1", b: "2", c: "3" }))]);
const listPaths = (losses) => losses.map(({ path }) => path);
const listManagers = (object) => object.metadata.managedFields.map(({ manager }) => manager);

function runMigration(object, migration, desired) {
  const folded = patch(object, migration.patch, { type: "json", manager: "kubectl-patch" }).object;
  return apply(folded, desired, { manager: "sync" }).object;
}

test("a partial manifest takes over only what it names", () => {
  const desired = createConfigMap({ a: "9" });
  const migration = migrate(live, { to: "sync", desired });
  assert.deepEqual([migration.taken, migration.deletes], [[".data.a"], []]);
  assert.deepEqual(listPaths(migration.spared), [".data.b", ".data.c"]);
  assert.deepEqual(runMigration(live, migration, desired).data, { a: "9", b: "2", c: "3" });
});

test("an accepted loss is listed, and happens", () => {
  const desired = createConfigMap({ a: "9" });
  const migration = migrate(live, { from: "kubectl-client-side-apply", to: "sync", desired, acceptLoss: true });
  assert.deepEqual([listPaths(migration.deletes), migration.spared], [[".data.b", ".data.c"], []]);
  assert.deepEqual(runMigration(live, migration, desired).data, { a: "9" });
});

test("migrate with acceptLoss removes the source entries", () => {
  const desired = createConfigMap({ a: "1", b: "2", c: "4" });
  assert.match(migrate(live, { to: "sync", desired }).summary, /delete nothing more/);
  const migration = migrate(live, { to: "sync", desired, acceptLoss: true });
  assert.deepEqual([migration.deletes, listManagers(runMigration(live, migration, desired))], [[], ["sync"]]);
});

test("with no manifest, nothing is taken that the applier has not sent", () => {
  const migration = migrate(live, { to: "sync" });
  assert.deepEqual([migration.patch, listPaths(migration.spared)], [undefined, [".data.a", ".data.b", ".data.c"]]);
});

test("the patch fails once the object has changed", () => {
  const later = { ...live, metadata: { ...live.metadata, resourceVersion: "8" } };
  const migration = migrate(live, { to: "sync", acceptLoss: true });
  assert.equal(patch(later, migration.patch, { type: "json" }).ok, false);
});

test("a renamed applier is transferred, with Secret values hidden and names quoted for the shell", () => {
  const { live } = replayHistory([createApplyStep("old", createSecret({ data: { key: "c2VjcmV0" } }))]);
  const migration = migrate(live, { from: ["old"], to: "it's new", acceptLoss: true, context: "a b" });
  assert.deepEqual(migration.deletes, [{ path: ".data.key", before: "(hidden)" }]);
  assert.match(migration.command, /^kubectl patch secret\/mailer --namespace=shop --context='a b' .*it'\\''s new/);
  assert.doesNotMatch(JSON.stringify(migration), /c2VjcmV0/);
});

test("a manifest for another object, or no applier, is an error", () => {
  assert.throws(
    () => migrate(live, { to: "sync", desired: createSecret({}) }),
    /do not include ConfigMap shop\/limits/,
  );
  assert.throws(() => migrate(live, { to: "" }), { code: "option" });
  assert.match(migrate(live, { from: "nobody", to: "sync" }).summary, /nothing to transfer/);
});
