// Generates the successive revisions of a random release.
export const WIDGET_CRD = {
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: "widgets.deploys.example.com" },
  spec: {
    group: "deploys.example.com",
    scope: "Namespaced",
    names: { plural: "widgets", kind: "Widget" },
    versions: [
      {
        name: "v1",
        served: true,
        storage: true,
        schema: {
          openAPIV3Schema: {
            type: "object",
            properties: {
              spec: {
                type: "object",
                properties: {
                  size: { type: "integer", default: 1 },
                  settings: { type: "object", additionalProperties: { type: "string" } },
                  tags: { type: "array", items: { type: "string" } },
                  parts: {
                    type: "array",
                    "x-kubernetes-list-type": "map",
                    "x-kubernetes-list-map-keys": ["name"],
                    items: {
                      type: "object",
                      required: ["name"],
                      properties: { name: { type: "string" }, value: { type: "string" } },
                    },
                  },
                },
              },
            },
          },
        },
      },
    ],
  },
};

const SELECTOR = { matchLabels: { app: "web" } };
const KEEP_PROBABILITY = 0.75;

/** Returns `choose(key, values)`, which usually repeats its previous choice for `key`, and helpers built on it. */
function createChooser(random, choices, prefix) {
  const choose = (key, values) => {
    const id = `${prefix}/${key}`;
    if (!choices.has(id) || !random.chance(KEEP_PROBABILITY)) choices.set(id, random.between(0, values.length - 1));
    return values[choices.get(id)];
  };
  /** A map with some of `keys`, or undefined. */
  const chooseMap = (key, keys) => {
    const entries = keys.map((name) => [name, choose(`${key}.${name}`, [undefined, "a", "b"])]);
    const present = entries.filter(([, value]) => value);
    return present.length > 0 ? Object.fromEntries(present) : undefined;
  };
  /** Some of `items`, in either order, or undefined. */
  const chooseList = (key, items) => {
    const present = items.filter((item, index) => item && choose(`${key}.${index}`, [true, true, false]));
    if (choose(`${key}.isReversed`, [false, false, true])) present.reverse();
    return present.length > 0 ? present : undefined;
  };
  return { choose, chooseMap, chooseList };
}

function createPodTemplate({ choose, chooseMap, chooseList }, restartPolicy) {
  const app = {
    name: "app",
    image: choose("image", ["web:1", "web:2", "web:3"]),
    args: chooseList("args", ["--fast", "--verbose"]),
    env: chooseList(
      "env",
      ["A", "B", "C"].map((name) => ({ name, value: choose(`env${name}`, ["1", "2"]) })),
    ),
    ports: chooseList("ports", [{ containerPort: 80 }, { containerPort: 9090, name: "metrics", protocol: "TCP" }]),
    resources: choose("resources", [undefined, {}, { requests: { cpu: "0.5" } }, { limits: { memory: "64Mi" } }]),
    readinessProbe: choose("probe", [undefined, { httpGet: { port: 80 } }, { tcpSocket: { port: 80 } }]),
  };
  const volume = choose("volume", [undefined, { emptyDir: {} }, { configMap: { name: "web" } }]);
  return {
    metadata: { labels: SELECTOR.matchLabels, annotations: chooseMap("podAnnotations", ["checksum"]) },
    spec: {
      restartPolicy,
      containers: [app, ...choose("sidecar", [[], [{ name: "proxy", image: "proxy:1" }]])],
      volumes: volume && [{ name: "data", ...volume }],
      nodeSelector: chooseMap("nodeSelector", ["zone"]),
      hostNetwork: choose("hostNetwork", [undefined, undefined, false]),
    },
  };
}

