//! Relates an error of a log to a live object, and simulates remedies on it.

use super::context::LoggedObject;
use super::log::{LoggedCause, LoggedError, LoggedManager};
use crate::api::why::resolve_path;
use crate::apiserver::{ApiServer, LiveObject, Request, Verb};
use crate::fieldpath::{FieldSet, Path, print_path};
use crate::fix::{Command, CommandStyle, create_entries_patch};
use crate::managed_fields::extract_configuration;
use crate::merge::{ManagedFieldsEntry, Operation};
use crate::object_set::{Document, ObjectKey};
use crate::value::Arena;
use itertools::Itertools;
use std::collections::HashMap;

/// The live object that an error is about.
pub struct LiveMatch<'a> {
    pub index: usize,
    pub document: Document<'a>,
    pub object: LiveObject<'a>,
    /// For each field of the error, its path in `object`. For a conflict, only if the manager still owns it.
    pub paths: Vec<Option<Path<'a>>>,
}

/// Returns the one object among `candidates` that `error` can be about.
pub fn find_live_match<'a>(
    arena: &'a Arena,
    candidates: &[(Document<'a>, LiveObject<'a>)],
    error: &LoggedError,
) -> Option<LiveMatch<'a>> {
    let matches = candidates.iter().enumerate().filter_map(|(index, &(document, object))| {
        let key = ObjectKey::from_object(object.values);
        let is_named =
            |logged: &LoggedObject| logged.name == key.name && logged.may_equal(&LoggedObject::from_key(key));
        if !error.object.as_ref().is_none_or(is_named) {
            return None;
        }
        let paths = resolve_fields(arena, &object, error);
        // kubectl does not name the object of a conflict, so it is the one that has all the conflicting fields.
        (error.object.is_some() || paths.iter().all(Option::is_some)).then_some(LiveMatch {
            index,
            document,
            object,
            paths,
        })
    });
    matches.exactly_one().ok()
}

fn resolve_fields<'a>(arena: &'a Arena, object: &LiveObject<'a>, error: &LoggedError) -> Vec<Option<Path<'a>>> {
    let mut paths_by_manager: HashMap<&LoggedManager, HashMap<String, Path<'a>>> = HashMap::new();
    let index_owned_paths = |manager: &LoggedManager| {
        let mut paths = HashMap::new();
        for entry in object.entries.iter().filter(|entry| is_entry_of(entry, manager)) {
            entry.fields.for_each(&mut |path| _ = paths.insert(print_path(path), &*arena.alloc_slice_copy(path)));
        }
        paths
    };
    let paths = error.fields.iter().map(|field| match &field.cause {
        LoggedCause::Conflict(manager) => {
            paths_by_manager.entry(manager).or_insert_with(|| index_owned_paths(manager)).get(&field.path).copied()
        }
        _ => resolve_path(arena, object, &field.path).ok().map(|path| &*arena.alloc_slice_copy(&path)),
    });
    paths.collect()
}

fn is_entry_of(entry: &ManagedFieldsEntry<'_>, manager: &LoggedManager) -> bool {
    let api_version = (entry.operation == Operation::Update).then_some(entry.api_version);
    entry.name == manager.name
        && entry.subresource == manager.subresource.as_deref().unwrap_or_default()
        && api_version == manager.api_version.as_deref()
}

/// Simulates remedies for a conflict. The manifest is unknown, so the applier's last configuration substitutes for it.
pub struct ConflictSimulator<'a, 'c> {
    server: ApiServer<'a, 'c>,
    object: LiveObject<'a>,
    applier: ManagedFieldsEntry<'a>,
    conflicts: FieldSet<'a>,
}

impl<'a, 'c> ConflictSimulator<'a, 'c> {
    /// Returns `None` unless every field of the error still has the owner that the log names.
    pub fn new(server: ApiServer<'a, 'c>, live: &LiveMatch<'a>, applier: &'a str) -> Option<Self> {
        let paths: Vec<Path<'a>> = live.paths.iter().copied().collect::<Option<_>>()?;
        let first_apply = ManagedFieldsEntry {
            name: applier,
            operation: Operation::Apply,
            api_version: live.object.kind.api_version,
            subresource: "",
            time: "",
            fields: FieldSet::EMPTY,
        };
        let applier = live.object.entries.iter().copied().find(|entry| entry.is(&first_apply)).unwrap_or(first_apply);
        let conflicts = FieldSet::from_paths(server.arena, &paths, |path| *path);
        Some(Self { server, object: live.object, applier, conflicts })
    }

    /// Returns true if an apply without the conflicting fields succeeds and changes no value.
    pub fn can_drop_fields(&self) -> bool {
        self.can_apply(self.applier.fields.recursive_difference(self.server.arena, self.conflicts))
    }

    /// Returns true if an apply with the live values of the conflicting fields succeeds and changes no value.
    pub fn can_match_values(&self) -> bool {
        self.can_apply(self.applier.fields.union(self.server.arena, self.conflicts))
    }

    fn can_apply(&self, fields: FieldSet<'a>) -> bool {
        let entry = ManagedFieldsEntry { fields, ..self.applier };
        let body = extract_configuration(self.server.endpoint(self.object.kind, ""), &self.object, &[entry]);
        let request = Request::new(Verb::Apply { force: false }, entry.name, body);
        self.server.write(Some(&self.object), &request).is_ok_and(|result| result.live.values == self.object.values)
    }

    /// Returns the command that removes the conflicting fields from all other entries, if it does so and no more.
    pub fn find_ownership_patch(&self, context: &str) -> Option<String> {
        let arena = self.server.arena;
        let remove_conflicts = |entry: &ManagedFieldsEntry<'a>| match entry.is(&self.applier) {
            true => *entry,
            false => ManagedFieldsEntry { fields: entry.fields.difference(arena, self.conflicts), ..*entry },
        };
        let entries: Vec<_> = self.object.entries.iter().map(remove_conflicts).collect();
        let command =
            Command::Patch { subresource: "", operations: create_entries_patch(arena, &self.object, &entries)? };
        let result = command.run(&self.server, &self.object).ok()?.live;
        // The next apply to an object without entries assigns all its fields to `before-first-apply`.
        let is_resolved = !result.entries.is_empty() && result.entries.iter().all(|it| remove_conflicts(it) == *it);
        (is_resolved && result.values == self.object.values)
            .then(|| command.format(&self.object, CommandStyle { context, ..CommandStyle::default() }))
    }
}
