// Creates CRDs on a test server, and compares the engine's outcomes with its responses.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

export const CRD_COLLECTION = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
/** For this long after a CRD is established, the server delays every create of its kind. */
const CREATE_DELAY_MS = 5000;

/** A cluster-scoped CRD of kind Sample. `schemas` maps version names to root schemas; the first is stored. */
export function createDefinition(group, schemas, versionOptions = {}) {
  const versions = Object.entries(schemas).map(([name, openAPIV3Schema], index) => ({
    name,
    served: true,
    storage: index === 0,
    schema: { openAPIV3Schema },
    ...versionOptions,
  }));
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `samples.${group}` },
    spec: { group, scope: "Cluster", names: { kind: "Sample", plural: "samples" }, versions },
  };
}

/** Replaces the expressions that `causes` name with trivial ones. A generated rule can be ill-typed or too costly. */
function disableRejectedRules(definition, causes) {
  const rulePath =
    /^spec\.(?:validation|versions\[0\]\.schema)\.(.+x-kubernetes-validations\[\d+\])\.(?:rule|messageExpression)$/;
  const paths = causes.flatMap(({ field }) => rulePath.exec(field)?.[1] ?? []);
  assert.notEqual(paths.length, 0, JSON.stringify(causes).slice(0, 2000));
  for (const path of paths) {
    const rule = path.match(/[^.[\]]+/g).reduce((node, key) => node[key], definition.spec.versions[0].schema);
    Object.assign(rule, { rule: "true", messageExpression: undefined, optionalOldSelf: undefined });
  }
}

/** Creates `definitions`, without the rules that the server rejects, and returns them. */
export async function installDefinitions(cluster, definitions) {
  for (const body of definitions) {
    for (;;) {
      const response = await cluster.request("POST", CRD_COLLECTION, { body });
      if (response.code === 201) break;
      assert.equal(response.code, 422, response.text);
      disableRejectedRules(body, response.json.details.causes);
    }
  }
  cluster.kubectl(["wait", "--for=condition=Established", ...definitions.map((crd) => `crd/${crd.metadata.name}`)]);
  await sleep(CREATE_DELAY_MS);
  return definitions;
}

const formatCauses = (causes) => [...new Set(causes.map(({ field, reason }) => `${field} ${reason}`))].sort();

/**
 * Compares `outcome` with the server's `response`, and returns a description of the difference, if any.
 * `hasExactCauses(causes)` says whether all of the server's causes are expected. Otherwise one is enough.
 */
export function findMismatch(outcome, response, hasExactCauses) {
  const isAccepted = response.code < 300;
  if (isAccepted && outcome.ok) return undefined;
  if (isAccepted) return `false refusal: ${outcome.message}`;
  const { message, details } = response.json;
  if (outcome.ok) return `missed refusal: ${message}`;
  if (outcome.code !== response.code) return `code ${outcome.code}, expected ${response.code}: ${message}`;
  if (response.code !== 422) return undefined;

  const causes = details.causes.filter((cause) => !cause.message.includes("some validation rules were not checked"));
  const [actual, expected] = [formatCauses(outcome.causes), formatCauses(causes)];
  const isMatch = hasExactCauses(causes)
    ? actual.join() === expected.join()
    : actual.some((cause) => expected.includes(cause));
  return isMatch ? undefined : `causes ${actual.join(", ")}; expected ${expected.join(", ")}`;
}

/** Counts the comparisons of one campaign, and collects the mismatches. */
export class Tally {
  counts = { accepted: 0, refused: 0, unchecked: 0 };
  mismatches = [];

  record(outcome, response, input, hasExactCauses = () => true) {
    this.counts[response.code < 300 ? "accepted" : "refused"]++;
    const mismatch = findMismatch(outcome, response, hasExactCauses);
    // With an unchecked rule, the engine claims only that its own refusal is right.
    const isUnchecked = outcome.caveats.some(({ code }) => code === "unchecked-rule");
    if (mismatch && isUnchecked && response.code >= 300) this.counts.unchecked++;
    else if (mismatch) this.mismatches.push(`${mismatch}\n  ${JSON.stringify(input)}`);
  }
}
