// The verdict and the fixes of `diff` for each kind of problem.
import assert from "node:assert/strict";
import { test } from "node:test";
import { applyEdits, diff, toYaml } from "fieldlens";
import { scenarios } from "./histories.mjs";
import { listFindings, listFixes, now, predictScenario, sliceRange } from "./objects.mjs";

const POD = ".spec.template.spec";
const API = `${POD}.containers[name="api"]`;
const findFix = (report, kind) => report.fixes.find((fix) => fix.kind === kind);

test("dropping replicas before an autoscaler has written them resets them", () => {
  const report = predictScenario(scenarios.replicasReset);
  assert.equal(report.summary, "This apply succeeds, and resets `.spec.replicas` from `4` to `1`.");
  assert.deepEqual(listFindings(report), ["reset .spec.replicas pipeline"]);
  assert.equal(sliceRange(report.text, report.findings[0].anchor), "spec");
  assert.deepEqual(listFixes(report), ["hand-over ownership", "send-stored unchanged"]);
  assert.match(
    report.fixes[0].commands[0],
    /"spec":{"replicas":4}}' \| kubectl apply .*--field-manager=handover -f -$/,
  );
});

test("a Helm upgrade after a scale conflicts, and Helm's own metadata is not reported as deleted", () => {
  const report = predictScenario(scenarios.helmAfterScale);
  assert.deepEqual([report.verdict, report.code, report.writer.preset], ["conflict", 409, "helm"]);
  assert.deepEqual(listFindings(report), ["conflict .spec.replicas kubectl"]);
  const [{ before, after, message, desiredRange, liveRange }] = report.findings;
  assert.deepEqual([before, after], ["7", "3"]);
  assert.match(message, /Forcing removes 4 replicas/);
  assert.deepEqual(
    [sliceRange(report.text, desiredRange), sliceRange(toYaml(report.live), liveRange)],
    ["replicas: 3", "replicas: 7"],
  );
  assert.deepEqual(listFixes(report), ["force change", "send-stored change", "drop change"]);
  assert.equal(applyEdits(report.text, findFix(report, "drop").edits), report.text.replace("  replicas: 3\n", ""));
});

test("one name under Update and Apply is two managers", () => {
  const report = predictScenario(scenarios.helmAgainstHelm);
  assert.deepEqual(listFindings(report), ["conflict .data.rate helm", "stays .data.burst helm"]);
  assert.deepEqual(
    report.managers.map(({ name, operation }) => `${name} ${operation}`),
    ["helm Update", "helm Apply"],
  );
  assert.deepEqual([listFixes(report)[0], report.fixes[0].findings], ["fold delete .data.burst", [0, 1]]);
});

test("a key that client-side apply shares stays, and kubectl's own apply would delete it", () => {
  const report = predictScenario(scenarios.clientSideLeftover);
  assert.deepEqual(listFindings(report), ["stays .data.burst kubectl-client-side-apply"]);
  assert.deepEqual(listFixes(report), ["fold delete .data.burst"]);
  const byKubectl = predictScenario(scenarios.clientSideLeftover, { preset: "kubectl" });
  assert.deepEqual([byKubectl.verdict, byKubectl.findings[0].path], ["delete", ".data.burst"]);
});

test("a small patch by the only owner lists its deletions first", () => {
  const report = predictScenario(scenarios.patchDeletesFields);
  const lost = [`${API}.args`, `${POD}.hostPID`, `${POD}.tolerations`];
  assert.deepEqual(
    report.findings.map(({ kind, path }) => `${kind} ${path}`),
    [...lost.map((path) => `deleted ${path}`), `changed ${API}.image`],
  );
  assert.deepEqual(listFixes(report), ["hand-over change"]);
});

test("no fix gives a small patch the rest of the object", () => {
  const report = predictScenario(scenarios.patchBesideClientSide);
  assert.ok(report.partial);
  assert.deepEqual(listFixes(report), ["fold change", "force change", "send-stored ownership"]);
});

test("Recreate is blocked by an unowned default", () => {
  const report = predictScenario(scenarios.recreate);
  assert.deepEqual([report.verdict, report.code], ["refused", 422]);
  assert.deepEqual(listFindings(report), ["invalid .spec.strategy.rollingUpdate"]);
  assert.equal(sliceRange(report.text, report.findings[0].anchor), "type: Recreate");
  assert.deepEqual(listFixes(report), ["apply-then-drop delete .spec.strategy.rollingUpdate"]);
});

