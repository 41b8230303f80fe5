// The page's examples: what happened to an object, and the manifest that is about to be applied to it.
import { setTimeout } from "node:timers/promises";

export const WITH_MANAGED_FIELDS = ["-o", "yaml", "--show-managed-fields"];
/** managedFields has times in whole seconds. */
const WRITE_INTERVAL_MS = 3000;

const indent = (text, width) => text.replace(/^(?=.)/gm, " ".repeat(width));

/** `metadata`, `spec`, `pod` and `container` are additional lines for those sections. */
function formatDeployment(name, { tag = "1.4.0", metadata = "", spec = "", pod = "", container = "" }) {
  return `apiVersion: apps/v1
kind: Deployment
metadata:
  name: ${name}
  namespace: shop
${indent(metadata, 2)}spec:
${indent(spec, 2)}  selector:
    matchLabels:
      app: ${name}
  template:
    metadata:
      labels:
        app: ${name}
    spec:
${indent(pod, 6)}      containers:
      - name: app
        image: shop/${name}:${tag}
${indent(container, 8)}`;
}

const formatConfigMap = (data) => `apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  namespace: shop
data:
  currency: EUR
  log-level: info
${data}`;

const formatSecret = (data) => `apiVersion: v1
kind: Secret
metadata:
  name: database
  namespace: shop
stringData:
  username: shop
  password: example-password
${data}`;

const formatWebhook = (seconds) => `apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: shop-policy
webhooks:
- name: policy.shop.example
  admissionReviewVersions: [v1]
  sideEffects: None
  timeoutSeconds: ${seconds}
  clientConfig:
    caBundle: ""
    service:
      name: policy
      namespace: shop
`;

const TEAM = "labels:\n  team: storefront\n";
const PORT = "ports:\n- containerPort: 8080\n";
const RESOURCES = "resources:\n  requests:\n    cpu: 0.5\n    memory: 2048Mi\n";
const HELM = `labels:
  app.kubernetes.io/managed-by: Helm
annotations:
  meta.helm.sh/release-name: shop
  meta.helm.sh/release-namespace: shop
`;

