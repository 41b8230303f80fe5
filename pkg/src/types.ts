// Generated from the Rust types by `UPDATE_TYPES=1 cargo test typescript`.

/**
 * A deploy that its tool gives up. The verdicts of the other objects say what happens once the cause is resolved.
 */
export type AbortedRelease = { 
/**
 * The index of the object that fails first.
 */
cause: number, 
/**
 * The indexes of the objects whose write or deletion does not happen.
 */
blocked: Array<number>, 
/**
 * The same in one sentence.
 */
message: string, };

/**
 * A path that is owned, and that the object does not have.
 */
export type AbsentField = { 
/**
 * As the server prints it.
 */
path: string, 
/**
 * Every owner.
 */
owners: Array<number>, };

/**
 * How to do one thing to a field.
 */
export type Advice = { 
/**
 * "To change it" or "To remove it".
 */
title: string, 
/**
 * What to do, and what will follow.
 */
text: string, 
/**
 * A command that does it, quoted for a POSIX shell.
 */
command?: string, };

/**
 * How a deploy tool applies a manifest to an existing object.
 */
export type ApplyMode = "server-side" | "client-side" | "replace";

/**
 * The state of `managedFields` across many objects.
 */
export type Audit = { 
/**
 * How many objects were read.
 */
objects: number, 
/**
 * Their size, as compact JSON.
 */
bytes: number, 
/**
 * How much of that is `managedFields`.
 */
managedFieldsBytes: number, 
/**
 * The bytes of `managedFields` by manager name, largest first.
 */
byManager: Array<Usage>, 
/**
 * The bytes of `managedFields` by kind, largest first.
 */
byKind: Array<Usage>, 
/**
 * Each sort of finding that occurs, worst first.
 */
topics: Array<AuditTopic>, 
/**
 * The objects that have findings, in the order read.
 */
flagged: Array<AuditedObject>, 
/**
 * Documents that could not be used. They do not stop the others.
 */
errors: Array<InputError>, };

/**
 * The rule that produced an audit finding, most severe first.
 */
export type AuditCode = "removed-version" | "incompatible-version" | "retired-version" | "client-side-leftover" | "before-first-apply" | "several-appliers" | "no-managed-fields";

/**
 * A problem in the `managedFields` of an object.
 */
export type AuditFinding = { 
/**
 * The rule that produced it.
 */
code: AuditCode, 
/**
 * One sentence, which names the managers.
 */
message: string, 
/**
 * The number of affected fields.
 */
fields: number, 
/**
 * The paths of the first few.
 */
paths: Array<string>, };

/**
 * What a sort of finding means.
 */
export type AuditTopic = { 
/**
 * The sort.
 */
code: AuditCode, 
/**
 * A heading.
 */
title: string, 
/**
 * Why it matters and what to do, with code between backticks.
 */
advice: string, 
/**
 * How many objects have it.
 */
objects: number, };

/**
 * One object of an audit.
 */
export type AuditedObject = { 
/**
 * Which object.
 */
object: ObjectRef, 
/**
 * The name of its file, if that has one.
 */
file?: string, 
/**
 * Where it stands in the whole text.
 */
range?: Range, 
/**
 * The labels of its managers.
 */
managers: Array<string>, 
/**
 * Its size, as compact JSON.
 */
bytes: number, 
/**
 * How much of that is `managedFields`.
 */
managedFieldsBytes: number, 
/**
 * Worst first.
 */
findings: Array<AuditFinding>, };

/**
 * Who owns each line of a text.
 */
export type Blame = { 
/**
 * In the order of the text.
 */
objects: Array<ObjectBlame>, 
/**
 * Documents that could not be used. They do not stop the others.
 */
errors: Array<InputError>, 
/**
 * The Secret values in the text, in order, those of unusable documents too.
 */
secrets: Array<Range>, };

/**
 * The lines of one field: several for a block scalar or an atomic value.
 */
export type BlameLine = { 
/**
 * The first, one-based.
 */
line: number, 
/**
 * The last.
 */
lastLine: number, 
/**
 * The ownership state of the field.
 */
state: FieldState, 
/**
 * Every owner.
 */
owners: Array<number>, 
/**
 * The field, as the server prints it; the first, where a line has several. Absent in a brief answer.
 */
path?: string, 
/**
 * True where one line holds values that differ in their owners. `owners` then has them all.
 */
mixed?: boolean, };

/**
 * Something that an answer could not know offline.
 */
export type Caveat = { 
/**
 * The kind of thing.
 */
code: CaveatCode, 
/**
 * What is not known and, where there is a way, how to find out.
 */
message: string, };

/**
 * The kind of thing that an answer could not know.
 */
export type CaveatCode = "guessed-schema" | "conversion" | "allocated" | "admission" | "no-managed-fields" | "server-dependent" | "tool" | "unchecked-rule";

/**
 * What was read from a cluster. Each text is YAML or JSON.
 */
export type ClusterState = { 
/**
 * What the read found out besides the objects.
 */
header: SnapshotHeader, 
/**
 * The live objects.
 */
objects: Array<string>, 
/**
 * The CRDs or OpenAPI documents of their kinds.
 */
schemas: Array<string>, 
/**
 * The manifests of the deployed revision, if the deploy tool records them.
 */
previous?: string, };

/**
 * Texts without their Secret values.
 */
export type Concealed = { 
/**
 * One for each input text, in its original layout.
 */
texts: Array<string>, 
/**
 * The number of values and comments that were replaced.
 */
hidden: number, };

/**
 * A field that an apply would change, and that another manager owns.
 */
export type Conflict = { 
/**
 * As the server prints it, in the owner's API version.
 */
path: string, 
/**
 * The same path, step by step.
 */
segments: Array<Segment>, 
/**
 * The owner.
 */
manager: Manager, };

/**
 * A manager that a conflict names.
 */
export type ConflictingManager = { 
/**
 * The field manager.
 */
name: string, 
/**
 * The subresource that it wrote through.
 */
subresource?: string, 
/**
 * Who usually has that name.
 */
about?: KnownManager, };

/**
 * Two managers that keep overwriting each other's value of one field.
 */