test("a probe gets two handlers, since its first installer shares the old one", () => {
  const report = predictScenario(scenarios.twoHandlers);
  const exec = `${API}.readinessProbe.exec`;
  assert.deepEqual(listFindings(report), [`invalid ${exec} installer`]);
  assert.deepEqual(listFixes(report), [`release delete ${exec}`, `fold delete ${exec}`]);
});

test("a manually renumbered port is a second item", () => {
  const report = predictScenario(scenarios.portRenumbered);
  const port = '.spec.ports[port=9001,protocol="TCP"]';
  assert.deepEqual(listFindings(report), [`invalid ${port} kubectl-edit`]);
  assert.deepEqual(listFixes(report), [`fold delete ${port}`]);
});

test("duplicate items both have a range, and the live duplicates then need force", () => {
  const report = predictScenario(scenarios.portTwice);
  const [{ kind, desiredRange, related }] = report.findings;
  assert.equal(kind, "duplicate-item");
  assert.match(sliceRange(report.text, desiredRange), /name: admin/);
  assert.match(sliceRange(report.text, related.range), /name: rpc/);
  assert.equal(applyEdits(report.text, findFix(report, "drop").edits), toYaml(scenarios.portOnce.manifest));

  const next = predictScenario(scenarios.portOnce);
  const port = `${API}.ports[containerPort=9000,protocol="TCP"]`;
  assert.deepEqual(listFindings(next), [`deleted ${port} kubectl-create`, `conflict ${port} kubectl-create`]);
  assert.match(findFix(next, "force").deletes[0].before, /^\[{containerPort: 9000, name: "admin"[^{]*$/);
});

test("an equivalent quantity conflicts as a spelling, and is no change for its owner", () => {
  const report = predictScenario(scenarios.spelling);
  const paths = [`${API}.resources.limits.memory`, `${API}.resources.requests.cpu`];
  assert.deepEqual(
    listFindings(report),
    paths.map((path) => `spelling ${path} first`),
  );
  assert.match(applyEdits(report.text, findFix(report, "send-stored").edits), /memory: 1Gi\n.*\n.*cpu: 250m/);
  assert.equal(predictScenario(scenarios.spelling, { manager: "first" }).verdict, "unchanged");
});

test("zero values are owned but absent", () => {
  const report = predictScenario(scenarios.zeros);
  const paths = [".spec.minReadySeconds", `${POD}.hostIPC`, `${API}.args`];
  assert.deepEqual(
    listFindings(report),
    paths.map((path) => `spelling ${path} first`),
  );
  assert.deepEqual(listFixes(report), ["drop ownership", "other-manager unchanged", "force ownership"]);
  assert.equal(findFix(report, "other-manager").manager, "first");
});

test("a key dropped from stringData stays, and no value is shown", () => {
  const { text, live, ...report } = predictScenario(scenarios.stringData, { preview: true });
  assert.deepEqual(listFindings(report), ["stays .data.token"]);
  assert.deepEqual(listFixes(report), ["apply-then-drop delete .data.token"]);
  assert.doesNotMatch(JSON.stringify(report), /tangerine|dGFuZ2VyaW5l|postbox|cG9zdGJveA/);
  assert.match(
    predictScenario(scenarios.stringData, { showSecrets: true }).fixes[0].commands[0],
    /"token":"dGFuZ2VyaW5l"/,
  );
});

test("an entry at a version that the CRD no longer has fails every apply", () => {
  const report = predictScenario(scenarios.removedVersion);
  assert.deepEqual([report.code, listFindings(report)], [500, ["stale-entry .metadata.managedFields[0] setup"]]);
  assert.deepEqual(listFixes(report), ["repoint change"]);
});

test("an entry at a retired built-in version causes no conflict", () => {
  const report = predictScenario(scenarios.retiredVersion);
  assert.equal(report.verdict, "change");
  assert.deepEqual(listFindings(report), [
    "stale-entry .metadata.managedFields[0] setup",
    "stays .metadata.annotations.old",
  ]);
  assert.equal(listFixes(report)[0], "apply-then-drop delete .metadata.annotations.old");
});

test("an empty caBundle is a claim, and force erases the injected one", () => {
  const report = predictScenario(scenarios.caBundle);
  const path = '.webhooks[name="hook.example.org"].clientConfig.caBundle';
  assert.deepEqual(
    report.findings.map(({ kind }) => kind),
    ["deleted", "conflict", "empty-claim"],
  );
  assert.deepEqual(listFixes(report), ["drop unchanged", `force delete ${path}`, "send-stored ownership"]);
  assert.deepEqual(report.fixes[0].findings, [0, 1, 2]);
});

test("an append takes the whole of an atomic list", () => {
  const report = predictScenario(scenarios.appended);
  assert.deepEqual(listFindings(report), [
    "deleted .spec.consumers kubectl-patch",
    "conflict .spec.consumers kubectl-patch",
  ]);
  assert.deepEqual(listFixes(report), ["send-stored ownership", "force delete .spec.consumers", "drop unchanged"]);
});

test("an edit in a dashboard survives a forced sync", () => {
  const report = predictScenario(scenarios.dashboardEdit);
  const path = `${API}.env[name="DEBUG"]`;
  assert.deepEqual([report.verdict, listFindings(report)], ["unchanged", [`unmanaged ${path} node-fetch`]]);
  assert.deepEqual(listFixes(report), [`fold delete ${path}`]);
});

test("a forced apply reports the fields that it takes, and their previous owners", () => {
  const report = predictScenario(scenarios.ignoredManager);
  assert.deepEqual(listFindings(report), [`taken ${API}.image updater`]);
  assert.deepEqual(
    report.transfers.map(({ manager, gains, loses }) => [manager.name, gains, loses]),
    [
      ["sync", [`${API}.image`], []],
      ["updater", [], [`${API}.image`]],
    ],
  );
  assert.match(applyEdits(report.text, findFix(report, "send-stored").edits), /image: billing:6/);
});

test("status is ignored at the main resource, and a fetched object cannot be applied", () => {
  const report = predictScenario(scenarios.status);
  assert.deepEqual(listFindings(report), ["ignored .status"]);
  assert.match(findFix(report, "subresource").commands[0], /--subresource=status/);

  const fetched = toYaml(report.live);
  const [refused] = diff(fetched, fetched, { manager: "operator", schemas: report.schemas, now }).objects;
  assert.deepEqual([refused.code, refused.findings[0].path], [400, ".metadata.managedFields"]);
  assert.equal(refused.fixes[0].verdict, "unchanged");
  assert.doesNotMatch(applyEdits(fetched, refused.fixes[0].edits), /managedFields/);
});

test("a misplaced field has a range and a move fix", () => {
  const report = predictScenario(scenarios.misplaced);
  assert.deepEqual(listFindings(report), [`misplaced-field ${POD}.livenessProbe`]);
  assert.match(sliceRange(report.text, report.findings[0].desiredRange), /^livenessProbe/);
  const moved = applyEdits(report.text, findFix(report, "move").edits);
  assert.equal(
    diff(report.live, moved, { manager: "chart" }).objects[0].summary,
    "This apply adds `containers[api].livenessProbe`.",
  );
});

test("without managedFields the verdict is unknown, and with an empty list before-first-apply conflicts", () => {
  const pasted = predictScenario(scenarios.cleared);
  assert.deepEqual([pasted.verdict, pasted.cause.code, listFindings(pasted)], ["unknown", "no-managed-fields", []]);
  const live = { ...pasted.live, metadata: { ...pasted.live.metadata, managedFields: [] } };
  const [report] = diff(live, pasted.text, { manager: pasted.writer.manager }).objects;
  assert.deepEqual(listFindings(report), [
    "conflict .data.rate before-first-apply",
    "stays .data.burst before-first-apply",
  ]);
  assert.deepEqual(
    report.fixes.flatMap(({ commands }) => commands),
    [],
  );
  assert.deepEqual(listFixes(predictScenario(scenarios.clearedThenForced)), ["fold delete .data.burst"]);
});

test("defaults inside claim templates change nothing for their owner, and are a spelling for another", () => {
  assert.equal(
    predictScenario(scenarios.claimTemplates, { manager: "operator" }).summary,
    "This apply changes nothing.",
  );
  const report = predictScenario(scenarios.claimTemplates);
  assert.deepEqual(listFindings(report), ["spelling .spec.volumeClaimTemplates operator"]);
  assert.equal(listFixes(report)[0], "send-stored ownership");
  assert.match(applyEdits(report.text, report.fixes[0].edits), /volumeMode: Filesystem/);
});
