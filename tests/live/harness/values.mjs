// Scalars and map keys. The pools are small, so that managers often collide on a key or value, and
// are chosen by field name, so that the server accepts most of what a schema alone would allow.

const NAMES = ["a", "b", "c", "web"];
const RESOURCES = ["cpu", "memory", "ephemeral-storage"];

/** The first pattern that matches the end of a route gives its strings. */
const STRINGS = [
  [/(labels|matchLabels|[sS]elector)\.\*$/, ["a", "b", "web", ""]],
  [/(annotations|data|stringData)\.\*$/, ["1", "two words", "<a&b>", "é\n", ""]],
  [/finalizers\.\*$/, ["example.com/a", "example.com/b", "example.com/c"]],
  [/\.image$/, ["web", "web:1", "web:2", "web:latest", `example.com:5000/web@sha256:${"0".repeat(64)}`]],
  [/Containers\.\*\.restartPolicy$/, ["Always"]],
  [/(mountPath|devicePath|[hH]ostPath\.path|nfs\.path|httpGet\.path|paths\.\*\.path|URLs\.\*)$/, ["/a", "/b", "/c"]],
  [/\.clusterIPs?(\.\*)?$/, ["None"]],
  [/(\.ip|IP|IPs\.\*|addresses\.\*|nameservers\.\*)$/, ["192.0.2.1", "192.0.2.2", "192.0.2.3"]],
  [/(cidr|CIDR|CIDRs\.\*|cidrs\.\*|Ranges\.\*)$/, ["192.0.2.0/24", "198.51.100.0/24"]],
  [/except\.\*$/, ["192.0.2.0/28"]],
  [/(targetPortal|portals\.\*|monitors\.\*)$/, ["192.0.2.1:3260"]],
  [/(iqn|initiatorName)$/, ["iqn.2001-04.com.example:a"]],
  [/\.url$/, ["https://127.0.0.1:1/a"]],
  [/fieldRef\.fieldPath$/, ["metadata.name", "metadata.namespace"]],
  [/resourceFieldRef\.resource$/, ["limits.cpu", "requests.memory"]],
  [/(resourceName|[rR]esource\.name)$/, ["cpu", "memory"]],
  [/(fieldRef|[oO]wnerReferences\.\*|Ref|Object|paramKind)\.apiVersion$/, ["v1"]],
  [/webhooks\.\*\.name$/, ["a.example.com", "b.example.com"]],
  [/([dD]river|driverName|\.host|hosts\.\*|externalName)$/, ["a.example.com", "b.example.com"]],
  [/(managedBy|controller|signerName|loadBalancerClass|conditionType|matchAttribute)$/, ["example.com/a"]],
  [/conditions\.\*\.type$/, ["Ready", "Approved", "example.com/a"]],
  [/(conditions|Conditions)\.\*\.status$/, ["True", "False"]],
  [/\.reason$/, ["Because", "Other"]],
  [/\.kind$/, ["User", "Group", "ServiceAccount", "Thing"]],
  [/\.operator$/, ["In", "Exists", "NotIn"]],
  [/matchFields\.\*\.key$/, ["metadata.name"]],
  [/(messageExpression|valueExpression)$/, ["'a'", "'b'"]],
  [/(expression|\.rule)$/, ["true", "1 == 1"]],
  [/\.schedule$/, ["0 * * * *", "@daily"]],
  [/timeZone$/, ["Etc/UTC"]],
  [/[jJ](son|SON)Path$|ReplicasPath$/, [".spec.a", ".status.a"]],
  [/sysctls\.\*\.name$/, ["kernel.shm_rmid_forced"]],
  [/ipFamilies\.\*$/, ["IPv4"]],
  [/^type$/, ["Opaque", "example.com/a"]],
  [/limits\.\*\.type$/, ["Container", "Pod", "PersistentVolumeClaim"]],
  [/trafficDistribution$/, ["PreferClose"]],
  [/\.os\.name$/, ["linux"]],
  [/\.medium$/, ["Memory"]],
  [/\.version$/, ["1.0.0", "v1"]],
];
const INTEGERS = [
  [/[nN]odePort$/, [30_001, 30_002, 31_003, 32_004]],
  [/([pP]ort|number)$/, [80, 443, 8080]],
  [/[mM]ode$/, [0o400, 0o644]],
  [/[eE]xpirationSeconds$/, [600, 3600]],
  [/progressDeadlineSeconds$/, [300, 600]],
  [/maxReplicas$/, [9, 20]],
];
const KEYS = [
  [/(capacity|resources\.requests|resources\.limits)$/, [...RESOURCES, "storage"]],
  [/(requests|limits|hard|used|overhead|podFixed|allocatable|Resources|max|min|default\w*|Ratio)$/, RESOURCES],
  [/(labels|annotations)$/, [...NAMES, "example.com/a"]],
];
const BY_TYPE = {
  string: NAMES,
  integer: [1, 1, 2, 3, 10],
  number: [1, 2, 0.5, -1.25, 1_000_000],
  boolean: [true, true, false],
  bytes: ["MQ==", "Mg==", "dGhyZWU="],
  quantity: ["1", 1, "500m", "0.5", 0.5, "1000m", "1Gi", "1024Mi", "0.1Gi", "1e3", "1500M", "100u", "2"],
  intOrString: [1, 2, 80, "25%", "web"],
  time: ["2024-01-02T03:04:05Z", "2025-06-07T10:00:00+02:00"],
  microTime: ["2024-01-02T03:04:05.000006Z", "2025-06-07T10:00:00.500000+02:00"],
  any: [{ a: 1 }, { a: 2, b: { c: "x" } }, { b: { d: [1, { e: 2 }] } }, { b: {}, c: true }],
  embedded: [
    { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "a", labels: { a: "1" } }, data: { a: "1" } },
    { apiVersion: "v1", kind: "ConfigMap", metadata: { finalizers: ["example.com/a"], labels: { b: "2" } } },
    { apiVersion: "example.com/v1", kind: "Thing", spec: { items: [1, 2] } },
  ],
};
const ZEROS = { string: "", bytes: "", integer: 0, number: 0, boolean: false, quantity: "0", intOrString: 0, list: [] };

const findHints = (table, route) => table.find(([pattern]) => pattern.test(route.join(".")))?.[1];

export function generateScalar(random, shape, route) {
  const hints = findHints({ string: STRINGS, integer: INTEGERS }[shape.type] ?? [], route);
  return structuredClone(random.pick(shape.choices ?? hints ?? BY_TYPE[shape.type]));
}

export const generateMapKey = (random, route) => random.pick(findHints(KEYS, route) ?? NAMES);

/** The empty value of a type, which Go may or may not drop when it stores an object. */
export const getZeroValue = (shape) => structuredClone(ZEROS[shape.type] ?? (/[tT]ime$/.test(shape.type) ? null : {}));
