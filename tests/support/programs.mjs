// Real programs that tests run against. Each function resolves to the directory that holds them.
import { installFromCondaForge } from "../../scripts/lib/conda.mjs";
import { buildGoProgram, QUICK_COMPILE_FLAG } from "../../scripts/lib/go.mjs";

export const installHelm = () =>
  installFromCondaForge({ name: "helm-4", program: "helm", packages: ["kubernetes-helm=4"] });

/** code-server's launcher takes `node` from PATH, so put this directory first on it. */
export const installCodeServer = () =>
  installFromCondaForge({ name: "code-server-4.114", program: "code-server", packages: ["code-server=4.114"] });

export const installHelm3 = () =>
  installFromCondaForge({ name: "helm-3", program: "helm", packages: ["kubernetes-helm=3"] });

/**
 * The path of the program that runs Flux's and Argo CD's libraries. The API server records some of Argo CD's requests
 * under the name of the program, so it has that of Argo CD's controller.
 */
export const buildDeployDriver = () =>
  buildGoProgram({
    name: "argocd-application-controller",
    directory: "tests/programs/deploy-driver",
    flags: [QUICK_COMPILE_FLAG, "-ldflags=-s -w"],
  });
