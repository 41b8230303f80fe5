// A repository with a Helm chart and Kustomize overlays, and its deployment to a test cluster.
import { execFileSync } from "node:child_process";
import { delimiter } from "node:path";
import { installHelm } from "./programs.mjs";

const createDeployment = (name, replicas, image) => `apiVersion: apps/v1
kind: Deployment
metadata:
  name: ${name}
spec:
  replicas: ${replicas}
  selector:
    matchLabels:
      app: ${name}
  template:
    metadata:
      labels:
        app: ${name}
    spec:
      containers:
        - name: app
          image: ${image}
`;

/** Keeps its password through `lookup`. */
const SECRET_TEMPLATE = `apiVersion: v1
kind: Secret
metadata:
  name: store
data:
  {{- $live := lookup "v1" "Secret" .Release.Namespace "store" }}
  password: {{ if $live }}{{ $live.data.password }}{{ else }}{{ randAlphaNum 12 | b64enc }}{{ end }}
`;

const CLAIM_TEMPLATE = `{{- if .Values.persistence }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
{{- end }}
`;

export const RENDER_FILES = {
  "chart/Chart.yaml": "apiVersion: v2\nname: store\nversion: 1.0.0\n",
  "chart/values.yaml":
    "# Defaults for the store.\nreplicaCount: 2\nimage:\n  repository: store\n  tag: v1\npersistence: true\n",
  "chart/templates/deployment.yaml": createDeployment(
    "store",
    "{{ .Values.replicaCount }}",
    '"{{ .Values.image.repository }}:{{ .Values.image.tag }}"',
  ),
  "chart/templates/secret.yaml": SECRET_TEMPLATE,
  "chart/templates/claim.yaml": CLAIM_TEMPLATE,
  "base/kustomization.yaml": "resources:\n  - api.yaml\n",
  "base/api.yaml": createDeployment("api", 1, "api"),
  "prod/kustomization.yaml": `namespace: prod
namePrefix: prod-
resources:
  - ../base
images:
  - name: api
    newTag: 3.1.0
patches:
  - path: replicas.yaml
`,
  "prod/replicas.yaml": "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: api\nspec:\n  replicas: 4\n",
};

/** Returns the environment of `cluster` with Helm on PATH. */
export async function getRenderEnvironment(cluster) {
  return { ...cluster.env, PATH: (await installHelm()) + delimiter + cluster.env.PATH };
}

/** Returns the real deploy commands for the `RENDER_FILES` in `directory`. Each throws if the deploy fails. */
export function createDeployer(directory, env) {
  const runProgram = (program, args) =>
    execFileSync(program, args, { cwd: directory, env, encoding: "utf8", stdio: "pipe" });
  return {
    upgradeChart: (...flags) =>
      runProgram("helm", ["upgrade", "--install", "store", "chart", "--namespace=store", ...flags]),
    applyOverlay: (path = "prod") => runProgram("kubectl", ["apply", "--server-side", `--kustomize=${path}`]),
  };
}

/** Deploys the chart and the overlay, and lets an autoscaler scale both Deployments to 7, so that both deploys conflict. */
export function deployAndScale(cluster, deployer) {
  for (const namespace of ["store", "prod"]) cluster.kubectl(["create", "namespace", namespace]);
  deployer.upgradeChart();
  deployer.applyOverlay();
  for (const [namespace, name] of [
    ["store", "store"],
    ["prod", "prod-api"],
  ]) {
    const flags = ["--subresource=scale", "--field-manager=kube-controller-manager", '--patch={"spec":{"replicas":7}}'];
    cluster.kubectl(["patch", `deployment/${name}`, `--namespace=${namespace}`, ...flags]);
  }
}
