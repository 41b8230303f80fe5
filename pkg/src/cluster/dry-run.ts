// Asks the API server what it would do with an object, with `--dry-run=server`, which stores nothing.
import type { DryRunResponse } from "fieldlens";
import { type ClusterOptions, formatFlags, listErrorLines, runKubectl } from "./kubectl.js";

export interface DryRunRequest {
  verb: "create" | "replace" | "apply";
  /** The object, as YAML or JSON. */
  text: string;
  namespace?: string | undefined;
  subresource?: string | undefined;
  manager?: string | undefined;
  /** Only for "apply". */
  force?: boolean | undefined;
}

/** Admission also answers `Forbidden`, so the authorizer is recognized by its message. */
const AUTHORIZATION_FAILURE = /User ".*" cannot \w+ resource|\(Unauthorized\)|must be logged in|provide credentials/;
const REJECTION = /^(Error from server|The .* is invalid|error: Apply failed with)/;

/** Returns undefined if the object's kind or namespace does not exist, as before a release has created it. */
export async function sendDryRun(request: DryRunRequest, options: ClusterOptions): Promise<DryRunResponse | undefined> {
  const { verb, text, namespace, subresource, manager, force } = request;
  const args = [
    ...(verb === "apply" ? ["--server-side", `--force-conflicts=${force === true}`] : []),
    ...formatFlags({ namespace, subresource, "field-manager": manager }),
    "--validate=false",
    "--output=json",
    "--filename=-",
  ];
  const { stdout, stderr, error } = await runKubectl(`${verb} --dry-run=server`, args, options, text);
  if (!error) return { accepted: stdout.toString() };
  if (error.code === "absent" || error.code === "unknown-kind") return undefined;
  const message = listErrorLines(stderr).join(" ");
  if (!REJECTION.test(message) || AUTHORIZATION_FAILURE.test(message)) return { failed: message || error.message };
  return { rejected: message.replace(/^Error from server( \(\w+\))?: (error when \w+ "STDIN": )?/, "") };
}