export const scenarios = [
  {
    title: "Upgrade after a scale",
    description:
      "Helm installed this Deployment with 2 replicas, and someone scaled it to 5 by hand. Now the chart ships a new image.",
    history({ kubectl, apply }) {
      apply("helm", formatDeployment("web", { metadata: HELM, spec: "replicas: 2\n", container: PORT }));
      kubectl(["scale", "deployment/web", "--replicas", "5"]);
      apply("platform", formatDeployment("web", { metadata: TEAM }).replace(/ {4}spec:[\s\S]*/, ""));
    },
    manifest: formatDeployment("web", { tag: "1.5.0", spec: "replicas: 2\n", container: PORT }),
    manager: "helm",
  },
  {
    title: "Six pods become one",
    description: "The manifest drops replicas to make way for an autoscaler, which has not written the field yet.",
    history: ({ apply }) => apply("ci", formatDeployment("cart", { spec: "replicas: 6\n" })),
    manifest: formatDeployment("cart", {}),
  },
  {
    title: "A key that won't go",
    description:
      "This ConfigMap moved from client-side apply to a pipeline. The key legacy-checkout is now deleted from Git.",
    async history({ kubectl, request }) {
      const body = formatConfigMap("  legacy-checkout: enabled\n");
      kubectl(["apply", "-f-"], body);
      // A bare request, since kubectl's own server-side apply would migrate the client-side entry.
      const options = { body, type: "application/apply-patch+yaml", query: { fieldManager: "pipeline" } };
      await request("PATCH", "/api/v1/namespaces/shop/configmaps/settings", options);
    },
    manifest: formatConfigMap(""),
    manager: "pipeline",
  },
  {
    title: "A patch that wipes",
    description: "A script applies only the new image, under the same manager that applied the whole Deployment.",
    history({ apply }) {
      const pod = "hostNetwork: true\ntolerations:\n- key: dedicated\n  operator: Exists\n";
      apply("deployer", formatDeployment("search", { pod, container: "args: [--index=products, --shards=4]\n" }));
    },
    manifest: formatDeployment("search", { tag: "1.5.0" }),
  },
  {
    title: "Probe with two handlers",
    description:
      "The probe changes from tcpSocket to httpGet. The manager that first installed the object is long gone.",
    history({ apply }) {
      const before = formatDeployment("api", { container: "readinessProbe:\n  tcpSocket:\n    port: 8080\n" });
      apply("bootstrap", before);
      apply("argocd-controller", before);
    },
    manifest: formatDeployment("api", { container: "readinessProbe:\n  httpGet:\n    path: /ready\n    port: 8080\n" }),
    manager: "argocd-controller",
  },
  {
    title: "0.5 is not 500m",
    description: "A pipeline takes over from Terraform, with the very same manifest.",
    history: ({ apply }) => apply("Terraform", formatDeployment("worker", { container: RESOURCES })),
    manifest: formatDeployment("worker", { container: RESOURCES }),
    manager: "ci",
  },
  {
    title: "An empty caBundle",
    description: "The manifest leaves caBundle empty for cert-manager to fill in, which it has.",
    history({ kubectl, apply }) {
      apply("ci", formatWebhook(5));
      const inject = [{ op: "add", path: "/webhooks/0/clientConfig/caBundle", value: btoa("an example certificate") }];
      const flags = ["--field-manager", "cert-manager-cainjector", "--type", "json", "-p", JSON.stringify(inject)];
      kubectl(["patch", "validatingwebhookconfiguration/shop-policy", ...flags]);
    },
    manifest: formatWebhook(10),
  },
  {
    title: "A Secret key stays",
    description: "The key old-token is removed from a Secret that is written through stringData.",
    history: ({ apply }) => apply("ci", formatSecret("  old-token: example-token\n")),
    manifest: formatSecret(""),
  },
  {
    title: "An apply error",
    description: "A CI job failed, and its log was pasted here. The live object supplies the values.",
    history({ kubectl, apply }) {
      const manifest = formatDeployment("checkout", { spec: "replicas: 2\n" });
      apply("ci", manifest);
      kubectl(["scale", "deployment/checkout", "--replicas", "6"]);
      kubectl(["set", "image", "deployment/checkout", "app=shop/checkout:1.4.1-hotfix"]);
      const live = kubectl(["get", "deployment/checkout", ...WITH_MANAGED_FIELDS]);
      try {
        apply("ci", manifest);
      } catch ({ stderr }) {
        return { live, errorLog: stderr };
      }
      throw new Error("expected the second apply to conflict");
    },
    manager: "ci",
  },
  {
    title: "A watch stream",
    description: "Argo CD applies 2 replicas, and an autoscaler scales the Deployment up again after each sync.",
    async history({ kubectl, request }) {
      const flags = ["--server-side", "--force-conflicts", "--field-manager", "argocd-controller", "-f-"];
      const sync = () => kubectl(["apply", ...flags], formatDeployment("catalog", { spec: "replicas: 2\n" }));
      const scale = (replicas) => () =>
        request("PATCH", "/apis/apps/v1/namespaces/shop/deployments/catalog/scale", {
          body: JSON.stringify({ spec: { replicas } }),
          type: "application/merge-patch+json",
          query: { fieldManager: "kube-controller-manager" },
        });
      const label = () => kubectl(["label", "deployment/catalog", "team=storefront"]);
      const revisions = [];
      for (const write of [sync, scale(5), sync, scale(6), label, sync, scale(5), sync]) {
        await write();
        revisions.push(kubectl(["get", "deployment/catalog", ...WITH_MANAGED_FIELDS]));
        await setTimeout(WRITE_INTERVAL_MS);
      }
      return { watchStream: revisions.join("---\n") };
    },
  },
];
