//! Transfers the fields of other managers to an applier.

mod release;
mod types;

pub use release::{ReleaseMigration, migrate_release};
pub use types::{MigrateOptions, Migration};

use crate::analysis::{ApplyContext, ManagerTable, compute_changes, visit_leaf_paths};
use crate::analysis::{DiffFiles, DiffOptions, Inputs};
use crate::apiserver::LiveObject;
use crate::caveat::{Caveat, Caveats};
use crate::client::{Client, Preset, ReleaseObject, find_preset};
use crate::diagnostic::{Loss, format_count, format_list};
use crate::document::{to_optional_text, to_text};
use crate::error::{Error, ErrorCode, Input, Result};
use crate::fieldpath::{FieldSet, print_path};
use crate::fix::{Command, CommandStyle, create_entries_patch};
use crate::input;
use crate::managed_fields::extract_configuration;
use crate::managed_fields::transfer_fields;
use crate::merge::ManagedFieldsEntry;
use crate::object_set::{ObjectRef, Pairing, SourceFile};
use crate::schema::Schemas;
use crate::syntax::{self, ParseMode};
use crate::value::{Arena, Json, Value, to_json};
use itertools::Itertools;
use serde::Serialize;

/// Returns a JSON patch that transfers managers' fields to an applier, with what the next apply would then delete.
///
/// An apply deletes all that its manager owns and its manifest leaves out. So, unless that loss is accepted, the patch
/// takes over only the fields that `desired` names; without `desired`, those that the applier has sent so far.
///
/// # Errors
///
/// Fails if a document or an option cannot be used.
pub fn migrate(
    schemas: &Schemas,
    live: impl Serialize,
    desired: impl Serialize,
    options: &MigrateOptions,
) -> Result<Migration> {
    let (live, desired) = (&*to_text(live, Input::Live)?, to_optional_text(desired, Input::Desired)?);
    let desired = desired.as_deref();
    let settings = create_diff_options(options)?;
    let (arena, caveats) = (&input::create_arena(2 * live.len()), Caveats::default());
    let [live_files, desired_files] = [live, desired.unwrap_or_default()].map(|text| [SourceFile::unnamed(text)]);
    let files = DiffFiles { live: &live_files, desired: &desired_files, previous: None };
    let inputs = Inputs::read(arena, schemas, files, &settings)?;
    let Ok(document) = inputs.live.iter().exactly_one() else {
        return Err(syntax::one_live_object(arena, live, ParseMode::WithSpans)
            .err()
            .unwrap_or_else(|| Error::new(ErrorCode::NotAnObject, "expected one object"))
            .with_input(Input::Live));
    };
    let object = document.node;
    let decoded = input::decode_live(arena, inputs.catalog, live, object)?;
    let manifest = match inputs.desired.iter().rfind(|it| inputs.pair(it.node.value) == Ok(Pairing::Found(0))) {
        Some(manifest) => manifest.node.value,
        None if desired.is_some() => {
            let message = format!("the manifests do not include {}", ObjectRef::from_object(object.value).label);
            return Err(Error::new(ErrorCode::NotAnObject, message).with_input(Input::Desired));
        }
        None => {
            let tool = create_client(arena, &inputs, object.value, &Json::Null);
            let own_entries =
                decoded.entries.iter().copied().filter(|entry| tool.owns_entry(entry)).collect::<Vec<_>>();
            extract_configuration(
                crate::managed_fields::create_query_server(arena, inputs.catalog, &caveats).endpoint(decoded.kind, ""),
                &decoded,
                &own_entries,
            )
        }
    };
    let client = create_client(arena, &inputs, object.value, manifest);
    let context = ApplyContext::new(arena, &inputs, &caveats, Some(document), document.with_value(manifest), client)?;
    let mut migration = plan_migration(&context, &context.live.unwrap_or(decoded), options, desired.is_some());
    migration.caveats = caveats.take();
    Ok(migration)
}

fn create_client<'a>(arena: &'a Arena, inputs: &Inputs<'a>, live: Value<'a>, manifest: Value<'a>) -> Client<'a> {
    let object = ReleaseObject { manifest, live, ..ReleaseObject::default() };
    Client::for_object(arena, inputs.options.to_client_options(), object, false)
}

fn create_diff_options(options: &MigrateOptions) -> Result<DiffOptions> {
    if options.to.is_empty() {
        return Err(Error::new(ErrorCode::Option, "`to` must name the applier that takes the fields"));
    }
    let MigrateOptions { preset, show_secrets, .. } = *options;
    // Unlike `diff`, this does not assume that kubectl migrates the object under a name that is not its own.
    let preset = preset.or(find_preset(&options.to).is_none().then_some(Preset::None));
    let (manager, namespace) = (Some(options.to.clone()), options.namespace.clone());
    Ok(DiffOptions { manager, namespace, preset, show_secrets, server_side: Some(true), ..DiffOptions::default() })
}