export type Contention = { 
/**
 * Which object.
 */
object: ObjectRef, 
/**
 * As the API server prints it.
 */
path: string, 
/**
 * The labels of both managers.
 */
managers: [string, string], 
/**
 * The latest value of each manager, for display.
 */
values: [string, string], 
/**
 * How often one replaced the other's value.
 */
overwriteCount: number, 
/**
 * Absent if managedFields, whose times are whole seconds, shows no interval between the overwrites.
 */
overwritesPerMinute?: number, 
/**
 * The contention in one sentence, with code between backticks.
 */
message: string, 
/**
 * How to end it.
 */
advice: Array<string>, };

/**
 * What is deployed, and how.
 */
export type DeployCommandOptions = { 
/**
 * The field manager.
 */
manager: string, 
/**
 * The deploy tool.
 */
preset: Preset, 
/**
 * Whether conflicts are forced.
 */
force: boolean, 
/**
 * The chart or overlay.
 */
target?: RenderTarget, 
/**
 * The manifest file, if there is no `target`.
 */
file?: string, 
/**
 * The namespace of objects that name none.
 */
namespace?: string, 
/**
 * The kubectl context.
 */
context?: string, };

/**
 * What applying some manifests would do.
 */
export type Diff = { 
/**
 * The worst of the objects' verdicts.
 */
verdict: Verdict, 
/**
 * One line for all objects.
 */
summary: string, 
/**
 * The sentences at the end of `summary`: who writes, and whether the deploy aborts.
 */
notes: Array<string>, 
/**
 * One for each manifest, in its order, followed by the objects that left the release.
 */
objects: Array<ObjectDiff>, 
/**
 * The writer of most objects.
 */
writer?: Writer, 
/**
 * Present if the tool gives up after a failure.
 */
aborted?: AbortedRelease, 
/**
 * The errors of named files that could not be used. With any, the verdict is "error".
 */
errors?: Array<InputError>, };

/**
 * One line of a unified diff.
 */
export type DiffLine = { 
/**
 * Which side has the line.
 */
kind: DiffLineKind, 
/**
 * The line without a prefix or a line break. It may contain control characters.
 */
text: string, };

/**
 * Which side of a diff has a line.
 */
export type DiffLineKind = "context" | "removed" | "added" | "omitted";

/**
 * What to show of a diff, and in which order.
 */
export type DiffOutline = { 
/**
 * The number of objects with each verdict, as a sentence.
 */
counts: string, 
/**
 * `counts`, followed by the writer and by what is left out.
 */
headline: string, 
/**
 * The objects to show, worst first.
 */
sections: Array<Section>, 
/**
 * The findings that several objects have in common, worst first. They are in no section.
 */
repeated: Array<RepeatedFinding>, 
/**
 * The distinct caveats that bear on the result.
 */
notes: Array<string>, };

/**
 * The options of `diff`.
 */
export type DiffSettings = { 
/**
 * The field manager. By default the preset's, or else the one that the live objects suggest.
 */
manager?: string, 
/**
 * The tool that applies. By default the one that the manager's name stands for, if any.
 */
preset?: Preset, 
/**
 * Whether an apply takes the fields that it conflicts over. By default, whatever the preset does.
 */
force?: boolean, 
/**
 * Whether the tool applies server-side. By default, what the live objects show that it last did.
 */
serverSide?: boolean, 
/**
 * Whether objects that left the release are deleted. By default as the tool has it, unless the manifests are
 * evidently only a part of the release.
 */
prune?: boolean, 
/**
 * Helm's `--take-ownership`.
 */
takeOwnership?: boolean, 
/**
 * Helm's `--force-replace`, which Helm 3 calls `--force`.
 */
forceReplace?: boolean, 
/**
 * Whether `namespace` is kubectl's `--namespace`, with which kubectl rejects a manifest in another namespace.
 */
enforceNamespace?: boolean, 
/**
 * "status", "scale" and so on.
 */
subresource?: string, 
/**
 * How the manifest is sent; as an apply by default.
 */
write?: WriteKind, 
/**
 * The namespace of manifests that name none.
 */
namespace?: string, 
/**
 * The Helm release, Argo CD application or Flux Kustomization. By default the one that the live object names.
 */
release?: string, 
/**
 * The kubectl context that commands name.
 */
context?: string, 
/**
 * The time of the write, in RFC 3339.
 */
now?: string, 
/**
 * Shows the values of Secrets, and lets fixes hold them.
 */
showSecrets?: boolean, 
/**
 * The API server's response to a dry run of each object, by `ObjectRef.key`. Differences become findings.
 */
dryRun?: { [key in string]: DryRunResponse }, 
/**
 * False leaves fixes out.
 */
fixes?: boolean, 
/**
 * Returns every fix that works. By default an object has at most the three best.
 */
allFixes?: boolean, 
/**
 * The shell that commands are quoted for. By default a POSIX shell.
 */
shell?: Shell, 
/**
 * Paths whose changes are left out of findings and verdicts, with all below them. `*` matches any text. A conflict
 * or a rejection is never ignored.
 */
ignore?: Array<string>, 
/**
 * Adds `preview` to each object.
 */
preview?: boolean, 
/**
 * Adds `stored` to each object, and `live` to each fix that has commands. They are data, so Secrets stay whole.
 */
stored?: boolean, };

/**
 * A field that an apply would change.
 */
export type Difference = { 
/**
 * How it differs.
 */
kind: DifferenceKind, 
/**
 * As the API server prints it.
 */
path: string, 
/**
 * The same path, step by step.
 */
segments: Array<Segment>, };

/**
 * How a field differs.
 */
export type DifferenceKind = "added" | "changed" | "removed" | "reordered" | "conflict" | "ownership";

/**
 * What a document is. A file has the first type in this list that one of its documents has.
 */
export type DocumentType = "snapshot" | "live-object" | "template" | "manifest" | "patch" | "crd" | "open-api" | "invalid" | "other";

/**
 * The API server's response to a dry run of one object.
 *
 * For a write that is predicted to succeed, the request is a create or an update with the predicted object, so that
 * admission sees the result of any deploy tool. Otherwise it is a server-side apply of the manifest.
 */
