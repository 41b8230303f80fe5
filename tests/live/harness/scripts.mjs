// Scripted histories, for the rules that random histories rarely cover.
import { readdirSync, readFileSync } from "node:fs";
import mergePatch from "json-merge-patch";
import { parse } from "yaml";
import { createCatalog } from "./catalog.mjs";
import { findAllocatedPointers, findWriteMismatch } from "./compare.mjs";
import { BUILT_IN_KINDS } from "./kinds.mjs";
import { getIdentity } from "./manifests.mjs";
import { Subject } from "./subject.mjs";

const SCRIPT_DIRECTORY = new URL("../scripts/", import.meta.url);

/** `apply` and `create` are merged into the kind's minimal manifest; `part` is applied with only the identity. */
function createStep(kind, { apply, create, part, merge, strategic, as = "alpha", to, at }) {
  const { apiVersion, minimalManifest } =
    kind.versions.find((version) => version.apiVersion === at) ?? kind.versions[0];
  const step = { apiVersion, manager: as, subresource: to };
  const applyMergePatch = (base, patch) => mergePatch.apply(structuredClone(base), structuredClone(patch));
  if (merge) return { ...step, verb: "patch", patchType: "merge", body: merge };
  if (strategic) return { ...step, verb: "patch", patchType: "strategic", body: strategic };
  if (create) return { ...step, verb: "update", body: applyMergePatch(minimalManifest, create) };
  const { metadata, ...identity } = getIdentity(minimalManifest);
  const body = part
    ? { ...identity, ...part, metadata: { ...metadata, ...part.metadata } }
    : applyMergePatch(minimalManifest, apply);
  return { ...step, verb: "apply", force: true, body };
}

async function runScript(cluster, engine, kind, { about, steps }) {
  const subject = new Subject(cluster, kind);
  const results = [];
  for (const [index, scriptStep] of steps.entries()) {
    const step = createStep(kind, scriptStep);
    const { fixture: recorded, seconds } = await subject.write(step, await subject.read(step.apiVersion));
    const ignore = findAllocatedPointers(kind, recorded);
    const candidates = seconds.map((now) => {
      const fixture = { id: `${kind.name}: ${about}#${index + 1}`, ...recorded, now, ...(ignore.length && { ignore }) };
      return { fixture, problem: findWriteMismatch(engine, fixture)?.detail };
    });
    const result = candidates.find(({ problem }) => !problem) ?? candidates[0];
    const { code, message } = recorded.expect;
    if ((code < 300 ? undefined : code) !== scriptStep.refused)
      result.problem = `the server returned ${code} ${message}`;
    results.push(result);
  }
  return results;
}

/** For each script, its writes as `{ fixture, problem }`. */
export async function runScripts(cluster, engine) {
  const catalog = createCatalog(cluster);
  const files = readdirSync(SCRIPT_DIRECTORY).map((name) => readFileSync(new URL(name, SCRIPT_DIRECTORY), "utf8"));
  const scripts = files.flatMap((text) => parse(text, { merge: true }));
  const loadKind = (script) => catalog.loadBuiltInKind(BUILT_IN_KINDS.find(({ name }) => name === script.kind));
  return Promise.all(scripts.map(async (script) => runScript(cluster, engine, await loadKind(script), script)));
}
