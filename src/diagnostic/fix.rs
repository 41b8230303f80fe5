//! The public form of a fix.

use super::loss::Loss;
use super::verdict::Verdict;
use crate::source::Range;
use serde::{Deserialize, Serialize};

/// A simulated remedy. To carry it out, run `commands`, make `edits`, then apply as `force` and `manager` specify.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Fix {
    /// Its main action.
    pub kind: FixKind,
    /// A short imperative phrase, for a button.
    pub title: String,
    /// Its consequences, in a few sentences.
    pub detail: String,
    /// The indexes of the findings that it resolves.
    pub findings: Vec<u32>,
    /// Complete shell commands.
    pub commands: Vec<String>,
    /// Edits to the manifest, in the order of the text. They do not overlap, and their ranges are in the unedited text.
    pub edits: Vec<TextEdit>,
    /// Replaces `edits` if the manifest was given as an object: the edited manifest, as JSON.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub manifest: Option<String>,
    /// True if the next apply must be forced, and was not before.
    pub force: bool,
    /// The field manager to apply as from now on, if it changes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub manager: Option<String>,
    /// Present, and true, if the tool must switch to server-side apply.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub server_side: Option<bool>,
    /// Present, and true, if Helm must run with `--take-ownership`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub take_ownership: Option<bool>,
    /// Every live value that the fix or the following apply deletes or resets.
    pub deletes: Vec<Loss>,
    /// The verdict of that apply, relative to the current live object.
    pub verdict: Verdict,
    /// With the option `stored`: the whole live object after the commands, as YAML.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub live: Option<String>,
}

/// The main action of a fix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum FixKind {
    /// Move a misplaced field to its path in the schema, or correct its name.
    Move,
    /// Remove fields from the manifest.
    Drop,
    /// Set fields in the manifest to their live values.
    SendStored,
    /// Add to an atomic value in the manifest the items that only the live value has.
    Union,
    /// Make a placeholder manager own a value that the manifest omits.
    HandOver,
    /// Take ownership of an unowned field, so that the next apply deletes it.
    ApplyThenDrop,
    /// Remove another applier's ownership, with an empty apply under its name.
    Release,
    /// Transfer another manager's fields to the applier's entry.
    Fold,
    /// Change the `apiVersion` of a managedFields entry.
    Repoint,
    /// Change a live value with a JSON patch, where an apply cannot.
    Patch,
    /// Apply as another field manager.
    OtherManager,
    /// Send part of the manifest to its subresource.
    Subresource,
    /// Switch the tool from client-side to server-side apply.
    ServerSide,
    /// Let Helm adopt an existing object.
    TakeOwnership,
    /// Take ownership of the conflicting fields.
    Force,
}

/// Replaces a range of the manifest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct TextEdit {
    /// The range to replace. It is empty for an insertion.
    pub range: Range,
    /// The replacement.
    pub text: String,
    /// The file to edit, if it is not the object's `file`, as for the source of a rendered manifest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
}
