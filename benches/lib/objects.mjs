// Seeded manifests from which the workloads are built.

/** A 32-bit linear congruential generator, which is sufficient for synthetic names. */
export function createRandom(seed) {
  let state = seed >>> 0;
  const nextInt = (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
  const words = "order cart price stock queue cache route token shard batch audit index relay quota".split(" ");
  const nextWord = () => words[nextInt(words.length)];
  const shuffle = (items) =>
    items
      .map((item) => [nextInt(2 ** 30), item])
      .sort((a, b) => a[0] - b[0])
      .map(([, item]) => item);
  return { nextInt, nextWord, shuffle, nextSentence: (length) => generateArray(length, nextWord).join(" ") };
}

export const generateArray = (count, createItem) => Array.from({ length: count }, (_, index) => createItem(index));

const createLabels = (name) => ({
  "app.kubernetes.io/name": name,
  "app.kubernetes.io/part-of": "store",
  "app.kubernetes.io/version": "2.4.0",
  tier: "backend",
});

export const createObject = (apiVersion, kind, name, rest) => ({
  apiVersion,
  kind,
  metadata: { name, namespace: "default", labels: createLabels(name) },
  ...rest,
});

export function createContainer(random, name, variableCount, volumes) {
  const port = 8000 + random.nextInt(900);
  const createVariable = (index) => {
    const key = `${random.nextWord().toUpperCase()}_${index}`;
    if (index % 6 !== 5) return { name: key, value: `${random.nextWord()}.store.svc.cluster.local` };
    return { name: key, valueFrom: { secretKeyRef: { name: "credentials", key: random.nextWord() } } };
  };
  return {
    name,
    image: `registry.example.com/store/${name}:2.4.0`,
    args: [`--config=/etc/${name}/config.yaml`, `--port=${port}`],
    ports: [
      { name: `web-${port}`, containerPort: port, protocol: "TCP" },
      { name: `metrics-${port}`, containerPort: port + 1000, protocol: "TCP" },
    ],
    env: generateArray(variableCount, createVariable),
    resources: { limits: { cpu: "2", memory: "1Gi" }, requests: { cpu: "100m", memory: "128Mi" } },
    volumeMounts: volumes.map((volume) => ({ name: volume.name, mountPath: `/mnt/${volume.name}`, readOnly: true })),
    readinessProbe: { httpGet: { path: "/ready", port }, periodSeconds: 5 },
    livenessProbe: { httpGet: { path: "/live", port }, initialDelaySeconds: 15 },
    securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ["ALL"] }, readOnlyRootFilesystem: true },
  };
}

export const createVolumes = (random, count) =>
  generateArray(count, (index) => ({ name: `volume-${index}`, configMap: { name: random.nextWord() } }));

export const createDeployment = (name, spec) =>
  createObject("apps/v1", "Deployment", name, {
    spec: {
      selector: { matchLabels: { "app.kubernetes.io/name": name } },
      template: { metadata: { labels: createLabels(name) }, spec },
    },
  });

/** A CRD whose spec has `width` sections of `width` groups of 20 settings. */
export function createCrd(random, width) {
  const addDescription = (rest) => ({ description: random.nextSentence(16), ...rest });
  const createGroup = (prefix, count, createItem) =>
    addDescription({
      type: "object",
      properties: Object.fromEntries(generateArray(count, (index) => [prefix + index, createItem()])),
    });
  const createSetting = () =>
    addDescription(
      [{ type: "string" }, { type: "integer", minimum: 1 }, { type: "string", enum: ["On", "Off"] }][random.nextInt(3)],
    );
  const spec = createGroup("section", width, () =>
    createGroup("group", width, () => createGroup("setting", 20, createSetting)),
  );
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: "flows.store.example.com", labels: createLabels("flows") },
    spec: {
      group: "store.example.com",
      scope: "Namespaced",
      names: { kind: "Flow", listKind: "FlowList", plural: "flows", singular: "flow" },
      versions: [
        {
          name: "v1",
          served: true,
          storage: true,
          schema: { openAPIV3Schema: { type: "object", properties: { spec } } },
        },
      ],
    },
  };
}
