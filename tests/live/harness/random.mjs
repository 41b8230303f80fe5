import seedrandom from "seedrandom";

/** A seeded random generator. Equal `seedParts` give the same sequence. */
export function createRandom(...seedParts) {
  const next = seedrandom(seedParts.join("/"));
  const between = (low, high) => low + Math.floor(next() * (high - low + 1));
  const pick = (items) => items[between(0, items.length - 1)];
  return {
    between,
    pick,
    chance: (probability) => next() < probability,
    times: (low, high, createItem) => Array.from({ length: between(low, high) }, (_, index) => createItem(index)),
    shuffled: (items) =>
      items
        .map((item) => [next(), item])
        .sort(([a], [b]) => a - b)
        .map(([, item]) => item),
    /** A random key of `weights`, whose values are integer weights. */
    weighted: (weights) => pick(Object.entries(weights).flatMap(([key, weight]) => Array(weight).fill(key))),
  };
}