export type DryRunResponse = { "accepted": string } | { "rejected": string } | { "failed": string };

/**
 * Why an input cannot be used.
 */
export type ErrorCode = "encoding" | "syntax" | "not-an-object" | "managed-fields" | "schema" | "limit" | "unreadable" | "option" | "internal";

/**
 * The type of a field error. It serializes as the `reason` of a cause in the server's `Status`.
 */
export type ErrorType = "FieldValueRequired" | "FieldValueInvalid" | "FieldValueTypeInvalid" | "FieldValueNotSupported" | "FieldValueForbidden" | "FieldValueDuplicate" | "FieldValueNotFound" | "FieldValueTooLong" | "FieldValueTooMany" | "InternalError";

/**
 * The options of `explain_error`.
 */
export type ExplainSettings = { 
/**
 * The field manager of the failed apply. By default the one that the log names, or that of the tool.
 */
manager?: string, 
/**
 * The namespace of objects for which the log gives none.
 */
namespace?: string, 
/**
 * The kubectl context that commands name.
 */
context?: string, 
/**
 * Shows the values of Secrets.
 */
showSecrets?: boolean, };

/**
 * One error of the API server.
 */
export type ExplainedError = { 
/**
 * The class of the error.
 */
kind: ExplainedErrorKind, 
/**
 * The tool that printed it, if the log shows that.
 */
tool?: ReportingTool, 
/**
 * Absent if the log does not name the object and exactly one live object does not match.
 */
object?: ExplainedObject, 
/**
 * The error in a sentence or two, with code between backticks.
 */
summary: string, 
/**
 * The command that fetches the object with its managedFields. An unknown part is `KIND` or `NAME`.
 */
command: string, 
/**
 * The index of the matching object among the live objects.
 */
liveIndex?: number, 
/**
 * The named file that has the matching live object.
 */
liveFile?: string, 
/**
 * The fields that the error lists.
 */
fields: Array<ExplainedField>, 
/**
 * Best first.
 */
remedies: Array<Remedy>, };

/**
 * The class of an error.
 */
export type ExplainedErrorKind = "conflict" | "invalid";

/**
 * One field of an error.
 */
export type ExplainedField = { 
/**
 * As in the log.
 */
path: string, 
/**
 * What is wrong, with code between backticks.
 */
message: string, 
/**
 * For a conflict: the manager that owns the field.
 */
manager?: ConflictingManager, 
/**
 * For a validation error: its type.
 */
reason?: ErrorType, 
/**
 * The live value, for display.
 */
value?: string, 
/**
 * The field in the live text.
 */
range?: Range, };

/**
 * As much of an object's identity as is known.
 */
export type ExplainedObject = { 
/**
 * Absent if unknown.
 */
kind?: string, 
/**
 * The kind as kubectl takes it, such as `deployment.apps`. Absent if unknown.
 */
resource?: string, 
/**
 * `metadata.name`.
 */
name: string, 
/**
 * Absent if unknown, and for a cluster-scoped object.
 */
namespace?: string, 
/**
 * For display: `Deployment shop/web`.
 */
label: string, };

/**
 * The API server's errors in a log.
 */
export type Explanation = { 
/**
 * One line for all errors.
 */
summary: string, 
/**
 * In the order of the log, without repetitions.
 */
errors: Array<ExplainedError>, };

/**
 * A value that differs between two revisions.
 */
export type FieldChange = { 
/**
 * As the API server prints it.
 */
path: string, 
/**
 * The previous value, for display. Absent if the field was added.
 */
before?: string, 
/**
 * The new value, for display. Absent if the field was removed.
 */
after?: string, 
/**
 * The label of the manager that made the change. Absent if managedFields does not show it.
 */
writer?: string, 
/**
 * The labels of the other managers that owned the field and no longer do.
 */
lostBy: Array<string>, 
/**
 * The change in a sentence or two, with code between backticks.
 */
message: string, };

/**
 * The sources of one rendered field.
 */
export type FieldOrigin = { 
/**
 * The location to edit.
 */
location: SourceLocation, 
/**
 * Other locations that produce the field, such as the template line that reads a value.
 */
related: Array<SourceLocation>, };

/**
 * A member of a FieldsV1 set.
 */
export type FieldPath = { 
/**
 * As the server prints it.
 */
path: string, 
/**
 * The same path, step by step.
 */
segments: Array<Segment>, };

/**
 * The ownership state of a field.
 */
export type FieldState = "owned" | "unowned" | "container" | "untracked";

/**
 * A finding with the name of its file.
 */
export type FileLint = { 
/**
 * "" if the file has no name.
 */
file: string, 
/**
 * The rule that produced it.
 */
code: LintCode, 
/**
 * Its severity.
 */
level: LintLevel, 
/**
 * The problem and its remedy, with code between backticks. It never contains a Secret's value.
 */
message: string, 
/**
 * The field, with list items by index.
 */
path?: string, 
/**
 * Its range in the text.
 */
range?: Range, 
/**
 * A second range: the first of two duplicates, or where a misplaced field belongs.
 */
related?: Range, };

/**
 * One effect of a write, or one reason why it is rejected.
 */
