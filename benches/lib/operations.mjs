// The calls that benchmarks measure. Each takes the library, so that a probe or a baseline can supply its own.
const manager = "deployer";

export const OPERATIONS = {
  apply: (library, live, desired, force = true) => library.apply(live, desired, { manager, force, output: "json" }),
  diff: (library, live, desired) => library.diff(live, desired, { manager }),
  blame: (library, live) => library.blame(live),
  audit: (library, live) => library.audit(live),
  /** Each line of `desired` is one file. */
  lintFiles: (library, _, desired) =>
    library.lintFiles(desired.split("\n").map((text, index) => ({ name: `${index}.json`, text }))),
  /** `desired` is the log. */
  explainError: (library, _, desired) => library.explainError(desired),
  /** Each line of `live` is one event. */
  history(library, live) {
    const history = library.startHistory();
    for (const event of live.split("\n")) history.add(event);
    return history.finish();
  },
};
