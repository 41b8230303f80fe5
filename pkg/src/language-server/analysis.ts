// Runs the engine on each section of a document, and caches the results whose inputs have not changed.
import type {
  Blame,
  DiffOptions,
  Finding,
  InputError,
  ListedObject,
  ObjectDiff,
  ObjectRef,
  TargetPart,
} from "fieldlens";
import { blame, classify, diff, FieldlensError, findCrds, listObjects } from "fieldlens";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { getCacheKeys, type LiveInput, type LiveObject, type LiveSource, toLiveFiles } from "./live/source.js";
import { areItemsIdentical, CrdCollection, type LoadedCrds, listCustomKinds, loadCrds } from "./schemas.js";
import { findAtLine, type Section, splitSections } from "./sections.js";
import type { Settings } from "./settings.js";
import { hasLiteralName, hasUnresolvedVariable, isPatch, isTextFinding } from "./suppression.js";
import { tryOrError } from "./try-engine.js";

/** Why the verdict of an object does not describe what will be deployed. */
export type SuppressionReason = "patch" | "transformed" | "no-live-source" | "variable-name" | "pending";

/** One object of a manifest. */
export interface ObjectAnalysis {
  listed: ListedObject;
  report: ObjectDiff;
  live: LiveObject | undefined;
  suppressionReason: SuppressionReason | undefined;
  /** The findings that get a diagnostic. */
  reportedFindings: Finding[];
}

export interface ManifestResult {
  type: "manifest";
  objects: ObjectAnalysis[];
  /** The arguments of `diff`, for computing fixes or a preview later. */
  liveInput: LiveInput | undefined;
  options: DiffOptions;
  crds: LoadedCrds;
}

export interface LiveResult {
  type: "live";
  objects: ListedObject[];
  blame: Blame;
  crds: LoadedCrds;
}

export type SectionResult =
  | ManifestResult
  | LiveResult
  | { type: "invalid"; error: FieldlensError }
  | { type: "snapshot-header" }
  | { type: "other" };

export interface SectionAnalysis<Result extends SectionResult = SectionResult> {
  section: Section;
  result: Result;
}

export interface Analysis {
  uri: string;
  version: number;
  settings: Settings;
  source: LiveSource | undefined;
  sections: SectionAnalysis[];
}

export interface AnalysisContext {
  uri: string;
  settings: Settings;
  /** The role of the file in a chart or overlay. */
  part: TargetPart | undefined;
  /** The namespace that the user has picked for this document. */
  namespace: string | undefined;
  source: LiveSource | undefined;
  /** The manifests of the previous revision. */
  previous: string | undefined;
  isVisible: boolean;
  getWorkspaceCrds(): CrdCollection;
}

/** What is cached for the text of one section. */
interface CacheEntry {
  objects: ListedObject[];
  /** The objects that can be looked up by name. */
  references: ObjectRef[];
  customKinds: ObjectRef[];
  crds: string[];
  /** The inputs that `result` was computed from. */
  keys: unknown[];
  result: SectionResult;
}

export function findSectionAt({ sections }: Analysis, line: number): SectionAnalysis | undefined {
  return findAtLine(sections, line, ({ section }) => section.start.line);
}

/** A cheap test that spares other YAML and JSON any parsing. */
export const mayHoldObjects = (text: string): boolean => text.includes("apiVersion") && text.includes("kind");

export const isManagedFieldsError = ({ code }: InputError): boolean => code === "managed-fields";

export class DocumentAnalyzer {
  private cache = new Map<string, CacheEntry>();

  analyze(document: TextDocument, context: AnalysisContext): SectionAnalysis[] {
    const isApplied = context.part?.role !== "patch" && context.part?.role !== "template";
    const sections = isApplied ? splitSections(document) : [];
    const entries = sections.map(
      (section) => [section, this.cache.get(section.text) ?? parseSection(section.text)] as const,
    );
    this.cache = new Map(entries.map(([{ text }, entry]) => [text, entry]));

    const documentCrds = new CrdCollection(entries.flatMap(([, entry]) => entry.crds));
    return entries.map(([section, entry]) => {
      if (entry.objects.length > 0) updateEntry(entry, section.text, documentCrds, context);
      return { section, result: entry.result };
    });
  }
}

