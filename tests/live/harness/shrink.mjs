// Shrinks a history that ends in a mismatch to a minimal reproduction, by replaying it.
import { compareWrite } from "./compare.mjs";
import { runStep } from "./history.mjs";
import { Subject } from "./subject.mjs";
import { getAt, listPaths, setAt } from "./tree.mjs";

const REQUIRED_PATH = /^(apiVersion|kind|metadata|metadata\.(name|resourceVersion))$|managedFields\.\d+\./;
const MAX_REPETITIONS = 40;

/** Runs all but the last step on a new object, and returns a function that sends the last. */
async function prepareLastStep(cluster, kind, steps) {
  const subject = new Subject(cluster, kind);
  const readAndRunStep = async (step, options) => runStep(subject, step, await subject.read(step.apiVersion), options);
  for (const step of steps.slice(0, -1)) await readAndRunStep(step);
  return (options) => readAndRunStep(steps.at(-1), options);
}

/** Whether repeated dry runs of the last step both match and mismatch the engine's prediction. */
export async function isNondeterministic({ cluster, engine, kind, steps }) {
  const last = { ...steps.at(-1), pause: false };
  if (last.subresource === "scale" || last.verb === "kubectl-apply") return false;
  const sendLastStep = await prepareLastStep(cluster, kind, [...steps.slice(0, -1), last]);
  const agreements = new Set();
  for (let count = 0; count < MAX_REPETITIONS && agreements.size < 2; count++) {
    agreements.add(!compareWrite(engine, kind, await sendLastStep({ dryRun: true })).mismatch);
  }
  return agreements.size === 2;
}

export async function shrinkHistory({ cluster, engine, kind, steps: original, result: originalResult, budget }) {
  let [steps, smallestResult, remainingBudget] = [original, originalResult, budget];
  async function keepIfFailing(candidate) {
    if (remainingBudget-- <= 0) return false;
    const result = compareWrite(engine, kind, await (await prepareLastStep(cluster, kind, candidate))());
    if (result.mismatch?.signature !== originalResult.mismatch.signature) return false;
    [steps, smallestResult] = [candidate, result];
    return true;
  }

  // A mismatch that depends on pauses would take minutes to shrink, so it is returned unchanged.
  if (!(await keepIfFailing(steps.map((step) => ({ ...step, pause: false }))))) return smallestResult;
  if (!(await keepIfFailing(steps.slice(-1))) && steps.length > 2) await keepIfFailing([steps[0], steps.at(-1)]);
  for (let index = steps.length - 2; index >= 0; index--) await keepIfFailing(steps.toSpliced(index, 1));

  // Removes each path from all bodies at once, largest value first.
  const tried = new Set();
  while (remainingBudget > 0) {
    const pathsWithSize = steps.flatMap(({ body }) =>
      listPaths(body).map((path) => [JSON.stringify(getAt(body, path)).length, path]),
    );
    const untried = pathsWithSize.filter(
      ([, path]) => !tried.has(path.join(".")) && !REQUIRED_PATH.test(path.join(".")),
    );
    if (untried.length === 0) break;
    const [, path] = untried.reduce((a, b) => (b[0] > a[0] ? b : a));
    const candidate = structuredClone(steps);
    for (const { body } of candidate) if (getAt(body, path) !== undefined) setAt(body, path, undefined);
    if (!(await keepIfFailing(candidate))) tried.add(path.join("."));
  }
  return smallestResult;
}
