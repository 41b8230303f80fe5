// The messages that the server and the VS Code client exchange beyond the Language Server Protocol.
import type { DiffOptions, Verdict } from "fieldlens";
import { type Location, NotificationType, type Range, RequestType } from "vscode-languageserver-protocol";

export interface InitializationOptions {
  /** Set by a client that implements the messages below. */
  richClient?: boolean;
  /** The settings, from a client that does not implement `workspace/configuration`. */
  fieldlens?: unknown;
}

/** The server's commands. Each takes one argument, and returns the view that it has shown. */
export const COMMANDS = {
  preview: "fieldlens.preview",
  visualize: "fieldlens.visualise",
  extract: "fieldlens.extract",
  explainFix: "fieldlens.explainFix",
  refresh: "fieldlens.refresh",
  chooseTarget: "fieldlens.chooseTarget",
  chooseRelease: "fieldlens.chooseRelease",
  chooseNamespace: "fieldlens.chooseNamespace",
  chooseContext: "fieldlens.chooseContext",
} as const;

/** The VS Code client's commands that a code lens may refer to. */
export const CLIENT_COMMANDS = {
  chooseSource: "fieldlens.chooseSource",
  useSnapshot: "fieldlens.useSnapshot",
  enableRendering: "fieldlens.enableRendering",
} as const;

/** The argument of a command: the object at a line of a document, or an object of a render target. */
export interface CommandArgument {
  uri?: string;
  line?: number;
  targetId?: string;
  /** The `ObjectRef.key` of an object of the target. */
  objectKey?: string;
  /** For `extract`, a manager's label as the margin shows it. Without it, the user is prompted. */
  manager?: string;
}

/** The initial state of the visualizer. Secret values are already redacted. */
export interface VisualizerInput {
  live: string;
  desired: string;
  schemas: string[];
  settings: DiffOptions;
}

export type View =
  | { type: "diff"; title: string; before: string; after: string }
  | { type: "text"; title: string; language: "yaml" | "shellscript"; text: string }
  | { type: "message"; text: string }
  | { type: "visualizer"; title: string; input: VisualizerInput };

/** The user's consent to read a cluster. It is never taken from settings, which a workspace can supply. */
export interface ClusterAccess {
  context: string;
  kubectl?: string | undefined;
}

/** The user's consent to run renderers, with the programs to run. It is never taken from settings either. */
export interface RenderAccess {
  helm?: string | undefined;
  kubectl?: string | undefined;
  kustomize?: string | undefined;
}

/** What the user has chosen for a target, in place of its defaults. */
export interface TargetOverrides {
  release?: string;
  namespace?: string;
  context?: string;
}

/** The choices made in pickers, which the client stores between sessions. */
export interface Selections {
  /** The chosen targets, most recent first. */
  targetIds: string[];
  overridesByTargetId: Record<string, TargetOverrides>;
  namespacesByUri: Record<string, string>;
}

/** A checked target, as the tree view lists it. */
export interface TargetSummary {
  id: string;
  name: string;
  status: string;
  objects: { key: string; label: string; verdict: Verdict; summary: string; location: Location }[];
}

export const COLOR_COUNT = 8;

/** The owners to draw after one line. */
export interface MarginLine {
  line: number;
  /** An unowned value has one label, without a color. */
  labels: { text: string; color?: number }[];
}

export interface PickRequest {
  prompt: string;
  choices: string[];
  /** Whether the user may enter a value that is not among `choices`. */
  allowsCustomValue?: boolean;
}

export interface DocumentStatus {
  uri: string;
  hasManifests: boolean;
  /** The first line of each `managedFields`. */
  managedFieldsLines: number[];
}

export const ShowView = new RequestType<View, void, void>("fieldlens/show");
export const PickChoice = new RequestType<PickRequest, string | null, void>("fieldlens/pick");
export const GetMargin = new RequestType<{ uri: string; range: Range }, MarginLine[], void>("fieldlens/margin");
export const ListContexts = new RequestType<{ kubectl?: string | undefined }, string[], void>("fieldlens/contexts");

export const UseCluster = new NotificationType<{ access: ClusterAccess | null }>("fieldlens/useCluster");
export const UseRenderers = new NotificationType<{ access: RenderAccess | null }>("fieldlens/useRenderers");
export const RestoreSelections = new NotificationType<Selections>("fieldlens/restoreSelections");
export const DidChangeVisibleDocuments = new NotificationType<{ uris: string[] }>(
  "fieldlens/didChangeVisibleDocuments",
);

export const DidAnalyzeDocument = new NotificationType<DocumentStatus>("fieldlens/didAnalyzeDocument");
export const DidChangeSelections = new NotificationType<Selections>("fieldlens/didChangeSelections");
export const DidChangeTargets = new NotificationType<{ targets: TargetSummary[] }>("fieldlens/didChangeTargets");