export type Finding = { 
/**
 * The rule that produced it.
 */
kind: FindingKind, 
/**
 * Its severity.
 */
severity: Severity, 
/**
 * Complete sentences that name the field, its truncated values and its owners, with code between backticks.
 */
message: string, 
/**
 * The field as the API server prints it, or "" for the whole object.
 */
path: string, 
/**
 * The elements of `path`.
 */
segments: Array<Segment>, 
/**
 * The live value, formatted for display. Absent if the live object has none.
 */
before?: string, 
/**
 * The value that the write sends or stores, formatted for display. Absent if there is none.
 */
after?: string, 
/**
 * The current owners. For a conflict, a taken field or a retained field, only those that cause it.
 * In Rust, indexes into the object's `managers`.
 */
owners: Array<Manager>, 
/**
 * The field in the live text.
 */
liveRange?: Range, 
/**
 * The field in the manifest.
 */
desiredRange?: Range, 
/**
 * If the manifest lacks the field, the nearest key to mark instead.
 */
anchor?: Range, 
/**
 * A second location, such as the first of two duplicates.
 */
related?: Related, 
/**
 * True if the finding depends on an inferred schema, and otherwise absent.
 */
guessed?: boolean, 
/**
 * Present if the finding holds not for the object's writer but for another, equally plausible one: its field manager.
 */
writer?: string, 
/**
 * For a long, multi-line or large atomic value: the parts in which `before` and `after` differ.
 */
hunks?: Array<Hunk>, 
/**
 * If only parts of an atomic value are deleted or reset: all of those parts.
 */
losses?: Array<Loss>, 
/**
 * The indexes of the object's fixes that resolve it. Absent if there is none.
 */
fixes?: Array<number>, 
/**
 * The file of `desiredRange` and `anchor`, if it is not the object's `file`, as for a rendered manifest.
 */
file?: string, };

/**
 * The rule that produced a finding. Findings are sorted in this order.
 */
export type FindingKind = "prune" | "recreate" | "invalid" | "unknown-field" | "misplaced-field" | "missing-key" | "wrong-type" | "duplicate-item" | "deleted" | "reset" | "conflict" | "spelling" | "taken" | "uncertain" | "stale-entry" | "server-field" | "overflow" | "empty-claim" | "surprise" | "ignored" | "drift" | "changed" | "added" | "stays" | "unmanaged" | "claimed";

/**
 * A simulated remedy. To carry it out, run `commands`, make `edits`, then apply as `force` and `manager` specify.
 */
export type Fix = { 
/**
 * Its main action.
 */
kind: FixKind, 
/**
 * A short imperative phrase, for a button.
 */
title: string, 
/**
 * Its consequences, in a few sentences.
 */
detail: string, 
/**
 * The indexes of the findings that it resolves.
 */
findings: Array<number>, 
/**
 * Complete shell commands.
 */
commands: Array<string>, 
/**
 * Edits to the manifest, in the order of the text. They do not overlap, and their ranges are in the unedited text.
 */
edits: Array<TextEdit>, 
/**
 * Replaces `edits` if the manifest was given as an object: the edited manifest, as JSON.
 */
manifest?: string, 
/**
 * True if the next apply must be forced, and was not before.
 */
force: boolean, 
/**
 * The field manager to apply as from now on, if it changes.
 */
manager?: string, 
/**
 * Present, and true, if the tool must switch to server-side apply.
 */
serverSide?: boolean, 
/**
 * Present, and true, if Helm must run with `--take-ownership`.
 */
takeOwnership?: boolean, 
/**
 * Every live value that the fix or the following apply deletes or resets.
 */
deletes: Array<Loss>, 
/**
 * The verdict of that apply, relative to the current live object.
 */
verdict: Verdict, 
/**
 * With the option `stored`: the whole live object after the commands, as YAML.
 */
live?: string, };

/**
 * The main action of a fix.
 */
export type FixKind = "move" | "drop" | "send-stored" | "union" | "hand-over" | "apply-then-drop" | "release" | "fold" | "repoint" | "patch" | "other-manager" | "subresource" | "server-side" | "take-ownership" | "force";

/**
 * The end of a history.
 */
export type HistoryEnd = { 
/**
 * The events that were still incomplete.
 */
events: Array<HistoryEvent>, 
/**
 * Every contention, with its final count and rate.
 */
contentions: Array<Contention>, 
/**
 * The whole stream in one line.
 */
summary: string, };

/**
 * One revision of one object.
 */
export type HistoryEvent = { 
/**
 * The index of the event in the stream, from 0.
 */
index: number, 
/**
 * What happened.
 */
type: HistoryEventType, 
/**
 * Which object. Its fields are empty for an error.
 */
object: ObjectRef, 
/**
 * The time that managedFields records for the write, if it records one.
 */
time?: string, 
/**
 * The event in one line, with code between backticks.
 */
summary: string, 
/**
 * The labels of the managers to which changes are attributed.
 */
writers: Array<string>, 
/**
 * The values that differ from the previous revision.
 */
changes: Array<FieldChange>, 
/**
 * The contentions that this event reveals. Each is reported once.
 */
contentions: Array<Contention>, 
/**
 * With the option `revisions`: the object as YAML, with managedFields.
 */
revision?: string, 
/**
 * With the option `revisions`: the previous revision and this one.
 */
preview?: Preview, };

/**
 * What happened to an object.
 */
export type HistoryEventType = "added" | "modified" | "deleted" | "error";

/**
 * The options of a history.
 */
export type HistorySettings = { 
/**
 * Reports only changes of this field, in any syntax that `why` accepts.
 */
path?: string, 
/**
 * Adds `revision` and `preview` to each event.
 */
revisions?: boolean, 
/**
 * Shows the values of Secrets.
 */
showSecrets?: boolean, };

/**
 * The values of a part that have exactly these owners.
 */
export type Holding = { 
/**
 * None for unowned values, and several where managers overlap.
 */
owners: Array<number>, 
/**
 * How many values.
 */
fields: number, };

/**
 * One part of a value that changes.
 */
export type Hunk = { 
/**
 * The path of the part relative to the value, or "" for the value itself.
 */
path: string, 
/**
 * The part as YAML or, for a string, its text.
 */
lines: Array<DiffLine>, };

/**
 * A target, and the paths that it reads.
 */
export type IndexedTarget = { 
/**
 * The target.
 */
target: RenderTarget, 
/**
 * File names, and `directory/**` for every file below a directory.
 */
inputs: Array<string>, };

/**
 * Which argument an error or a range belongs to.
 */
export type Input = "live" | "desired" | "previous" | "schema";

/**
 * Input that cannot be used, with its cause and location.
 */
export type InputError = { 
/**
 * The kind of fault.
 */
code: ErrorCode, 
/**
 * The cause, in one sentence.
 */
message: string, 
/**
 * The argument at fault.
 */
input?: Input, 
/**
 * The name of the file, if the argument was a set of named files.
 */
file?: string, 
/**
 * Where in that argument's text.
 */
range?: Range, };

