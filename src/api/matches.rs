//! Whether an apply would change anything: the question an operator asks before every write.

use crate::apiserver::{LiveObject, Verb};
use crate::caveat::Caveat;
use crate::document::{to_optional_text, to_text};
use crate::error::{Input, Result};
use crate::fieldpath::Segment;
use crate::fieldpath::{FieldSet, print_path};
use crate::input;
use crate::merge::ManagedFieldsEntry;
use crate::predict::{Prediction, WriteOptions, predict};
use crate::schema::Schemas;
use crate::typed;
use crate::value::Arena;
use serde::Serialize;

/// Whether an apply can be skipped, and if not, why.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct Matches {
    /// True exactly where the apply would succeed and change no value and no owner.
    pub matches: bool,
    /// The fields that differ. Of an added or removed subtree, only the top is listed.
    pub differences: Vec<Difference>,
    /// Why the server would refuse the apply, where that is not a conflict.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refusal: Option<String>,
    /// What could not be known offline.
    pub caveats: Vec<Caveat>,
}

/// A field that an apply would change.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Difference {
    /// How it differs.
    pub kind: DifferenceKind,
    /// As the API server prints it.
    pub path: String,
    /// The same path, step by step.
    pub segments: Vec<Segment>,
}

/// How a field differs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum DifferenceKind {
    /// The apply would add it.
    Added,
    /// The apply would give it another value.
    Changed,
    /// The apply would delete it.
    Removed,
    /// The apply would reorder this list.
    Reordered,
    /// The apply would be refused, since another manager owns it.
    Conflict,
    /// Only its owners would change.
    Ownership,
}

/// Whether applying `desired` would succeed and change no value and no owner, so that an operator may skip it.
/// An object that does not exist, for which `live` is `None`, never matches.
///
/// # Errors
///
/// Fails if a document or an option cannot be used.
pub fn matches(
    schemas: &Schemas,
    live: impl Serialize,
    desired: impl Serialize,
    options: &WriteOptions,
) -> Result<Matches> {
    let (live, desired) = (to_optional_text(live, Input::Live)?, &to_text(desired, Input::Desired)?);
    let live = live.as_deref();
    let arena = &input::create_arena(live.map_or(0, str::len) + desired.len());
    let verb = Verb::Apply { force: options.force };
    let Prediction { live, answer, caveats } =
        predict(arena, schemas, live, desired, verb, options, crate::client::send_request)?;
    let (matches, sets, refusal) = match (live, answer) {
        (Some(live), Ok(written)) => {
            // The generation can rise though nothing that is stored changes.
            let generation = live.values.at("metadata.generation");
            let mut after = written.live;
            after.values = after.values.with_at(arena, "metadata.generation", generation);
            let matches = after.values == live.values && after.has_same_owners(&live);
            (matches, if matches { Vec::new() } else { list_differences(arena, &live, &after) }, None)
        }
        (_, Err(refusal)) if !refusal.conflicts.is_empty() => {
            let sets = refusal.conflicts.iter().map(|entry| entry.fields).collect::<Vec<_>>();
            (false, vec![(DifferenceKind::Conflict, FieldSet::union_of(arena, &sets))], None)
        }
        (_, answer) => (false, Vec::new(), answer.err().map(|refusal| refusal.message)),
    };
    let mut differences = Vec::new();
    for (kind, set) in sets {
        set.outermost_members(arena).for_each(&mut |path| {
            differences.push(Difference { kind, path: print_path(path), segments: Segment::from_path(path) });
        });
    }
    Ok(Matches { matches, differences, refusal, caveats })
}

fn list_differences<'a>(
    arena: &'a Arena,
    before: &LiveObject<'a>,
    after: &LiveObject<'a>,
) -> Vec<(DifferenceKind, FieldSet<'a>)> {
    let values = typed::compare(arena, before.kind.root, before.values, after.values);
    let changed = values.written(arena).union(arena, values.removed);
    let mut owners: Vec<ManagedFieldsEntry> = [before.entries, after.entries].concat();
    owners.sort_by(|a, b| a.compare_identity(b));
    let transferred = |copies: &[ManagedFieldsEntry<'a>]| match copies {
        [old, new] => old.fields.difference(arena, new.fields).union(arena, new.fields.difference(arena, old.fields)),
        _ => copies[0].fields,
    };
    let transferred =
        FieldSet::union_of(arena, &owners.chunk_by(ManagedFieldsEntry::is).map(transferred).collect::<Vec<_>>());
    vec![
        (DifferenceKind::Removed, values.removed),
        (DifferenceKind::Changed, values.modified),
        (DifferenceKind::Added, values.added),
        (DifferenceKind::Reordered, typed::find_reordered_lists(arena, before.kind.root, before.values, after.values)),
        (DifferenceKind::Ownership, transferred.recursive_difference(arena, changed)),
    ]
}
