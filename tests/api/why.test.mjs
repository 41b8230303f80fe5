import assert from "node:assert/strict";
import { test } from "node:test";
import { decodeFieldsV1, encodeFieldsV1, knownManagers, why, whyAt } from "fieldlens";
import {
  applyAs,
  createAs,
  createConfigMap,
  createDeployment,
  createScaledDeployment,
  createSecret,
  formatList,
  patchAs,
} from "../support/objects.mjs";

const ports = [{ containerPort: 53, protocol: "UDP" }, { containerPort: 53 }, { containerPort: 80 }];
const live = createScaledDeployment({ container: { args: ["a", "b"], ports }, pod: { hostNetwork: false } });
const APP = '.spec.template.spec.containers[name="app"]';
const findRemovalAdvice = (explanation) => explanation.advice.find((advice) => advice.title === "To remove it");

test("a path is accepted in each common syntax", () => {
  const containers = "spec.template.spec.containers";
  for (const typed of [
    `${APP}.image`,
    `${containers}[0].image`,
    `${containers}.0.image`,
    `${containers}[app].image`,
    `${containers}[name=app].image`,
    `{.${containers}[?(@.name=="app")].image}`,
    "/spec/template/spec/containers/0/image",
    why(live, `${APP}.image`).segments,
  ]) {
    assert.equal(why(live, typed).path, `${APP}.image`, typed);
  }
  for (const key of [".app.kubernetes.io/name", ".app\\.kubernetes\\.io/name", '["app.kubernetes.io/name"]']) {
    assert.equal(why(live, `metadata.labels${key}`).value, '"web"');
  }
  assert.equal(why(live, `${APP}.ports[80]`).path, `${APP}.ports[containerPort=80,protocol="TCP"]`);
});

test("why lists candidates for an unknown or ambiguous path", () => {
  assert.throws(() => why(live, "spec.replica"), /`.spec` has no `replica`: did you mean `replicas`/);
  assert.throws(() => why(live, `${APP}.ports[containerPort=53]`), /several items.*"UDP".*"TCP"/);
  assert.throws(() => why(live, [{ field: "nope" }]), { code: "option" });
  assert.throws(() => why(live, [{ key: "{" }]), { code: "option" });
  assert.throws(() => why(formatList(live, live), "spec"), /2 objects/);
});

test("a position finds its field in any object of a text", () => {
  const text = formatList(applyAs(null, "ci", createConfigMap({ a: "1" })), live);
  const explainLine = (needle) =>
    whyAt(text, { line: text.split("\n").findIndex((line) => line.includes(needle)) + 1, column: 1 });
  assert.equal(explainLine("replicas: 5").summary, "`kubectl (update, scale)` owns `.spec.replicas`.");
  assert.equal(explainLine("- b").partOf, `${APP}.args`);
  assert.deepEqual([explainLine("fieldsType"), explainLine("items:")], [undefined, undefined]);
});

test("a sole applier removes a field by omitting it, and the advice names the default", () => {
  const advice = findRemovalAdvice(why(applyAs(null, "ci", createDeployment({ replicas: 6 })), "spec.replicas"));
  assert.match(advice.text, /Remove it from the manifest of `ci`.*resets it to `1`/);
  assert.equal(advice.command, undefined);
});

test("a client-side owner is named, with a patch that removes the field", () => {
  const manifest = { ...createConfigMap({ "it's/old": "1" }), apiVersion: "example.com/v1", kind: "Config" };
  const shared = applyAs(createAs("kubectl-client-side-apply", manifest), "argocd-controller", manifest);
  const explanation = why(shared, "data.it's/old", { context: "my cluster" });
  assert.equal(
    explanation.summary,
    "`argocd-controller` and `kubectl-client-side-apply (update)` share `.data.it's/old`.",
  );
  assert.match(explanation.owners[1].about.description, /without `--server-side`/);
  assert.equal(
    findRemovalAdvice(explanation).command,
    `kubectl patch config.v1.example.com/settings --namespace=shop --context='my cluster' --type=json -p '[{"op":"remove","path":"/data/it'\\''s~1old"}]'`,
  );
});

test("a patch inside a list is guarded by the item's key", () => {
  const env = { spec: { template: { spec: { containers: [{ name: "app", env: [{ name: "DEBUG", value: "1" }] }] } } } };
  const edited = patchAs(live, "node-fetch", env, { type: "strategic" });
  const steps = /-p '(.*)'$/.exec(findRemovalAdvice(why(edited, `${APP}.env[DEBUG]`)).command)[1];
  assert.doesNotMatch(patchAs(edited, "me", steps, { type: "json" }), /DEBUG/);
  assert.throws(() => patchAs(edited.replaceAll("DEBUG", "OTHER"), "me", steps, { type: "json" }));
});

test("defaults, zero values, containers and untracked fields have distinct states", () => {
  const policy = why(live, `${APP}.imagePullPolicy`);
  assert.deepEqual([policy.state, policy.owners], ["unowned", []]);
  assert.match(findRemovalAdvice(policy).text, /cannot be removed/);
  const zero = why(live, "spec.template.spec.hostNetwork");
  assert.deepEqual([zero.state, zero.value], ["owned", undefined]);
  assert.match(zero.notes[0], /owned, but the object does not have it/);
  assert.equal(why(live, "spec").summary, "The fields in `.spec` are owned by `helm` and `kubectl (update, scale)`.");
  assert.equal(why(live, "metadata.name").state, "untracked");
});

test("a Secret's value stays hidden unless asked for", () => {
  const stored = applyAs(null, "ci", createSecret({ stringData: { password: "hunter2" } }));
  for (const path of ["data", "data.password"]) assert.doesNotMatch(JSON.stringify(why(stored, path)), /aHVudGVyMg/);
  assert.match(why(stored, "data.password").notes[0], /applied as `stringData`/);
  assert.equal(why(stored, "data.password", { showSecrets: true }).value, '"aHVudGVyMg=="');
});

test("the FieldsV1 codec round-trips", () => {
  const fields = { "f:a": { ".": {}, 'k:{"name":"x"}': { "f:b.c": {} }, "v:80": {} }, "f:__proto__": {} };
  const paths = decodeFieldsV1(fields);
  assert.deepEqual(
    paths.map(({ path }) => path),
    [".__proto__", ".a", ".a[=80]", '.a[name="x"].b.c'],
  );
  assert.deepEqual(encodeFieldsV1(paths), fields);
  assert.throws(() => decodeFieldsV1({ "k:{": {} }), { code: "managed-fields" });
  assert.throws(() => encodeFieldsV1([Array(100_000).fill({ field: "a" })]), { code: "limit" });
});

test("managers are known by name or by prefix", () => {
  assert.equal(knownManagers().find(({ name }) => name === "before-first-apply").role, "server");
  const pulumi = applyAs(null, "pulumi-kubernetes-1a2b3c4d", createConfigMap({ a: "1" }));
  assert.match(why(pulumi, "data.a").owners[0].about.description, /Pulumi/);
});