/**
 * The program that usually writes under a name. Any client may use any name.
 */
export type KnownManager = { 
/**
 * The name, or a prefix followed by `*`.
 */
name: string, 
/**
 * The type of program.
 */
role: ManagerRole, 
/**
 * One or two sentences, with code between backticks.
 */
description: string, };

/**
 * One finding in a manifest.
 */
export type Lint = { 
/**
 * The rule that produced it.
 */
code: LintCode, 
/**
 * Its severity.
 */
level: LintLevel, 
/**
 * The problem and its remedy, with code between backticks. It never contains a Secret's value.
 */
message: string, 
/**
 * The field, with list items by index.
 */
path?: string, 
/**
 * Its range in the text.
 */
range?: Range, 
/**
 * A second range: the first of two duplicates, or where a misplaced field belongs.
 */
related?: Range, };

/**
 * The rule that produced a lint finding.
 */
export type LintCode = "surprise" | "duplicate-item" | "missing-key" | "unknown-kind" | "unknown-field" | "unsupported-field" | "dropped-field" | "misplaced-field" | "wrong-type" | "overflow" | "empty-claim" | "server-field" | "ignored-status" | "invalid";

/**
 * The severity of a lint finding.
 */
export type LintLevel = "error" | "warning";

/**
 * The findings in a set of files.
 */
export type LintReport = { 
/**
 * In the order of the files, and then of their text.
 */
findings: Array<FileLint>, 
/**
 * The errors of the files that could not be parsed.
 */
errors: Array<InputError>, 
/**
 * The number of Kubernetes objects that were checked.
 */
objectCount: number, };

/**
 * One object of an input that may hold many.
 */
export type ListedObject = { 
/**
 * Its identity.
 */
object: ObjectRef, 
/**
 * What the document is.
 */
type: DocumentType, 
/**
 * Whether it has `metadata.managedFields`.
 */
hasManagedFields: boolean, 
/**
 * The name of its file, if that has one.
 */
file?: string, 
/**
 * Its range in the whole file.
 */
range: Range, 
/**
 * The object alone, in its original layout if that is valid alone. Secret values are not redacted.
 */
text: string, };

/**
 * A live value that is deleted, or reset to its default.
 */
export type Loss = { 
/**
 * The field as the API server prints it. Inside an atomic value, it may be the list or map that loses `before`.
 */
path: string, 
/**
 * The lost value, or a list or map of the lost items or keys, formatted for display.
 */
before: string, 
/**
 * The default that replaces it, if any.
 */
after?: string, };

/**
 * Who an entry of `managedFields` belongs to.
 */
export type Manager = { 
/**
 * The field manager's name.
 */
name: string, 
/**
 * How it wrote.
 */
operation: Operation, 
/**
 * The version it wrote at.
 */
apiVersion: string, 
/**
 * The subresource it wrote through.
 */
subresource?: string, 
/**
 * When the entry last changed. It says nothing of any one field.
 */
time?: string, };

/**
 * The type of program behind a field manager name.
 */
export type ManagerRole = "deployer" | "controller" | "person" | "server" | "other";

/**
 * A manager, and how many of the object's values it owns.
 */
export type ManagerShare = { 
/**
 * The manager.
 */
owner: Owner, 
/**
 * How many of the object's values it owns. An atomic list or map counts once.
 */
fields: number, 
/**
 * How many of those another manager owns too.
 */
shared: number, };

/**
 * Whether an apply can be skipped, and if not, why.
 */
export type Matches = { 
/**
 * True exactly where the apply would succeed and change no value and no owner.
 */
matches: boolean, 
/**
 * The fields that differ. Of an added or removed subtree, only the top is listed.
 */
differences: Array<Difference>, 
/**
 * Why the server would refuse the apply, where that is not a conflict.
 */
refusal?: string, 
/**
 * What could not be known offline.
 */
caveats: Array<Caveat>, };

/**
 * The options of `migrate`.
 */
export type MigrateSettings = { 
/**
 * The names of the managers whose fields are transferred. By default those of client-side apply, `before-first-apply`, and the Update
 * entries of `to` itself.
 */
from?: Array<string>, 
/**
 * The applier that takes their fields.
 */
to: string, 
/**
 * Takes over all their fields, although the next apply deletes those that the manifest leaves out.
 */
acceptLoss?: boolean, 
/**
 * The tool that applies next. By default the one that `to` stands for, if any.
 */
preset?: Preset, 
/**
 * The namespace of manifests without one.
 */
namespace?: string, 
/**
 * The kubectl context that the command names.
 */
context?: string, 
/**
 * Shows the values of Secrets.
 */
showSecrets?: boolean, };

/**
 * A patch that transfers managers' fields to an applier, and its consequences.
 */
export type Migration = { 
/**
 * Which object.
 */
object: ObjectRef, 
/**
 * What the patch does, or why there is none, in a sentence or two.
 */
summary: string, 
/**
 * The entries that `from` names.
 */
from: Array<Manager>, 
/**
 * A JSON patch that fails if the object has changed since it was read. Absent where there is nothing to transfer.
 */
patch?: string, 
/**
 * The kubectl command that sends it.
 */
command?: string, 
/**
 * The paths that the applier takes over.
 */
taken: Array<string>, 
/**
 * What the next apply deletes after this patch.
 */
deletes: Array<Loss>, 
/**
 * What it would delete besides, were the loss accepted. The patch leaves these with their owners.
 */
spared: Array<Loss>, 
/**
 * What could not be known offline.
 */
caveats: Array<Caveat>, };

/**
 * An object that was requested from a cluster and not returned.
 */
export type MissingObject = { 
/**
 * As requested.
 */
apiVersion: string, 
/**
 * As requested.
 */
kind: string, 
/**
 * Absent for a cluster-scoped object.
 */
namespace?: string, 
/**
 * "" if the request was a list.
 */
name: string, 
/**
 * Why it was not returned.
 */
reason: MissingReason, 
/**
 * The error message of a failed request.
 */
message?: string, };

