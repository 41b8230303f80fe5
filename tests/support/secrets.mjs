// Seeded Secrets whose values contain a canary, and typical corruptions of their text.
import { apply, toYaml, update } from "fieldlens";
import seedrandom from "seedrandom";

export const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";
const NUMERIC_CANARY = 73519046;
/** Matches a canary as plain text, in base64 and as a number. */
export const CANARY_PATTERN = new RegExp(`CANARY|Q0FOQVJZ|${NUMERIC_CANARY}`);
export const SEED = process.env.SEED ?? "1";

const WRITE_OPTIONS = { now: "2027-01-02T03:04:05Z" };
const VALUES = ["CANARY-a", "CANARY-b", "CANARY é", "CANARY-1\nCANARY-2\n", '{"auths":{"CANARY":{}}}'];
const CONFIG_MAP = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\n  namespace: shop\n";

const encodeBase64 = (text) => Buffer.from(text).toString("base64");

export function createRandom(seed) {
  const next = seedrandom(seed);
  const nextInt = (bound) => Math.floor(next() * bound);
  return {
    nextInt,
    nextBool: (probability = 0.5) => next() < probability,
    choose: (items) => items[nextInt(items.length)],
  };
}

function generateManifest(random) {
  const secret = {
    apiVersion: "v1",
    kind: "Secret",
    metadata: { name: "db", namespace: "shop", labels: { app: "db" } },
  };
  for (const key of ["password", "token", "user"].filter((_, index) => index === 0 || random.nextBool())) {
    const [field, value] = [random.choose(["data", "stringData"]), random.choose(VALUES)];
    secret[field] = { ...secret[field], [key]: field === "data" ? encodeBase64(value) : value };
  }
  if (random.nextBool(0.3)) secret.metadata.annotations = { "example.com/token": random.choose(VALUES) };
  if (random.nextBool(0.2)) secret.immutable = true;
  return secret;
}

function storeSecret(random, manifest) {
  if (random.nextBool()) return apply(null, manifest, { ...WRITE_OPTIONS, manager: "ci" }).object;
  const annotations = { ...manifest.metadata.annotations, [LAST_APPLIED]: `${JSON.stringify(manifest)}\n` };
  const body = { ...manifest, metadata: { ...manifest.metadata, annotations } };
  return update(null, body, { ...WRITE_OPTIONS, manager: "kubectl-client-side-apply" }).object;
}

/** Returns a live Secret and a manifest for it, which may be equal, different or invalid. */
export function generateSecretPair(random) {
  const original = generateManifest(random);
  const desired = random.nextBool(0.3) ? structuredClone(original) : generateManifest(random);
  const edit = random.nextInt(12);
  if (edit === 0) desired.stringData = { ...desired.stringData, pin: NUMERIC_CANARY };
  if (edit === 1) desired.data = { ...desired.data, user: "CANARY is not base64" };
  if (edit === 2) desired.data = { ...desired.data, user: `${encodeBase64(VALUES[0])}\n` };
  const serializeObject = (object) => (random.nextBool(0.8) ? toYaml(object) : `${JSON.stringify(object, null, 2)}\n`);
  return { live: serializeObject(storeSecret(random, original)), manifest: serializeObject(desired) };
}

const indentText = (text, width) => text.replace(/^(?=.)/gm, " ".repeat(width));

function editLines(text, edit) {
  const lines = text.split(/(?<=\n)/);
  return edit(lines).join("");
}

/** Each returns `text` with one mistake. */
const CORRUPTIONS = {
  truncate: (text, random) => text.slice(0, random.nextInt(text.length)),
  dropFirstLines: (text, random) => editLines(text, (lines) => lines.slice(random.nextInt(3))),
  dropLine: (text, random) => editLines(text, (lines) => lines.toSpliced(random.nextInt(lines.length), 1)),
  indentLines: (text, random) =>
    editLines(text, (lines) => {
      const [start, width] = [random.nextInt(lines.length), random.choose([1, 2, 4])];
      const end = start + random.choose([1, 2, lines.length]);
      return lines.map((line, index) => (index >= start && index < end ? indentText(line, width) : line));
    }),
  dedentLine: (text, random) =>
    editLines(text, (lines) => {
      const index = random.nextInt(lines.length);
      return lines.with(index, lines[index].replace(/^ {1,2}/, ""));
    }),
  misspellKey: (text) => text.replace("stringData", "stringdata"),
  appendObject: (text, random) => text + CONFIG_MAP + random.choose(["", "", "data:\n  mode: fast\n"]),
  prependObject: (text, random) => `${CONFIG_MAP}data:\n  mode: fast\n${indentText(text, random.choose([0, 2]))}`,
  appendCopy: (text) => text + text,
  appendAfterEndMarker: (text) => `${CONFIG_MAP}...\n${text}`,
  wrapInWatchEvent: (text) => `object:\n${indentText(text, 2)}type: ADDED\n`,
  wrapInList: (text) => `apiVersion: v1\nitems:\n- ${indentText(text, 2).trimStart()}kind: List\n`,
  embedInConfigMap: (text) => `${CONFIG_MAP}data:\n  secret.yaml: |\n${indentText(text, 4)}`,
  prependPrompt: (text) => `$ kubectl get secret db -o yaml\n${text}`,
  prependComment: (text) => `# old password: CANARY-c\n${text}`,
  commentOut: (text) => `${text.replace(/^(?=.)/gm, "# ")}---\n${CONFIG_MAP}`,
};

/** Returns `text` cut, joined or mis-indented, and the name of the corruption. */
export function corruptText(text, random) {
  const name = random.choose(Object.keys(CORRUPTIONS));
  return { name, text: CORRUPTIONS[name](text, random) };
}

/** Yields `count` pairs of which one side is corrupted. `intactLive` is the live Secret before that. */
export function* generateCorruptedPairs(count) {
  const random = createRandom(SEED);
  for (let index = 0; index < count; index++) {
    const pair = generateSecretPair(random);
    const side = random.choose(["live", "manifest"]);
    const { name, text } = corruptText(pair[side], random);
    yield {
      ...pair,
      [side]: text,
      intactLive: pair.live,
      description: `seed ${SEED}, case ${index}, ${name}:\n${text}`,
    };
  }
}
