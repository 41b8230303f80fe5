// The real deploy tools. Each deploys `{ manifests, live, options }` and resolves to its error message, if it fails.
import { execFile, spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { buildDeployDriver, installHelm, installHelm3 } from "../../support/programs.mjs";

const toDocuments = (manifests) => manifests.map((manifest) => `---\n${JSON.stringify(manifest)}\n`).join("");

/** Adds the annotation that Argo CD's repo server adds before the sync engine sees a manifest. */
function addTrackingId(manifest, application) {
  const { apiVersion, kind, metadata } = manifest;
  const group = apiVersion.includes("/") ? apiVersion.split("/")[0] : "";
  const trackingId = `${application}:${group}/${kind}:${metadata.namespace}/${metadata.name}`;
  const annotations = { ...metadata.annotations, "argocd.argoproj.io/tracking-id": trackingId };
  return { ...manifest, metadata: { ...metadata, annotations } };
}

/** Returns the tools by name, and `stop`. They deploy to `cluster`, one deploy at a time. */
export async function startTools(cluster) {
  const directory = mkdtempSync(join(tmpdir(), "fieldlens-deploys-"));
  const env = { ...cluster.env, HOME: directory };
  const [helm3Directory, helm4Directory, driverPath] = await Promise.all([
    installHelm3(),
    installHelm(),
    buildDeployDriver(),
  ]);
  const run = (program, args) =>
    promisify(execFile)(program, args.filter(Boolean), { env, cwd: directory }).then(
      () => undefined,
      (error) => error.stderr || error.message,
    );

  const runKubectl = ({ manifests, options, isServerSide }) => {
    writeFileSync(join(directory, "manifests.yaml"), toDocuments(manifests));
    const manager = options.manager && `--field-manager=${options.manager}`;
    const flags = [`--server-side=${isServerSide}`, options.force && "--force-conflicts", manager];
    return run("kubectl", ["apply", "--filename=manifests.yaml", ...flags]);
  };

  mkdirSync(join(directory, "chart/templates"), { recursive: true });
  writeFileSync(join(directory, "chart/Chart.yaml"), "{apiVersion: v2, name: chart, version: 1.0.0}\n");
  const runHelm = (binDirectory, { manifests, options }) => {
    writeFileSync(join(directory, "chart/templates/all.yaml"), toDocuments(manifests));
    const flags = [
      options.serverSide && "--server-side=true",
      options.force && "--force-conflicts",
      options.takeOwnership && "--take-ownership",
    ];
    const args = ["upgrade", "--install", options.release, "./chart", `--namespace=${options.namespace}`, ...flags];
    return run(join(binDirectory, "helm"), args);
  };

  const driver = spawn(driverPath, { env, stdio: ["pipe", "pipe", "ignore"] });
  const responses = createInterface({ input: driver.stdout })[Symbol.asyncIterator]();
  const runDriver = async (tool, { manifests, live, options: { release, namespace }, isServerSide }) => {
    const request = { tool, release, namespace, manifests, live, serverSide: isServerSide, prune: true };
    driver.stdin.write(`${JSON.stringify(request)}\n`);
    const { value, done } = await responses.next();
    if (done) throw new Error("the deploy driver has exited");
    return JSON.parse(value).error;
  };

  return {
    tools: {
      kubectl: runKubectl,
      helm3: (deploy) => runHelm(helm3Directory, deploy),
      helm4: (deploy) => runHelm(helm4Directory, deploy),
      flux: (deploy) => runDriver("flux", deploy),
      argocd: (deploy) => {
        const manifests = deploy.manifests.map((manifest) => addTrackingId(manifest, deploy.options.release));
        return runDriver("argocd", { ...deploy, manifests });
      },
    },
    runShellCommand: (command) => run("sh", ["-c", command]),
    stop() {
      driver.kill();
      rmSync(directory, { recursive: true, force: true });
    },
  };
}