/** By kind: the API version, the resource, and a function that returns all fields but the metadata. */
export const KINDS = {
  ConfigMap: ["v1", "configmaps", ({ chooseMap }) => ({ data: chooseMap("data", ["a", "b", "c"]) })],
  Secret: [
    "v1",
    "secrets",
    ({ choose, chooseMap }) => ({
      data: choose("data", [undefined, { token: "YQ==" }, { token: "Yg==", key: "YQ==" }]),
      stringData: chooseMap("stringData", ["user", "password"]),
    }),
  ],
  Service: [
    "v1",
    "services",
    ({ choose, chooseList }) => ({
      spec: {
        selector: SELECTOR.matchLabels,
        sessionAffinity: choose("affinity", [undefined, "None", "ClientIP"]),
        ports: [
          { name: "http", port: 80, targetPort: choose("targetPort", [undefined, 8080, "http"]) },
          ...(chooseList("ports", [{ name: "metrics", port: 9090 }]) ?? []),
        ],
      },
    }),
  ],
  ServiceAccount: [
    "v1",
    "serviceaccounts",
    ({ choose, chooseList }) => ({
      automountServiceAccountToken: choose("automount", [undefined, true, false]),
      imagePullSecrets: chooseList("pullSecrets", [{ name: "a" }, { name: "b" }]),
    }),
  ],
  PersistentVolumeClaim: [
    "v1",
    "persistentvolumeclaims",
    ({ choose }) => ({
      spec: {
        accessModes: ["ReadWriteOnce"],
        resources: { requests: { storage: "1Gi" } },
        storageClassName: choose("class", ["standard", "standard", "standard", "fast"]),
      },
    }),
  ],
  Deployment: [
    "apps/v1",
    "deployments",
    (chooser) => ({
      spec: {
        replicas: chooser.choose("replicas", [undefined, 2, 3]),
        strategy: chooser.choose("strategy", [
          undefined,
          undefined,
          { type: "Recreate" },
          { rollingUpdate: { maxSurge: 2 } },
        ]),
        selector: SELECTOR,
        template: createPodTemplate(chooser),
      },
    }),
  ],
  StatefulSet: [
    "apps/v1",
    "statefulsets",
    (chooser) => ({
      spec: {
        replicas: chooser.choose("replicas", [undefined, 2]),
        serviceName: "web",
        selector: SELECTOR,
        template: createPodTemplate(chooser),
      },
    }),
  ],
  CronJob: [
    "batch/v1",
    "cronjobs",
    (chooser) => ({
      spec: {
        schedule: chooser.choose("schedule", ["0 * * * *", "@daily"]),
        suspend: chooser.choose("suspend", [undefined, true, false]),
        jobTemplate: { spec: { template: createPodTemplate(chooser, "Never") } },
      },
    }),
  ],
  HorizontalPodAutoscaler: [
    "autoscaling/v2",
    "horizontalpodautoscalers",
    ({ choose }) => ({
      spec: {
        scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "web" },
        minReplicas: choose("min", [undefined, 2]),
        maxReplicas: choose("max", [5, 9]),
      },
    }),
  ],
  PodDisruptionBudget: [
    "policy/v1",
    "poddisruptionbudgets",
    ({ choose, chooseMap }) => ({
      spec: {
        selector: { matchLabels: { app: "web", ...chooseMap("selector", ["tier"]) } },
        ...choose("budget", [{ minAvailable: 1 }, { minAvailable: "50%" }, { maxUnavailable: 1 }]),
      },
    }),
  ],
  NetworkPolicy: [
    "networking.k8s.io/v1",
    "networkpolicies",
    ({ chooseList }) => ({
      spec: {
        podSelector: SELECTOR,
        ingress: chooseList("ingress", [{ ports: [{ port: 80 }] }, { from: [{ podSelector: {} }] }]),
      },
    }),
  ],
  Role: [
    "rbac.authorization.k8s.io/v1",
    "roles",
    ({ choose, chooseList }) => ({
      rules: chooseList("rules", [
        { apiGroups: [""], resources: ["pods"], verbs: choose("verbs", [["get"], ["get", "list"]]) },
        { apiGroups: ["apps"], resources: ["deployments"], verbs: ["watch"] },
      ]),
    }),
  ],
  RoleBinding: [
    "rbac.authorization.k8s.io/v1",
    "rolebindings",
    ({ choose, chooseList }) => ({
      roleRef: {
        apiGroup: "rbac.authorization.k8s.io",
        kind: "Role",
        name: choose("role", ["web", "web", "web", "admin"]),
      },
      subjects: chooseList("subjects", [
        { kind: "ServiceAccount", name: "web" },
        { apiGroup: "rbac.authorization.k8s.io", kind: "User", name: "operator" },
      ]),
    }),
  ],
  Widget: [
    "deploys.example.com/v1",
    "widgets",
    ({ choose, chooseMap, chooseList }) => ({
      spec: {
        size: choose("size", [undefined, 2, 3]),
        settings: chooseMap("settings", ["a", "b"]),
        tags: chooseList("tags", ["red", "blue"]),
        parts: chooseList("parts", [{ name: "a", value: choose("part", ["1", "2"]) }, { name: "b" }]),
      },
    }),
  ],
};

/**
 * Returns the kinds of a release, each with one object, and a function that returns its next revision. `policies` are
 * the sets of annotations that an object may have.
 */
export function createRelease(random, namespace, policies) {
  const kinds = random.shuffled(Object.keys(KINDS)).slice(0, 3);
  const choices = new Map();
  const createManifest = (kind, index) => {
    const chooser = createChooser(random, choices, kind);
    if (index > 0 && !chooser.choose("isPresent", [true, true, true, false])) return [];
    const [apiVersion, , createFields] = KINDS[kind];
    const policy = chooser.choose("policy", [...policies, ...policies.map(() => undefined), undefined]);
    const notes = chooser.chooseMap("annotations", ["note"]);
    const metadata = {
      name: "web",
      namespace,
      labels: chooser.chooseMap("labels", ["tier", "team"]),
      annotations: (notes || policy) && { ...notes, ...policy },
    };
    // The round trip removes the undefined fields.
    return [JSON.parse(JSON.stringify({ apiVersion, kind, metadata, ...createFields(chooser) }))];
  };
  return { kinds, createRevision: () => kinds.flatMap(createManifest) };
}