/**
 * Why a cluster did not return an object.
 */
export type MissingReason = "not-found" | "not-served" | "denied" | "failed";

/**
 * Who owns each line of one object. Every `owners` in it holds indices into `managers`.
 */
export type ObjectBlame = { 
/**
 * Which object.
 */
object: ObjectRef, 
/**
 * All of its text.
 */
range: Range, 
/**
 * In the order of `managedFields`.
 */
managers: Array<ManagerShare>, 
/**
 * In order, without overlap. Lines without a field, and those of `managedFields`, are left out.
 */
lines: Array<BlameLine>, 
/**
 * `managedFields` from its key to its end, to fold.
 */
managedFields?: Range, 
/**
 * Paths that are owned though the object does not have them, such as zero values and `stringData`.
 */
absent: Array<AbsentField>, 
/**
 * The object's main parts, each with the number of values by owner.
 */
parts: Array<Part>, 
/**
 * How many values nobody owns.
 */
unowned: number, 
/**
 * What could not be known offline.
 */
caveats: Array<Caveat>, };

/**
 * What one manifest would do to its object.
 */
export type ObjectDiff = { 
/**
 * Which object.
 */
object: ObjectRef, 
/**
 * How the write ends.
 */
verdict: Verdict, 
/**
 * The verdict in one line.
 */
summary: string, 
/**
 * The name of the manifest's file, which every range in the manifest refers to. Absent if it has no name.
 */
file?: string, 
/**
 * The name of the live object's file, which every range in the live object refers to.
 */
liveFile?: string, 
/**
 * The live object's position among the objects of its input, from 0. Absent where there is none.
 */
liveIndex?: number, 
/**
 * The whole live object.
 */
liveRange?: Range, 
/**
 * The whole manifest.
 */
desiredRange?: Range, 
/**
 * Who writes, and how.
 */
writer?: Writer, 
/**
 * The live object's managers, in its order, and then any that the write adds.
 */
managers: Array<Manager>, 
/**
 * Worst first. After a conflict, the others say what the apply would do once the conflict is resolved.
 */
findings: Array<Finding>, 
/**
 * Who gains and loses which fields; after a conflict, were the apply forced.
 */
transfers: Array<Transfer>, 
/**
 * Each was simulated. The best comes first.
 */
fixes: Array<Fix>, 
/**
 * What could not be known offline.
 */
caveats: Array<Caveat>, 
/**
 * Whether the document looks like a patch: it could not create the object by itself.
 */
partial: boolean, 
/**
 * The HTTP status of a conflict or a refusal.
 */
code?: number, 
/**
 * Why the verdict is "unknown".
 */
cause?: UnknownCause, 
/**
 * Why the verdict is "error".
 */
error?: InputError, 
/**
 * With the option `preview`, where the write succeeds or would if forced.
 */
preview?: Preview, 
/**
 * With the option `stored`, where the write succeeds: the whole stored object as YAML, fit to be the next live one.
 */
stored?: string, };

/**
 * The identity of an object.
 */
export type ObjectRef = { 
/**
 * As in the object.
 */
apiVersion: string, 
/**
 * As in the object.
 */
kind: string, 
/**
 * "" if the object has none.
 */
name: string, 
/**
 * Absent if the object has none.
 */
namespace?: string, 
/**
 * For display: `Deployment shop/web`. The kind has its API group if another object of the report needs that.
 */
label: string, 
/**
 * `group/kind/namespace/name`, which is equal for all copies and API versions of one object.
 */
key: string, };

/**
 * How a manager wrote. One name under both operations is two managers.
 */
export type Operation = "Apply" | "Update";

/**
 * A field of the rendered text to find the origin of.
 */
export type OriginQuery = { 
/**
 * The start of the field's key, or of the list item or object.
 */
position: Position, 
/**
 * The field's live value. If several Helm values feed the field, the one that differs from it comes first.
 */
liveValue?: string, };

/**
 * A file that a report refers to.
 */
export type OutputFile = { 
/**
 * The name in the report, or "" for a manifest without one.
 */
name: string, 
/**
 * Its content.
 */
text: string, };

/**
 * The format of a rendered report.
 */
export type OutputFormat = "text" | "markdown" | "github";

/**
 * How a report is rendered.
 */
export type OutputSettings = { 
/**
 * By default, text.
 */
format?: OutputFormat, 
/**
 * Lists every object and finding. By default only those that need attention are listed.
 */
all?: boolean, 
/**
 * Colors text with ANSI escape sequences.
 */
color?: boolean, 
/**
 * The column at which sentences in text are wrapped. By default they are not wrapped.
 */
width?: number, 
/**
 * Previews the edits of a fix even in lines that contain a Secret's values.
 */
showSecrets?: boolean, 
/**
 * The manifests, from which the edits of fixes are previewed.
 */
files?: Array<OutputFile>, };

/**
 * A field manager of one object, with what a user interface shows about it.
 */
export type Owner = { 
/**
 * The identity of the entry.
 */
manager: Manager, 
/**
 * Unique within the object: `helm`, `helm (update)`, `kubectl (update, scale)`.
 */
label: string, 
/**
 * The program that usually has this name.
 */
about?: KnownManager, 
/**
 * A problem with the entry, such as an `apiVersion` that the API server no longer serves.
 */
warning?: string, };

/**
 * A main part of an object: a field of `metadata` or `spec`, or another top-level field.
 */
export type Part = { 
/**
 * As the server prints it: `.spec.template`.
 */
path: string, 
/**
 * Its first line.
 */
line: number, 
/**
 * Its values, by who owns them.
 */
holdings: Array<Holding>, };

/**
 * How the text of a file relates to what is applied.
 */
export type PartRole = "unchanged" | "transformed" | "patch" | "template";

/**
 * A position in the text that was passed in.
 */
export type Position = { 
/**
 * One-based.
 */
line: number, 
/**
 * One-based, in UTF-16 units.
 */
column: number, };

/**
 * A deploy tool whose behavior is modeled.
 */
export type Preset = "none" | "kubectl" | "helm" | "argocd" | "flux" | "pulumi";

