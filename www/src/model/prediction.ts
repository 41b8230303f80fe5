// What the worker returns for a scene.
import type {
  Audit,
  AuditFinding,
  Contention,
  Explanation,
  Finding,
  HistoryEvent,
  InputError,
  ObjectDiff,
  ObjectRef,
  Range,
  Verdict,
  Writer,
} from "fieldlens";

export interface PredictedObject extends Omit<ObjectDiff, "preview"> {
  /** Its index in the engine's result. */
  index: number;
  /** The row of its live object in the open dump. */
  row: number | undefined;
  /** The unified diff from the live object to the stored one. */
  diffLines: string[];
}

/** What forcing the apply would do to one object that is in conflict. */
export interface ForcedObject {
  object: ObjectRef;
  findings: Finding[];
}

export interface Prediction {
  verdict: Verdict;
  summary: string;
  /** The sentences at the end of `summary`. */
  notes: string[];
  objects: PredictedObject[];
  /** The indexes in `objects` of those that need attention, most severe first. */
  affectedIndexes: number[];
  /** The writer of most objects. */
  writer: Writer | undefined;
  /** Force applies to every object of a request, so this lists each one if several are in conflict. */
  forcedObjects: ForcedObject[];
}

export interface ManifestAnalysis {
  /** Undefined if the manifest holds no usable object. */
  prediction: Prediction | undefined;
  errors: InputError[];
  secrets: Record<"manifest" | "previous", Range[]>;
  /** The manifest pane holds the output of `kubectl get`. */
  isLiveObject: boolean;
  /** The explanation of the scene's error log. */
  explanation: Explanation | undefined;
}

export interface DumpRow {
  object: ObjectRef;
  managers: string[];
  findings: Pick<AuditFinding, "code" | "message">[];
}

export interface Dump {
  rows: DumpRow[];
  audit: Omit<Audit, "flagged">;
  crdCount: number;
}

export interface TimelineEvent extends Omit<HistoryEvent, "preview"> {
  /** The unified diff from the previous revision. */
  diffLines: string[];
}

export interface Timeline {
  /** The latest of the stream's `eventCount` events. */
  events: TimelineEvent[];
  eventCount: number;
  summary: string;
  contentions: Contention[];
}
