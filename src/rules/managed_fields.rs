//! Rules over the `managedFields` of a live object.

use crate::apiserver::{BEFORE_FIRST_APPLY, LAST_APPLIED_PATH, LiveObject};
use crate::client::CLIENT_SIDE_APPLY;
use crate::client::kubectl::KUBECTL_LAST_APPLIED;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::violation::{EntryProblem, EntryViolation, FieldSample, Violation};
use crate::fieldpath::{FieldSet, PathElement};
use crate::managed_fields::{OwnerIndex, StaleVersion, check_entry_version, is_list_key};
use crate::merge::{ManagedFieldsEntry, Operation};
use crate::registry::Endpoint;
use crate::syntax::SpannedValue;
use crate::value::Arena;
use std::collections::BTreeSet;

const MAX_SAMPLE_PATHS: usize = 3;

/// Returns the diagnostics of `live`, most severe first. Their owners are indexes into `live.entries`.
pub fn check_entries<'a>(endpoint: &dyn Endpoint<'a>, live: &LiveObject<'a>) -> Vec<Diagnostic<'a>> {
    if live.entries.is_empty() {
        return vec![create_diagnostic(EntryProblem::NoManagedFields, FieldSample::default(), Vec::new())];
    }
    let get_entry = |index: u32| &live.entries[index as usize];
    let appliers: Vec<u32> = (0..live.entries.len() as u32).filter(|&index| is_applier(get_entry(index))).collect();
    let main_appliers: Vec<u32> = appliers.iter().copied().filter(|&it| get_entry(it).subresource.is_empty()).collect();
    let is_client_side = |entry: &ManagedFieldsEntry<'_>| {
        entry.operation == Operation::Update
            && entry.subresource.is_empty()
            && (entry.name == CLIENT_SIDE_APPLY
                || entry.fields.contains(&LAST_APPLIED_PATH)
                || main_appliers.iter().any(|&applier| get_entry(applier).name == entry.name))
    };

    let mut diagnostics = Vec::new();
    for (index, entry) in (0..).zip(live.entries) {
        let version = check_entry_version(endpoint, live, entry).filter(|it| !matches!(it, StaleVersion::OtherGroup));
        let problem = if let Some(version) = version {
            EntryProblem::StaleVersion { version, entry: *entry, rejects_write: false }
        } else if entry.name == BEFORE_FIRST_APPLY {
            EntryProblem::BeforeFirstApply
        } else if !main_appliers.is_empty() && is_client_side(entry) {
            EntryProblem::ClientSideManager { appliers: main_appliers.clone() }
        } else {
            continue;
        };
        diagnostics.push(create_diagnostic(
            problem,
            sample_leaves(endpoint.context().arena, entry.fields),
            vec![index],
        ));
    }
    diagnostics.extend(check_shared_fields(endpoint.context().arena, live, &appliers));
    diagnostics.sort_by_key(|diagnostic| diagnostic.code);
    diagnostics
}

fn is_applier(entry: &ManagedFieldsEntry<'_>) -> bool {
    entry.operation == Operation::Apply && entry.name != KUBECTL_LAST_APPLIED
}

fn create_diagnostic<'a>(problem: EntryProblem<'a>, fields: FieldSample<'a>, owners: Vec<u32>) -> Diagnostic<'a> {
    Diagnostic::new(Violation::Entry(EntryViolation { problem, fields }), &[]).with_owners(owners)
}

fn sample_leaves<'a>(arena: &'a Arena, fields: FieldSet<'a>) -> FieldSample<'a> {
    let mut sample = FieldSample::default();
    fields.for_each(&mut |path| {
        if fields.node_at(path).is_some_and(|node| node.children.is_empty()) {
            add_to_sample(arena, &mut sample, path);
        }
    });
    sample
}

fn add_to_sample<'a>(arena: &'a Arena, sample: &mut FieldSample<'a>, path: &[PathElement<'a>]) {
    sample.count += 1;
    if sample.paths.len() < MAX_SAMPLE_PATHS {
        sample.paths.push(arena.alloc_slice_copy(path));
    }
}

/// Reports the values that several of `appliers` own. List keys are excluded, since every applier must send them.
fn check_shared_fields<'a>(arena: &'a Arena, live: &LiveObject<'a>, appliers: &[u32]) -> Option<Diagnostic<'a>> {
    if appliers.len() < 2 {
        return None;
    }
    let entries: Vec<_> = appliers.iter().map(|&index| live.entries[index as usize]).collect();
    let (mut sample, mut owners) = (FieldSample::default(), BTreeSet::new());
    OwnerIndex::new(arena, &entries).walk(arena, live.kind.root, SpannedValue::from(live.values), &mut |visit| {
        if visit.entries.len() > 1 && (visit.is_leaf || visit.node.is_none()) && !is_list_key(visit.path) {
            add_to_sample(arena, &mut sample, visit.path);
            owners.extend(visit.entries.iter().map(|&index| appliers[index as usize]));
        }
    });
    (sample.count > 0).then(|| create_diagnostic(EntryProblem::SeveralAppliers, sample, owners.into_iter().collect()))
}
