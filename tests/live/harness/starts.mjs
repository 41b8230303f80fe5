// Initial manifests with fields that are valid only together, and so never result from single edits.
import mergePatch from "json-merge-patch";
import { getAt, listPaths, setAt } from "./tree.mjs";

const fieldItems = [
  { path: "a", fieldRef: { fieldPath: "metadata.name" } },
  { path: "b", resourceFieldRef: { containerName: "app", resource: "limits.cpu" } },
];
const sources = [
  { serviceAccountToken: { path: "c" } },
  { secret: { name: "a" } },
  { downwardAPI: { items: fieldItems } },
];
const POD_SPEC_WITH_VOLUMES = {
  serviceAccountName: "a",
  volumes: [
    { name: "a", projected: { sources } },
    { name: "b", downwardAPI: { items: fieldItems } },
    { name: "c", persistentVolumeClaim: { claimName: "a" } },
  ],
  containers: [
    {
      name: "app",
      image: "web:1",
      resources: { requests: { cpu: "100m" }, limits: { memory: "1Gi" } },
      resizePolicy: [{ resourceName: "cpu", restartPolicy: "NotRequired" }],
      volumeMounts: [
        { name: "a", mountPath: "/a", readOnly: true },
        { name: "b", mountPath: "/b", subPath: "a" },
      ],
      volumeDevices: [{ name: "c", devicePath: "/c" }],
    },
  ],
};

const target = { type: "AverageValue", averageValue: "0.5" };
const metric = { name: "a" };
const metrics = [
  { type: "Resource", resource: { name: "cpu", target: { type: "Utilization", averageUtilization: 50 } } },
  { type: "ContainerResource", containerResource: { name: "cpu", container: "app", target } },
  { type: "External", external: { metric, target: { type: "Value", value: "1000m" } } },
  { type: "Object", object: { describedObject: { kind: "Service", name: "a" }, metric, target } },
  { type: "Pods", pods: { metric, target } },
];
const claim = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } };
const indexed = { completionMode: "Indexed", completions: 3, backoffLimitPerIndex: 1, maxFailedIndexes: 1 };
const volumeSources = {
  awsElasticBlockStore: { volumeID: "a" },
  azureFile: { secretName: "a", shareName: "a" },
  cinder: { volumeID: "a" },
  csi: { driver: "example.com", volumeHandle: "a" },
  iscsi: { targetPortal: "192.0.2.1:3260", iqn: "iqn.2001-04.com.example:a", lun: 0 },
  rbd: { monitors: ["192.0.2.1:3260"], image: "a" },
};
const subjects = [
  { kind: "Group", group: { name: "a" } },
  { kind: "User", user: { name: "a" } },
];
const resourceRules = [{ verbs: ["get"], apiGroups: [""], resources: ["pods"], clusterScope: true }];

/** By kind, or by version and kind: merge patches for `spec`. */
const SPECS = {
  FlowSchema: [
    { rules: [{ subjects, resourceRules, nonResourceRules: [{ verbs: ["get"], nonResourceURLs: ["/a"] }] }] },
  ],
  "autoscaling/v2 HorizontalPodAutoscaler": [{ metrics }, ...metrics.map((metricSpec) => ({ metrics: [metricSpec] }))],
  Job: [{ ...indexed, successPolicy: { rules: [{ succeededCount: 1 }] } }],
  PersistentVolume: Object.entries(volumeSources).map(([name, source]) => ({ hostPath: null, [name]: source })),
  ResourceQuota: [{ scopeSelector: { matchExpressions: [{ scopeName: "PriorityClass", operator: "Exists" }] } }],
  Service: [{ type: "NodePort" }, { type: "LoadBalancer", externalTrafficPolicy: "Local" }, { clusterIP: "None" }],
  StatefulSet: [{ volumeClaimTemplates: [{ metadata: { name: "data" }, spec: claim }] }],
};

export function createInitialManifest(random, minimalManifest) {
  const manifest = structuredClone(minimalManifest);
  const specs = SPECS[manifest.kind] ?? SPECS[`${manifest.apiVersion} ${manifest.kind}`];
  if (specs && random.chance(0.6)) mergePatch.apply(manifest.spec, structuredClone(random.pick(specs)));
  const podSpec = listPaths(manifest).find((path) => getAt(manifest, path).containers);
  if (podSpec && random.chance(0.4))
    setAt(manifest, podSpec, { ...getAt(manifest, podSpec), ...POD_SPEC_WITH_VOLUMES });
  return manifest;
}
