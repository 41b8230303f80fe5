//! The result of `diff`. It has the final wording, order and ranges, so a front end only displays it.

use crate::analysis::Transfer;
use crate::caveat::Caveat;
use crate::client::{ApplyMode, Preset};
use crate::diagnostic::{Finding, Fix, Verdict};
use crate::error::Error;
use crate::merge::Manager;
use crate::object_set::{ObjectRef, UnknownCause};
use crate::source::Range;
use serde::{Deserialize, Serialize};

/// What applying some manifests would do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Diff {
    /// The worst of the objects' verdicts.
    pub verdict: Verdict,
    /// One line for all objects.
    pub summary: String,
    /// The sentences at the end of `summary`: who writes, and whether the deploy aborts.
    pub notes: Vec<String>,
    /// One for each manifest, in its order, followed by the objects that left the release.
    pub objects: Vec<ObjectDiff>,
    /// The writer of most objects.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub writer: Option<Writer>,
    /// Present if the tool gives up after a failure.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub aborted: Option<AbortedRelease>,
    /// The errors of named files that could not be used. With any, the verdict is "error".
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<Vec<Error>>", optional))]
    pub errors: Vec<Error>,
}

/// What one manifest would do to its object.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ObjectDiff {
    /// Which object.
    pub object: ObjectRef,
    /// How the write ends.
    pub verdict: Verdict,
    /// The verdict in one line.
    pub summary: String,
    /// The name of the manifest's file, which every range in the manifest refers to. Absent if it has no name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The name of the live object's file, which every range in the live object refers to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub live_file: Option<String>,
    /// The live object's position among the objects of its input, from 0. Absent where there is none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub live_index: Option<u32>,
    /// The whole live object.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub live_range: Option<Range>,
    /// The whole manifest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub desired_range: Option<Range>,
    /// Who writes, and how.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub writer: Option<Writer>,
    /// The live object's managers, in its order, and then any that the write adds.
    pub managers: Vec<Manager>,
    /// Worst first. After a conflict, the others say what the apply would do once the conflict is resolved.
    pub findings: Vec<Finding>,
    /// Who gains and loses which fields; after a conflict, were the apply forced.
    pub transfers: Vec<Transfer>,
    /// Each was simulated. The best comes first.
    pub fixes: Vec<Fix>,
    /// What could not be known offline.
    pub caveats: Vec<Caveat>,
    /// Whether the document looks like a patch: it could not create the object by itself.
    pub partial: bool,
    /// The HTTP status of a conflict or a refusal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<u16>,
    /// Why the verdict is "unknown".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<UnknownCause>,
    /// Why the verdict is "error".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Error>,
    /// With the option `preview`, where the write succeeds or would if forced.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub preview: Option<Preview>,
    /// With the option `stored`, where the write succeeds: the whole stored object as YAML, fit to be the next live one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stored: Option<String>,
}

/// Who writes, and how.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct Writer {
    /// The field manager.
    pub manager: String,
    /// Why that one, in a sentence. Absent where the caller named it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The tool whose ways were followed.
    pub preset: Preset,
    /// Whether the apply is forced.
    pub force: bool,
    /// How the tool applies. Absent for an update or a patch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<ApplyMode>,
    /// Whether the writer was inferred, because the options name neither a field manager nor a tool.
    pub assumed: bool,
    /// The tool, the mode and the field manager for display, with code between backticks.
    pub description: String,
    /// The other writers that the live objects suggest, the most likely first, and kubectl.
    pub candidates: Vec<WriterCandidate>,
}

/// A writer that the option `manager` selects.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct WriterCandidate {
    /// The field manager.
    pub manager: String,
    /// The tool that writes under that name.
    pub preset: Preset,
}

/// A deploy that its tool gives up. The verdicts of the other objects say what happens once the cause is resolved.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct AbortedRelease {
    /// The index of the object that fails first.
    pub cause: u32,
    /// The indexes of the objects whose write or deletion does not happen.
    pub blocked: Vec<u32>,
    /// The same in one sentence.
    pub message: String,
}

/// The two sides of a diff view, as YAML without managedFields. Secret values are hidden unless asked for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Preview {
    /// "" for a create.
    pub before: String,
    /// After a conflict, what a forced apply would store.
    pub after: String,
}