fn plan_migration<'a>(
    context: &ApplyContext<'a, '_>,
    live: &LiveObject<'a>,
    options: &'a MigrateOptions,
    has_manifest: bool,
) -> Migration {
    let (arena, to) = (context.arena, context.tool.manager);
    let is_source = |entry: &ManagedFieldsEntry| match &options.from {
        Some(names) => {
            names.iter().any(|name| name == entry.name)
                && entry.subresource.is_empty()
                && !context.tool.owns_entry(entry)
        }
        None => context.tool.is_legacy_entry(entry),
    };
    let sources: Vec<u32> =
        (0..).zip(live.entries).filter(|(_, entry)| is_source(entry)).map(|(index, _)| index).collect();
    let mut migration = Migration {
        object: ObjectRef::from_object(live.values),
        summary: "There is nothing to transfer: the object has no entry of those managers.".to_owned(),
        from: sources.iter().map(|&index| live.entries[index as usize].manager()).collect(),
        patch: None,
        command: None,
        taken: Vec::new(),
        deletes: Vec::new(),
        spared: Vec::new(),
        caveats: Vec::new(),
    };
    if live.entries.is_empty() {
        context.server.caveats.add(Caveat::no_managed_fields());
    }
    if sources.is_empty() {
        return migration;
    }

    let transfer = |only: Option<FieldSet<'a>>| {
        let select_fields = |entry: &ManagedFieldsEntry<'a>| {
            if is_source(entry) { only.unwrap_or(entry.fields) } else { FieldSet::EMPTY }
        };
        transfer_fields(arena, live, to, |_, entry| select_fields(entry))
    };
    let all_transferred = transfer(None);
    let full_transfer_loss = simulate_next_apply(context, live, &all_transferred);
    let accepts_loss = options.accept_loss;
    let entries = if accepts_loss { all_transferred } else { transfer(Some(context.manifest_fields())) };
    let loss = if accepts_loss { full_transfer_loss.clone() } else { simulate_next_apply(context, live, &entries) };
    for (old, new) in live.entries.iter().zip(&entries) {
        visit_leaf_paths(old.fields.difference(arena, new.fields), new.fields, &mut |path| {
            migration.taken.push(print_path(path))
        });
    }
    if let Some(patch) = create_entries_patch(arena, live, &entries) {
        migration.patch = Some(to_json(patch));
        migration.command = Some(Command::Patch { subresource: "", operations: patch }.format(
            live,
            CommandStyle { context: options.context.as_deref().unwrap_or_default(), ..CommandStyle::default() },
        ));
    }

    let paths = |losses: &[Loss]| format_list(losses, |loss| loss.path.clone());
    let names = ManagerTable::new(live.entries, [], live.kind.api_version).format_labels(&sources);
    migration.summary = match &migration.patch {
        Some(_) => format!("The patch gives `{to}` {} of {names}.", format_count(migration.taken.len(), "field")),
        None if has_manifest => format!("There is no patch: the manifest names no field of {names}."),
        None => format!("There is no patch: only the manifest can say which fields of {names} are safe to take over."),
    };
    migration.summary += &match &loss {
        _ if migration.patch.is_none() => String::new(),
        Ok(losses) if losses.is_empty() => " The next apply deletes nothing.".to_owned(),
        Ok(losses) => format!(" The next apply deletes {}.", paths(losses)),
        Err(error) => format!(" The next apply is rejected: {error}."),
    };
    migration.deletes = loss.unwrap_or_default();
    let mut deleted_paths = migration.deletes.iter().map(|loss| loss.path.as_str()).collect::<Vec<_>>();
    deleted_paths.sort();
    migration.summary += &match full_transfer_loss {
        _ if accepts_loss => String::new(),
        Ok(mut losses) => {
            losses.retain(|loss| deleted_paths.binary_search(&loss.path.as_str()).is_err());
            migration.spared = losses;
            match migration.spared.as_slice() {
                [] if has_manifest => {
                    " Accepting the loss would transfer the whole entries, and delete nothing more.".to_owned()
                }
                [] => String::new(),
                spared => format!(" It does not transfer {}, which the next apply would then delete.", paths(spared)),
            }
        }
        Err(error) => format!(" After a transfer of the whole entries, the next apply would be rejected: {error}."),
    };
    migration
}

/// Returns what the next forced apply deletes once the object has `entries`, or why it is rejected.
fn simulate_next_apply<'a>(
    context: &ApplyContext<'a, '_>,
    live: &LiveObject<'a>,
    entries: &[ManagedFieldsEntry<'a>],
) -> Result<Vec<Loss>, String> {
    let patched = match create_entries_patch(context.arena, live, entries) {
        Some(patch) => {
            Command::Patch { subresource: "", operations: patch }
                .run(&context.server, live)
                .map_err(|error| error.message)?
                .live
        }
        None => *live,
    };
    let written = context
        .tool
        .send(&context.server, Some(&patched), context.manifest.value)
        .forced
        .map_err(|error| error.message)?;
    Ok(compute_changes(context.arena, live, &written)
        .iter()
        .flat_map(|change| change.format_losses(context.arena, context.formatter))
        .collect::<Vec<_>>())
}
