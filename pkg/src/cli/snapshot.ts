import { createSnapshot } from "fieldlens";
import { readClusterState } from "./cluster.js";
import { CLUSTER_FLAGS, defineCommand, HELM_UPGRADE_FLAGS, RENDER_FLAGS } from "./command.js";
import { CliError, EXIT_BAD_INPUT } from "./errors.js";
import { reportBadInput, updateExitCode } from "./files.js";
import { listManifestObjects } from "./live.js";
import { readManifests } from "./manifests.js";
import { escapeData, print, printNote } from "./terminal.js";

export const run = defineCommand({
  name: "snapshot",
  usage: ["[MANIFEST...] > FILE", "-k DIR > FILE", "--release NAME --chart CHART [-f VALUES] > FILE"],
  about: `Reads from the cluster what a later \`diff --live FILE\` needs for the manifests, and prints it as YAML: their live
objects, the rest of the release, CRDs and the server's version. It records each object that is absent or cannot be read.
Secret values are replaced with placeholders.

Exits 0 if every object was read, is absent or is forbidden, and 3 otherwise.`,
  examples: [
    "$0 snapshot manifests/ > snapshot.yaml",
    "$0 snapshot --release shop --chart ./chart -n shop > snapshot.yaml",
    "$0 diff --live snapshot.yaml manifests/",
  ],
  flags: ["filename", ...RENDER_FLAGS, ...HELM_UPGRADE_FLAGS, "release", "preset", ...CLUSTER_FLAGS, "show-secrets"],
  overrides: {
    cluster: { help: "Always on" },
    "show-secrets": { help: "Keep the values of Secrets, so that diff can compare them" },
  },
  bare: true,
  async run(operands, options) {
    const { files, preset } = await readManifests(operands, { ...options, cluster: true });
    const manifests = listManifestObjects(files, reportBadInput);
    if (manifests.length === 0) throw new CliError("the manifests have no Kubernetes object");
    const { header, isClientSide: _, ...state } = await readClusterState(manifests, { preset, ...options });
    const failures = header.missing.filter(({ reason }) => reason === "denied" || reason === "failed");
    for (const [message, records] of Map.groupBy(failures, (failure) => failure.message)) {
      printNote(
        `recorded as unknown: ${records.map(({ kind, name }) => `${kind} ${name}`.trim()).join(", ")}: ${message}`,
      );
    }
    const redacted = options["show-secrets"] !== true;
    const text = createSnapshot({ ...state, header: { ...header, time: new Date().toISOString(), redacted } });
    await print(escapeData(text.replace(/\n$/, "")));
    return updateExitCode(failures.some(({ reason }) => reason === "failed") ? EXIT_BAD_INPUT : 0);
  },
});
