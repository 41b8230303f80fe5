//! The result of `blame`.

use crate::caveat::Caveat;
use crate::error::Error;
use crate::managed_fields::Owner;
use crate::object_set::ObjectRef;
use crate::source::Range;
use serde::Serialize;

/// Who owns each line of a text.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Blame {
    /// In the order of the text.
    pub objects: Vec<ObjectBlame>,
    /// Documents that could not be used. They do not stop the others.
    pub errors: Vec<Error>,
    /// The Secret values in the text, in order, those of unusable documents too.
    pub secrets: Vec<Range>,
}

/// Who owns each line of one object. Every `owners` in it holds indices into `managers`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ObjectBlame {
    /// Which object.
    pub object: ObjectRef,
    /// All of its text.
    pub range: Range,
    /// In the order of `managedFields`.
    pub managers: Vec<ManagerShare>,
    /// In order, without overlap. Lines without a field, and those of `managedFields`, are left out.
    pub lines: Vec<BlameLine>,
    /// `managedFields` from its key to its end, to fold.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub managed_fields: Option<Range>,
    /// Paths that are owned though the object does not have them, such as zero values and `stringData`.
    pub absent: Vec<AbsentField>,
    /// The object's main parts, each with the number of values by owner.
    pub parts: Vec<Part>,
    /// How many values nobody owns.
    pub unowned: u32,
    /// What could not be known offline.
    pub caveats: Vec<Caveat>,
}

/// A manager, and how many of the object's values it owns.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ManagerShare {
    /// The manager.
    pub owner: Owner,
    /// How many of the object's values it owns. An atomic list or map counts once.
    pub fields: u32,
    /// How many of those another manager owns too.
    pub shared: u32,
}

/// The ownership state of a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum FieldState {
    /// One manager or more owns it, or the atomic value that it is part of.
    Owned,
    /// A value that nobody owns, such as a default.
    Unowned,
    /// A map or list that nobody owns as such. What is inside it has owners of its own.
    Container,
    /// A field that the server never tracks, such as `kind` or `metadata.uid`.
    Untracked,
}

/// The lines of one field: several for a block scalar or an atomic value.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct BlameLine {
    /// The first, one-based.
    pub line: u32,
    /// The last.
    pub last_line: u32,
    /// The ownership state of the field.
    pub state: FieldState,
    /// Every owner.
    pub owners: Vec<u32>,
    /// The field, as the server prints it; the first, where a line has several. Absent in a brief answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// True where one line holds values that differ in their owners. `owners` then has them all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mixed: Option<bool>,
}

/// A path that is owned, and that the object does not have.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct AbsentField {
    /// As the server prints it.
    pub path: String,
    /// Every owner.
    pub owners: Vec<u32>,
}

/// A main part of an object: a field of `metadata` or `spec`, or another top-level field.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Part {
    /// As the server prints it: `.spec.template`.
    pub path: String,
    /// Its first line.
    pub line: u32,
    /// Its values, by who owns them.
    pub holdings: Vec<Holding>,
}

/// The values of a part that have exactly these owners.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Holding {
    /// None for unowned values, and several where managers overlap.
    pub owners: Vec<u32>,
    /// How many values.
    pub fields: u32,
}
