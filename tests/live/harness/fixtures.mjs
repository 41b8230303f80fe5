// Fixtures on disk: cases/NAME.jsonl with one write per line, and the CRDs that they reference in crds/.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export function saveFixtures(directory, name, fixtures, crds) {
  for (const subdirectory of ["cases", "crds"]) mkdirSync(join(directory, subdirectory), { recursive: true });
  const toJsonLines = (values) => values.map((value) => `${JSON.stringify(value)}\n`).join("");
  writeFileSync(join(directory, "cases", `${name}.jsonl`), toJsonLines(fixtures));
  for (const crd of crds.filter(Boolean))
    writeFileSync(join(directory, "crds", `${crd.metadata.name}.json`), toJsonLines([crd]));
}

/** A history's fixtures, except those without a status code. `live` is omitted if it equals the previous result. */
export function compactFixtures(results) {
  let previousObject;
  return results
    .filter(({ verdict }) => verdict !== "unanswered")
    .map(({ fixture: complete }) => {
      // A replay requires exactly the recorded causes, whereas a history requires only one of them.
      const { expect } = complete;
      const fixture = expect.code === 409 ? complete : { ...complete, expect: { ...expect, causes: undefined } };
      const isPreviousResult = fixture.live && JSON.stringify(fixture.live) === JSON.stringify(previousObject);
      previousObject = fixture.expect.object ?? fixture.live;
      return isPreviousResult ? { ...fixture, live: undefined } : fixture;
    });
}

export const formatMismatch = ({ signature, count, kinds, detail, fixture }) =>
  `${count} x ${signature}  [${kinds.slice(0, 4).join(", ")}${kinds.length > 4 ? ", ..." : ""}]\n` +
  `    ${fixture.id} ${fixture.patchType ?? fixture.verb} ${fixture.subresource ?? ""}: ${detail}`;
