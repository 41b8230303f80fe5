// The header that tells the engine which objects are absent from a cluster, and which could not be read.
import type { MissingObject, SnapshotHeader } from "fieldlens";
import type { Lookup, Reference } from "./objects.js";

/** Formats `header` as the first document of a snapshot. */
export function formatSnapshotHeader(header: SnapshotHeader): string {
  return JSON.stringify({ apiVersion: "fieldlens/v1", kind: "Snapshot", ...header });
}

/** Returns the header's record for `lookup`, or none if the object was found. */
export function toMissing({ apiVersion, kind, namespace, name }: Reference, lookup: Lookup): MissingObject[] {
  const identity = { apiVersion, kind, ...(namespace && { namespace }), name };
  if (lookup.found === "text") return lookup.isOtherVersion ? [{ ...identity, reason: "not-served" }] : [];
  if (lookup.found === "absent") return [{ ...identity, reason: "not-found" }];
  const { code, message } = lookup.error;
  if (code === "unknown-kind") return [{ ...identity, reason: "not-served" }];
  return [{ ...identity, reason: code === "denied" ? "denied" : "failed", message }];
}
