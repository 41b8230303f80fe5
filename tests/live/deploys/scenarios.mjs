// The sequences of tools and options with which a release is deployed.
const HELM_POLICIES = [{ "helm.sh/resource-policy": "keep" }];
const ARGO_POLICIES = ["Prune=false", "Replace=true", "Force=true", "Force=true,Replace=true"].map((options) => ({
  "argocd.argoproj.io/sync-options": options,
}));
const FLUX_POLICIES = [
  ["force", "enabled"],
  ["force", "enabled"],
  ["ssa", "Merge"],
  ["ssa", "IfNotPresent"],
  ["prune", "disabled"],
].map(([key, value]) => ({ [`kustomize.toolkit.fluxcd.io/${key}`]: value }));

/** `isServerSide` configures the real tool, and `options` are what its user would pass to `diff`. */
const createStep = (tool, isServerSide, options) => ({ tool, isServerSide, options });

const kubectl = (serverSide, options) =>
  createStep("kubectl", serverSide, { preset: "kubectl", serverSide, ...options });
const helm = (tool, options) => createStep(tool, undefined, { preset: "helm", release: "shop", ...options });
// Only the live objects of a later revision show that Helm 3 deploys.
const helm3 = (index) => helm("helm3", index === 0 && { serverSide: false });
const argocd = (isServerSide, options) =>
  createStep("argocd", isServerSide, { preset: "argocd", release: "shop", prune: true, ...options });
const flux = () => createStep("flux", true, { preset: "flux", release: "shop" });

/** By name: the annotations that objects may have, and the step for the revision at an index. */
export const SCENARIOS = {
  "kubectl-client-side": { policies: [], getStep: () => kubectl(false) },
  "kubectl-to-server-side": {
    policies: [],
    getStep: (index, random) => (index < 1 ? kubectl(false) : kubectl(true, { force: random.chance(0.6) })),
  },
  helm3: { policies: HELM_POLICIES, getStep: helm3 },
  "helm3-to-helm4": { policies: HELM_POLICIES, getStep: (index) => (index < 1 ? helm3(index) : helm("helm4")) },
  "helm3-to-server-side": {
    policies: HELM_POLICIES,
    getStep: (index) => (index < 2 ? helm3(index) : helm("helm4", { serverSide: true, force: true })),
  },
  helm4: { policies: HELM_POLICIES, getStep: (_, random) => helm("helm4", { force: random.chance(0.5) }) },
  argocd: { policies: ARGO_POLICIES, getStep: () => argocd(false) },
  "argocd-to-server-side": {
    policies: ARGO_POLICIES,
    getStep: (index) => (index < 2 ? argocd(false) : argocd(true, { serverSide: true })),
  },
  flux: { policies: FLUX_POLICIES, getStep: flux },
  "kubectl-to-flux": { policies: FLUX_POLICIES, getStep: (index) => (index < 1 ? kubectl(false) : flux()) },
};

/** Returns the Kustomization that configures a deploy with Flux. */
export function createKustomization({ release, namespace }) {
  return {
    apiVersion: "kustomize.toolkit.fluxcd.io/v1",
    kind: "Kustomization",
    metadata: { name: release, namespace },
    spec: { prune: true },
  };
}