/**
 * The two sides of a diff view, as YAML without managedFields. Secret values are hidden unless asked for.
 */
export type Preview = { 
/**
 * "" for a create.
 */
before: string, 
/**
 * After a conflict, what a forced apply would store.
 */
after: string, };

/**
 * A range of the text that was passed in.
 */
export type Range = { 
/**
 * The first character.
 */
start: Position, 
/**
 * Just past the last character.
 */
end: Position, };

/**
 * The second location of a finding.
 */
export type Related = { 
/**
 * What is at that location.
 */
message: string, 
/**
 * The input that contains it.
 */
input: Input, 
/**
 * Its range in that input.
 */
range: Range, };

/**
 * A Helm release, Argo CD Application, Flux Kustomization or ApplySet, and how to find its members.
 */
export type ReleaseIdentity = { 
/**
 * The tool that deploys it.
 */
preset: Preset, 
/**
 * Its name.
 */
name: string, 
/**
 * The namespace of the Helm release or the Kustomization, or the destination of the Application.
 */
namespace?: string, 
/**
 * The namespaces in which it is known to have objects.
 */
namespaces: Array<string>, 
/**
 * The Application, Kustomization or HelmRelease that configures it. Its namespace is absent if it is not known.
 */
settings?: ObjectRef, 
/**
 * A label selector that matches all of its members, if there is one.
 */
labelSelector?: string, 
/**
 * A text that the metadata of each member contains, as compact JSON.
 */
trackingText: string, };

/**
 * The migrations of the objects of a release.
 */
export type ReleaseMigration = { 
/**
 * One line for all objects.
 */
summary: string, 
/**
 * A POSIX shell script with the command of each migration, under a comment that describes its effect.
 */
script: string, 
/**
 * One for each manifest that has a live object, in order.
 */
migrations: Array<Migration>, 
/**
 * The manifests without a live object, which need no migration.
 */
absent: Array<ObjectRef>, 
/**
 * The errors of the files and the objects that could not be used.
 */
errors: Array<InputError>, };

/**
 * A way to resolve an error.
 */
export type Remedy = { 
/**
 * Which remedy.
 */
kind: RemedyKind, 
/**
 * What to do, in one line.
 */
title: string, 
/**
 * What follows from it.
 */
description: string, 
/**
 * A POSIX shell command that does it.
 */
command?: string, 
/**
 * Whether it was simulated on the live object, where it succeeded and changed no value.
 */
simulated: boolean, };

/**
 * The type of a remedy.
 */
export type RemedyKind = "force" | "drop" | "match" | "remove-ownership" | "correct" | "recreate";

/**
 * The failure of a renderer, located in the sources.
 */
export type RenderFailure = { 
/**
 * The renderer's message on one line, without the source text that it quotes.
 */
message: string, 
/**
 * The file that the message names, or else the file that stands for the whole target.
 */
file: string, 
/**
 * The one-based line that the message names.
 */
line?: number, };

/**
 * What is needed to render a target besides its files.
 */
export type RenderPlan = { 
/**
 * The file that stands for the whole target: its declaration, or else its kustomization or `Chart.yaml`.
 */
entryFile: string, 
/**
 * The file name and text of the kustomization to build instead of the directory's own.
 */
kustomization?: [string, string], 
/**
 * Helm values that take precedence over the values files.
 */
inlineValues?: string, 
/**
 * The declaring object as YAML, which supplies its settings to `diff`.
 */
declaration?: string, };

/**
 * A Kustomize overlay, or a Helm chart with its values: sources that render to the manifests of one release.
 */
export type RenderTarget = { 
/**
 * The display name, which is unique among the targets of a workspace directory.
 */
name: string, 
/**
 * The program that renders it.
 */
renderer: Renderer, 
/**
 * The directory of the overlay or chart, or a chart reference such as `oci://…`.
 */
path: string, 
/**
 * Helm's `--values` files, lowest precedence first.
 */
valuesFiles: Array<string>, 
/**
 * Further Helm flags, each as one argument such as `--set=image.tag=2`.
 */
helmFlags: Array<string>, 
/**
 * The name of the Helm release.
 */
release?: string, 
/**
 * The namespace of rendered objects that name none.
 */
namespace?: string, 
/**
 * The Flux Kustomization or Argo CD Application that deploys it.
 */
declaration?: TargetDeclaration, };

/**
 * The program that renders a target.
 */
export type Renderer = "kustomize" | "helm";

/**
 * One finding that several objects have.
 */
export type RepeatedFinding = { 
/**
 * Each occurrence, as an index into the diff's `objects` and an index into that object's `findings`.
 */
occurrences: Array<[number, number]>, };

/**
 * A tool whose way of printing errors is known.
 */
export type ReportingTool = "kubectl" | "helm" | "argocd" | "flux" | "pulumi" | "terraform";

/**
 * What to show of one object.
 */
export type Section = { 
/**
 * An index into the diff's `objects`.
 */
object: number, 
/**
 * Indexes into the object's `findings`. If it is empty, the object's summary says all.
 */
findings: Array<number>, 
/**
 * The number of changed or added values that are left out of `findings` for length.
 */
omittedChangeCount: number, 
/**
 * Indexes into the object's `fixes`.
 */
fixes: Array<number>, };

/**
 * One step of a path. Values are JSON text, so that integers stay exact.
 */
export type Segment = { "field": string } | { "key": string } | { "value": string } | { "index": number };

/**
 * The severity of a finding, highest first.
 */
export type Severity = "error" | "warning" | "info" | "plain";

/**
 * A shell that commands are quoted for.
 */
export type Shell = "posix" | "powershell";

/**
 * The first document of a snapshot, with `apiVersion: fieldlens/v1` and `kind: Snapshot`.
 *
 * An object that a snapshot neither holds nor lists in `missing` was not requested, so it is unknown. The
 * document may also have `previous`, a list of the manifests of the deployed revision.
 */
