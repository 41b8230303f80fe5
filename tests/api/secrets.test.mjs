import assert from "node:assert/strict";
import { test } from "node:test";
import * as fieldlens from "fieldlens";
import { applyEdits, blame, diff, FieldlensError, findSecrets, hideSecrets, toYaml, why } from "fieldlens";
import { applyAs, createConfigMap, createSecret } from "../support/objects.mjs";
import { CANARY_PATTERN, createRandom, generateCorruptedPairs, generateSecretPair, SEED } from "../support/secrets.mjs";

const CASE_COUNT = Number(process.env.CASES ?? 300);
const CONFLICT_LOG = 'error: Apply failed with 1 conflict: conflict with "ci": .data.password\n';

function maskRanges(text, ranges) {
  return applyEdits(
    text,
    ranges.map((range) => ({ range, text: "***" })),
  );
}

function getOutputOrError(call) {
  try {
    return JSON.stringify(call()) ?? "";
  } catch (error) {
    if (error instanceof FieldlensError && error.code !== "internal") return error.message;
    throw error;
  }
}

test("property: the verdict and the findings are the same after hideSecrets", () => {
  const random = createRandom(SEED);
  const verdicts = new Set();
  for (let index = 0; index < CASE_COUNT; index++) {
    const { live, manifest } = generateSecretPair(random);
    const options = { manager: random.choose(["ci", "kubectl", "other", undefined]), force: random.nextBool(0.2) };
    const summarizeDiff = (texts) =>
      diff(...texts, options).objects.map(({ verdict, findings }) => ({
        verdict,
        findings: findings.map(({ kind, path, owners }) => [kind, path, owners.map(({ name }) => name)]),
      }));
    const expected = summarizeDiff([live, manifest]);
    const description = `seed ${SEED}, case ${index}, ${JSON.stringify(options)}:\n${live}---\n${manifest}`;
    assert.deepEqual(summarizeDiff(hideSecrets([live, manifest]).texts), expected, description);
    verdicts.add(expected[0].verdict);
  }
  for (const verdict of ["refused", "conflict", "change", "unchanged"]) assert.ok(verdicts.has(verdict), verdict);
});

test("property: no report or error contains a canary, however the text is cut, joined or mis-indented", () => {
  for (const { live, manifest, intactLive, description } of generateCorruptedPairs(CASE_COUNT)) {
    const calls = {
      diff: () => diff(live, manifest, { preview: true }),
      forcedDiff: () => diff(live, manifest, { manager: "other", force: true, preview: true }),
      create: () => diff(null, live, { preview: true }),
      lint: () => [fieldlens.lint(manifest), fieldlens.lint(live)],
      audit: () => fieldlens.audit(live),
      migrate: () => fieldlens.migrate(live, { to: "ci", desired: manifest }),
      matches: () => fieldlens.matches(live, manifest, { manager: "ci" }),
      refusal: () => fieldlens.apply(intactLive, manifest, { manager: "other" }).message,
      whyData: () => why(live, "data"),
      whyMetadata: () => why(live, "metadata"),
      whyAnnotations: () => why(live, "metadata.annotations"),
      blame: () => [blame(live), maskRanges(live, blame(live).secrets)],
      formatDiff: () => {
        const files = [{ name: "manifest.yaml", text: manifest }];
        return fieldlens.formatDiff(diff(intactLive, files), { format: "text", all: true, files });
      },
      explainError: () => fieldlens.explainError(`${manifest}\n${CONFLICT_LOG}`, { live }),
      history: () => {
        const history = fieldlens.startHistory({ revisions: true });
        return [history.add(`${intactLive}---\n${live}`), history.finish()];
      },
      findSecrets: () => [live, manifest].map((text) => maskRanges(text, findSecrets(text))),
      hideSecrets: () => [hideSecrets([live]), hideSecrets([manifest])],
    };
    for (const [name, call] of Object.entries(calls))
      assert.doesNotMatch(getOutputOrError(call), CANARY_PATTERN, `${name}, ${description}`);
  }
});

test("the identity, type, labels, key names and non-sensitive annotations of a Secret are shown", () => {
  const annotations = { "meta.helm.sh/release-name": "shop", "openshift.io/token-secret.value": "CANARY" };
  const metadata = { name: "login", labels: { app: "web" }, annotations };
  const live = applyAs(
    null,
    "ci",
    createSecret({ metadata, type: "example.com/login", stringData: { user: "CANARY" } }),
  );
  const expected = live.replace("CANARY", "***").replace(btoa("CANARY"), "***");
  assert.equal(maskRanges(live, findSecrets(live)), expected);

  const prompt = "$ kubectl get secret login -o yaml\n";
  assert.equal(maskRanges(prompt + live, findSecrets(prompt + live)), `***\n${expected}`);
});

test("a reference to a Secret, and an unparsable ConfigMap, are not redacted", () => {
  const gateway = "apiVersion: example.com/v1\nkind: Gateway\nspec:\n  refs:\n  - {kind: Secret, name: tls}\n";
  assert.deepEqual(findSecrets(gateway), []);
  assert.deepEqual(findSecrets(`${toYaml(createConfigMap({ mode: "fast" }))}x: [`), []);
});

test("a Helm release record is redacted under both storage drivers", () => {
  const metadata = { name: "sh.helm.release.v1.shop.v1", labels: { owner: "helm" } };
  for (const kind of ["Secret", "ConfigMap"]) {
    const record = toYaml({ apiVersion: "v1", kind, metadata, data: { release: btoa("CANARY") } });
    assert.doesNotMatch(hideSecrets([record]).texts[0], CANARY_PATTERN);
  }
});
