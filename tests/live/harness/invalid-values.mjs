// Values that have a field's type and that validation is likely to refuse.
import { generateValue, getRoute } from "./manifests.mjs";
import { getShapeAt } from "./shapes.mjs";
import { getAt, isMap, setAt } from "./tree.mjs";
import { getZeroValue } from "./values.mjs";

const STRINGS = [
  ...["Not Valid!", "Not Valid!", "UPPER", "under_score", "-a", "a.", "a.b", "1", " a", "a=b", "é", "*", "*.a"],
  ...["/", "/a", "..", "../a", "a/../b", "a/b/c", "a%b", "a:b", "kubernetes.io/a", "http://a", "None"],
  ...["0.0.0.0", "127.0.0.1", "300.0.0.1", "192.0.2.01", "2001:db8::1", "192.0.2.1/24", "192.0.2.0/33"],
  ...[16, 64, 254, 1025].map((length) => "a".repeat(length)),
];
const VALUES_BY_TYPE = {
  string: STRINGS,
  integer: [-1, -1, -2, 31, 101, 1001, 65_536, 2_147_483_647],
  boolean: [true, false],
  quantity: ["-1", "-1", "1m", "1.5", "100Ei"],
  intOrString: [-1, 65_536, "-1%", "0%", "101%", "1", "Not Valid!", "a--b", "a".repeat(16)],
};

/** Functions that each return a replacement for `value`, or `undefined` to remove it. */
function listMutations(random, value, shape, route) {
  const mutations = [() => undefined, () => getZeroValue(shape), () => generateValue(random, shape, route)];
  const candidates = VALUES_BY_TYPE[shape.type];
  if (candidates) mutations.push(...Array(5).fill(() => random.pick(candidates)));
  if (Array.isArray(value) && value.length > 0) {
    mutations.push(() => [...value, random.pick(value)]);
    mutations.push(() => [...value, getZeroValue(shape.item)]);
  }
  if (shape.type === "map" && isMap(value)) {
    const addKey = () => ({ ...value, [random.pick(STRINGS)]: generateValue(random, shape.item, [...route, "*"]) });
    mutations.push(addKey, addKey, addKey);
  }
  if (shape.type === "struct") mutations.push(() => ({ ...generateValue(random, shape, route), ...value }));
  return mutations;
}

/** A copy of `manifest` with the value at `path` replaced or removed. `root` is the shape of `manifest`. */
export function injectValue(random, manifest, root, path) {
  const mutate = random.pick(
    listMutations(random, getAt(manifest, path), getShapeAt(root, path), getRoute(root, path)),
  );
  const copy = structuredClone(manifest);
  setAt(copy, path, mutate());
  return copy;
}
