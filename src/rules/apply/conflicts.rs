//! Reports conflicts, and the fields that a forced apply takes from other managers.

use super::owner_notes::find_owner_note;
use crate::analysis::{ApplyContext, Locator, WriteAnalysis, limit_depth};
use crate::diagnostic::violation::{Conflict, ValueComparison, Violation};
use crate::diagnostic::{Diagnostic, MAX_PATH_DEPTH};
use crate::fieldpath::{FieldSet, PathElement};
use crate::managed_fields::OwnerIndex;
use crate::registry::Conversion;
use crate::value::Value;

/// Adds one diagnostic for each contested path, and returns those paths. `forced_result` is the object after a forced
/// apply, if it is known.
pub fn check_conflicts<'a>(
    analysis: &WriteAnalysis<'a, '_>,
    forced_result: Option<Value<'a>>,
    diagnostics: &mut Vec<Diagnostic<'a>>,
) -> FieldSet<'a> {
    let WriteAnalysis { context, contested_entries: entries, managers, changes, .. } = analysis;
    let Some(live) = context.live.filter(|_| !entries.is_empty()) else { return FieldSet::EMPTY };
    let (arena, kind) = (context.arena, context.kind);
    let manager_indexes: Vec<_> = entries.iter().map(|entry| managers.find_index(entry)).collect();
    let owner_index = OwnerIndex::new(arena, entries);
    let in_result = forced_result.map(|result| Locator::from_value(arena, kind.root, result));
    let paths = FieldSet::union_of(arena, &entries.iter().map(|entry| entry.fields).collect::<Vec<_>>());
    let paths = limit_depth(arena, paths, MAX_PATH_DEPTH);
    let duplicate_keys = FieldSet::from_paths(arena, changes, |it| if it.has_duplicate_key() { it.path } else { &[] });
    paths.for_each(&mut |path| {
        let indexes = match path.len() {
            MAX_PATH_DEPTH => owner_index.collect_subtree_owners(path),
            _ => owner_index.get_owners(path).to_vec(),
        };
        let owners: Vec<_> = indexes.iter().filter_map(|&index| manager_indexes[index as usize]).collect();
        let find_value = |locator| context.find_with_alias(locator, path).map(|node| node.value);
        let (mut before, mut sent) = (find_value(&context.in_live), context.find_sent_value(path));
        let mut stored = in_result.as_ref().map(find_value);
        // The path is in its owner's `apiVersion`, where the field may have another name.
        if let (None, Some(&owner)) = (sent, owners.first()) {
            let api_version = managers.entry(owner).api_version;
            if api_version != kind.api_version {
                let find_converted = |object| find_converted_value(context, object, api_version, path);
                (before, stored) = (find_converted(live.values), forced_result.map(find_converted));
            }
            sent = stored.flatten();
        }
        let comparison = if duplicate_keys.contains(path) {
            ValueComparison::DuplicateKey
        } else if stored == Some(before) {
            ValueComparison::Equivalent
        } else {
            ValueComparison::Different
        };
        let conflict =
            Conflict { is_forced: context.tool.force, comparison, owner_note: find_owner_note(analysis, &owners) };
        let diagnostic = Diagnostic::new(Violation::Conflict(conflict), arena.alloc_slice_copy(path));
        diagnostics.push(diagnostic.with_values(before, sent).with_owners(owners));
    });
    paths
}

/// Returns the value at `path` after converting `object` to `api_version`.
fn find_converted_value<'a>(
    context: &ApplyContext<'a, '_>,
    object: Value<'a>,
    api_version: &'a str,
    path: &[PathElement<'a>],
) -> Option<Value<'a>> {
    match context.server.endpoint(context.kind, "").convert(context.kind, object, api_version) {
        Conversion::Converted(kind, object) => Locator::from_value(context.arena, kind.root, object).find_value(path),
        _ => None,
    }
}
