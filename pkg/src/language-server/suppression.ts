// Conditions under which a finding describes text that will not be applied as written, and gets no diagnostic.
import type { Finding, FindingKind, ObjectDiff, ObjectRef } from "fieldlens";

/** A variable that envsubst, Flux or a template engine substitutes. */
const VARIABLE = /\$[{(]?[A-Za-z_]|\{\{/;

/** Findings that hold whatever the manifest is applied to. */
const TEXT_FINDINGS: FindingKind[] = [
  "unknown-field",
  "misplaced-field",
  "wrong-type",
  "duplicate-item",
  "overflow",
  "surprise",
];
/** Findings that result from applying a patch as if it were a whole manifest. */
const PATCH_FINDINGS: FindingKind[] = ["deleted", "reset", "invalid"];

export function hasLiteralName({ name, namespace = "" }: ObjectRef): boolean {
  return name !== "" && !VARIABLE.test(name + namespace);
}

/** Returns true if the API server would reject a value of `text` that is an unsubstituted variable. */
export function hasUnresolvedVariable({ findings }: ObjectDiff, text: string): boolean {
  const rejections = findings.filter(({ kind }) => kind === "wrong-type" || kind === "invalid");
  const lines = rejections.length > 0 ? text.split("\n") : [];
  return rejections.some(({ desiredRange }) => VARIABLE.test(lines[(desiredRange?.start.line ?? 0) - 1] ?? ""));
}

/** A partial manifest that deletes nothing is a valid apply. One that would delete fields is meant to be merged. */
export function isPatch({ partial, liveIndex, findings }: ObjectDiff): boolean {
  return partial && (liveIndex === undefined || findings.some(({ kind }) => PATCH_FINDINGS.includes(kind)));
}

/** Returns true if `finding` depends only on the text. A `$` key is a patch directive, not an unknown field. */
export function isTextFinding({ kind, segments }: Finding): boolean {
  return (
    TEXT_FINDINGS.includes(kind) && !segments.some((segment) => "field" in segment && segment.field.startsWith("$"))
  );
}
