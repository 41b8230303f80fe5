// Deploys random releases with real tools, edits them in between, and checks each prediction and each fix.
import { applyEdits } from "fieldlens";
import { parseAllDocuments } from "yaml";
import { createRandom } from "../harness/random.mjs";
import {
  FAILED_CLEANUP,
  findMismatch,
  findUnlistedLoss,
  formatManifests,
  isRejected,
  predictDeploy,
} from "./compare.mjs";
import { editObject, readHelmRecords, readObjects, restoreObjects, sendRequest } from "./objects.mjs";
import { createRelease, WIDGET_CRD } from "./releases.mjs";
import { SCENARIOS } from "./scenarios.mjs";
import { startTools } from "./tools.mjs";

const REVISION_COUNT = 5;
const EDIT_PROBABILITY = 0.5;

/** Prepares `cluster`, and returns `runHistory` and `stop`. `onDeploy` receives each deploy with its `mismatch`. */
export async function startCampaign(cluster, onDeploy) {
  cluster.kubectl(["apply", "--server-side", "--filename=-"], { input: JSON.stringify(WIDGET_CRD) });
  cluster.kubectl(["wait", "--for=condition=Established", `crd/${WIDGET_CRD.metadata.name}`]);
  const { tools, runShellCommand, stop } = await startTools(cluster);

  async function runHistory(scenario, seed) {
    const random = createRandom("deploys", scenario, seed);
    const namespace = `${scenario}-${seed}`;
    await sendRequest(cluster, "POST", "/api/v1/namespaces", { body: { metadata: { name: namespace } } });
    const { policies, getStep } = SCENARIOS[scenario];
    const { kinds, createRevision } = createRelease(random, namespace, policies);
    const readLive = () => readObjects(cluster, kinds, namespace);
    const readState = async ({ preset }) => [
      ...(await readLive()),
      ...(preset === "helm" ? await readHelmRecords(cluster, namespace) : []),
    ];

    /** Runs the tool, and returns the deploy with its result. */
    async function runDeploy(request) {
      const deploy = { ...request, live: await readLive() };
      const report = predictDeploy(deploy, { allFixes: true });
      deploy.error = await tools[deploy.tool](deploy);
      // Flux reconciles again after this failure, and each attempt gets past at least one more object.
      for (let retryCount = 0; retryCount < kinds.length && deploy.error?.includes(FAILED_CLEANUP); retryCount++) {
        deploy.isRetried = true;
        deploy.error = await tools[deploy.tool]({ ...deploy, live: await readLive() });
      }
      deploy.after = await readLive();
      return { deploy, report, mismatch: findMismatch(deploy, report) };
    }

    /** Carries out one fix of the deploy `request`, whose live objects have been restored. */
    async function runFix(request, objectIndex, fixIndex) {
      const live = await readLive();
      const { fixes, object } = predictDeploy({ ...request, live }, { allFixes: true }).objects[objectIndex];
      const fix = fixes[fixIndex];
      for (const command of fix.commands) {
        const error = await runShellCommand(command);
        if (error) return onDeploy({ ...request, live, fix }, `the command of the fix fails: ${error}`);
      }
      const manifests = parseAllDocuments(applyEdits(formatManifests(request.manifests), fix.edits)).map((it) =>
        it.toJS(),
      );
      const fixed = applyFixOptions({ ...request, id: `${request.id}/${object.kind}/${fix.kind}`, manifests }, fix);
      const { deploy, report, mismatch } = await runDeploy(fixed);
      const [before, after, manifest] = [live, deploy.after, manifests].map((list) =>
        list.find(({ kind }) => kind === object.kind),
      );
      const loss = !deploy.error && before && findUnlistedLoss(fix, { before, after, manifest });
      const isIneffective = !isRejected(fix) && isRejected(report.objects[objectIndex]);
      const fixMismatch = loss ? `the fix loses ${loss} without listing it` : isIneffective && "the fix does not work";
      onDeploy({ ...deploy, fix }, mismatch ?? (fixMismatch || undefined));
    }

    let previous;
    for (let index = 0; index < REVISION_COUNT; index++) {
      const step = getStep(index, random);
      const options = { ...step.options, namespace, kubernetesVersion: cluster.kubernetesVersion };
      const request = { ...step, id: `${namespace}/${index}`, options, manifests: createRevision(), previous };
      const initialState = await readState(options);
      const { deploy, report, mismatch } = await runDeploy(request);
      onDeploy(deploy, mismatch);

      const fixes = report.objects.flatMap(({ fixes }, objectIndex) =>
        fixes.map((_, fixIndex) => [objectIndex, fixIndex]),
      );
      const finalState = fixes.length > 0 && (await readState(options));
      for (const [objectIndex, fixIndex] of fixes) {
        await restoreObjects(cluster, await readState(options), initialState);
        await runFix(request, objectIndex, fixIndex);
      }
      // After a failure, the release continues from the state before it.
      const nextState = deploy.error ? initialState : finalState;
      if (nextState) await restoreObjects(cluster, await readState(options), nextState);
      if (!deploy.error && options.preset === "helm") previous = request.manifests;
      for (const object of await readLive()) {
        if (random.chance(EDIT_PROBABILITY)) await editObject(cluster, random, object);
      }
    }
  }
  return { runHistory, stop };
}

/** Returns `request` with the flags that `fix` asks for. */
function applyFixOptions(request, { force, manager, serverSide, takeOwnership }) {
  const changes = Object.entries({ force, manager, serverSide, takeOwnership }).filter(([, value]) => value);
  return {
    ...request,
    tool: serverSide && request.tool === "helm3" ? "helm4" : request.tool,
    isServerSide: serverSide ?? request.isServerSide,
    options: { ...request.options, ...Object.fromEntries(changes) },
  };
}