export type SnapshotHeader = { 
/**
 * When the cluster was read, in RFC 3339.
 */
time?: string, 
/**
 * The `gitVersion` of the API server.
 */
serverVersion?: string, 
/**
 * The namespace that was used for manifests without one.
 */
namespace?: string, 
/**
 * Whether Secret values were replaced with placeholders.
 */
redacted?: boolean, 
/**
 * The objects that were requested and not returned.
 */
missing: Array<MissingObject>, };

/**
 * Replaces a range of a source file.
 */
export type SourceEdit = { 
/**
 * The name of the file.
 */
file: string, 
/**
 * The range to replace.
 */
range: Range, 
/**
 * The replacement.
 */
text: string, };

/**
 * A range of a source file.
 */
export type SourceLocation = { 
/**
 * The name of the file.
 */
file: string, 
/**
 * One line of the file. Absent if only the file is known.
 */
range?: Range, 
/**
 * What the location contributes to the rendered output.
 */
description: string, 
/**
 * Whether it is a line of a Helm template.
 */
isTemplate: boolean, };

/**
 * One entry of the server's `Status.details.causes`.
 */
export type StatusCause = { 
/**
 * The field as the server names it, which is sometimes by its internal types.
 */
field: string, 
/**
 * The type of the error.
 */
reason: ErrorType, 
/**
 * What is wrong with the field. The wording is not the server's.
 */
message: string, };

/**
 * Identifies a Flux Kustomization or an Argo CD Application.
 */
export type TargetDeclaration = { 
/**
 * "flux" or "argocd".
 */
preset: Preset, 
/**
 * The file that contains it.
 */
file: string, 
/**
 * Its index among the non-empty documents of `file`.
 */
documentIndex: number, 
/**
 * Its index in an Application's `spec.sources`, or 0.
 */
sourceIndex: number, };

/**
 * The targets of a workspace directory.
 */
export type TargetIndex = { 
/**
 * Declared targets first, then overlays, then charts.
 */
targets: Array<IndexedTarget>, 
/**
 * The resources and patches of kustomizations, and the templates of charts.
 */
parts: Array<TargetPart>, };

/**
 * A file that is applied through Kustomize or Helm.
 */
export type TargetPart = { 
/**
 * The name of the file.
 */
file: string, 
/**
 * How its text relates to what is applied.
 */
role: PartRole, 
/**
 * For an unchanged resource, the namespace that its kustomization sets.
 */
namespace?: string, };

/**
 * Replaces a range of the manifest.
 */
export type TextEdit = { 
/**
 * The range to replace. It is empty for an insertion.
 */
range: Range, 
/**
 * The replacement.
 */
text: string, 
/**
 * The file to edit, if it is not the object's `file`, as for the source of a rendered manifest.
 */
file?: string, };

/**
 * How the fields of one manager change. A path includes everything below it.
 */
export type Transfer = { 
/**
 * The manager.
 */
manager: Manager, 
/**
 * The paths that it owns only after the write.
 */
gains: Array<string>, 
/**
 * The paths that it owns only before the write.
 */
loses: Array<string>, };

/**
 * Why the result of a write is not known.
 */
export type UnknownCause = { 
/**
 * The type of cause.
 */
code: UnknownCode, 
/**
 * The cause and, if there is one, its remedy.
 */
message: string, };

/**
 * The type of an [`UnknownCause`].
 */
export type UnknownCode = "read-denied" | "read-failed" | "unreadable-input" | "not-in-snapshot" | "duplicate-live-object" | "no-managed-fields" | "redacted-values" | "dry-run-failed" | "no-previous-revision" | "unresolved-values";

/**
 * What one manager or kind spends on `managedFields`.
 */
export type Usage = { 
/**
 * The manager's name, or the kind and its group.
 */
name: string, 
/**
 * In how many objects.
 */
objects: number, 
/**
 * As compact JSON.
 */
bytes: number, };

/**
 * How a write ends, from harmless to worst.
 */
export type Verdict = "skipped" | "unchanged" | "ownership" | "create" | "change" | "delete" | "recreate" | "prune" | "conflict" | "refused" | "unknown" | "error";

/**
 * Who owns a field, and how to change or remove it. Sentences have code between backticks.
 */
export type Why = { 
/**
 * Which object.
 */
object: ObjectRef, 
/**
 * As the server prints it.
 */
path: string, 
/**
 * The same path, step by step.
 */
segments: Array<Segment>, 
/**
 * The ownership state of the field.
 */
state: FieldState, 
/**
 * On one line, with Secret values hidden unless asked for. Absent where the object does not have the field.
 */
value?: string, 
/**
 * Its range in the text.
 */
range?: Range, 
/**
 * Every owner; for a container, the owners of what is inside it.
 */
owners: Array<Owner>, 
/**
 * The atomic list or map that the field is part of, and that is owned as a whole.
 */
partOf?: string, 
/**
 * The answer in one sentence.
 */
summary: string, 
/**
 * Further facts about the field.
 */
notes: Array<string>, 
/**
 * How to change it and how to remove it, as far as each can be done.
 */
advice: Array<Advice>, 
/**
 * What could not be known offline.
 */
caveats: Array<Caveat>, };

/**
 * The type of request that sends a manifest.
 */
export type WriteKind = "apply" | "update" | "merge" | "json" | "strategic";

/**
 * Who writes, and how.
 */
export type Writer = { 
/**
 * The field manager.
 */
manager: string, 
/**
 * Why that one, in a sentence. Absent where the caller named it.
 */
reason?: string, 
/**
 * The tool whose ways were followed.
 */
preset: Preset, 
/**
 * Whether the apply is forced.
 */
force: boolean, 
/**
 * How the tool applies. Absent for an update or a patch.
 */
mode?: ApplyMode, 
/**
 * Whether the writer was inferred, because the options name neither a field manager nor a tool.
 */
assumed: boolean, 
/**
 * The tool, the mode and the field manager for display, with code between backticks.
 */
description: string, 
/**
 * The other writers that the live objects suggest, the most likely first, and kubectl.
 */
candidates: Array<WriterCandidate>, };

/**
 * A writer that the option `manager` selects.
 */
export type WriterCandidate = { 
/**
 * The field manager.
 */
manager: string, 
/**
 * The tool that writes under that name.
 */
preset: Preset, };