function parseSection(text: string): CacheEntry {
  const empty: CacheEntry = {
    objects: [],
    references: [],
    customKinds: [],
    crds: [],
    keys: [],
    result: { type: "other" },
  };
  if (!mayHoldObjects(text)) return empty;
  const listed = tryOrError(() => listObjects(text));
  if (listed instanceof FieldlensError) {
    const isManifest = /^ *"?apiVersion"?:/m.test(text) && classify(text) === "invalid";
    return isManifest ? { ...empty, result: { type: "invalid", error: listed } } : empty;
  }
  if (listed.some(({ type }) => type === "snapshot")) return { ...empty, result: { type: "snapshot-header" } };
  const objects = listed.filter(({ type, object }) => type !== "template" && object.apiVersion && object.kind);
  const crds = objects.some(({ type }) => type === "crd") ? findCrds(text) : [];
  const identities = objects.map(({ object }) => object);
  return {
    ...empty,
    objects,
    crds,
    references: identities.filter(hasLiteralName),
    customKinds: listCustomKinds(identities),
  };
}

function updateEntry(entry: CacheEntry, text: string, documentCrds: CrdCollection, context: AnalysisContext): void {
  const computeIfChanged = (keys: unknown[], compute: () => SectionResult): void => {
    if (areItemsIdentical(entry.keys, keys)) return;
    const result = tryOrError(compute);
    entry.keys = keys;
    entry.result = result instanceof FieldlensError ? { type: "invalid", error: result } : result;
  };
  const { objects, references, customKinds } = entry;
  const { uri, settings, part, source, isVisible } = context;
  const namespace = part?.namespace ?? context.namespace ?? settings.diffOptions.namespace;
  const request = { references, namespace, uri, isVisible, settings };
  // A later CRD wins: the cluster's over the workspace's, and one that is applied with the object over both.
  const crds = loadCrds([
    ...(customKinds.length > 0 ? context.getWorkspaceCrds().select(customKinds) : []),
    ...(source?.getCrds(customKinds, request) ?? []),
    ...documentCrds.select(customKinds),
  ]);
  const { schemas } = crds;
  if (objects.some((listed) => listed.hasManagedFields)) {
    const { kubernetesVersion } = settings.diffOptions;
    computeIfChanged([crds, kubernetesVersion], () => ({
      type: "live",
      objects,
      crds,
      blame: blame(text, { schemas, kubernetesVersion, brief: true }),
    }));
    return;
  }

  const isMoved = part?.namespace && references.some((it) => (it.namespace ?? namespace) !== namespace);
  const isTransformed = part?.role === "transformed" || Boolean(isMoved);
  const liveInput = isTransformed ? undefined : source?.getLiveInput(request);
  const missingInputReason = isTransformed ? "transformed" : source ? "pending" : "no-live-source";
  const options = {
    ...settings.diffOptions,
    // One document is only a part of its release, so the absence of an object means nothing.
    prune: false,
    previous: context.previous,
    namespace: liveInput?.namespace ?? namespace,
    context: source?.context,
    schemas,
  };

  computeIfChanged([missingInputReason, ...Object.values(options), ...getCacheKeys(liveInput)], () => {
    const reports = diff(toLiveFiles(liveInput), text, { ...options, fixes: false }).objects;
    const objectsByStart = new Map(objects.map((listed) => [JSON.stringify(listed.range.start), listed]));
    const analyses = reports.flatMap((report) => {
      const listed = objectsByStart.get(JSON.stringify(report.desiredRange?.start));
      if (!listed || report.verdict === "skipped" || hasUnresolvedVariable(report, text)) return [];
      const live = liveInput?.objects[report.liveIndex ?? -1];
      return [createObjectAnalysis(listed, report, live, liveInput ? undefined : missingInputReason)];
    });
    return { type: "manifest", objects: analyses, liveInput, options, crds };
  });
}

function createObjectAnalysis(
  listed: ListedObject,
  report: ObjectDiff,
  live: LiveObject | undefined,
  missingInputReason: SuppressionReason | undefined,
): ObjectAnalysis {
  const isNamed = hasLiteralName(listed.object);
  const suppressionReason = missingInputReason ?? (!isNamed ? "variable-name" : isPatch(report) ? "patch" : undefined);
  const isTextOnly = isPatch(report) || !isNamed || suppressionReason === "transformed";
  const reportedFindings = report.findings.filter(
    (it) => it.severity !== "plain" && (!isTextOnly || isTextFinding(it)),
  );
  return { listed, report, live, suppressionReason, reportedFindings };
}
