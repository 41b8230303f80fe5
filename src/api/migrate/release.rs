//! Plans the migration of every object of a release, as one shell script.

use super::{MigrateOptions, Migration, create_diff_options, plan_migration};
use crate::analysis::{ApplyContext, DiffFiles, Inputs};
use crate::caveat::Caveats;
use crate::diagnostic::format_count;
use crate::error::{Error, ErrorCode, Input, Result};
use crate::input::create_arena;
use crate::object_set::{
    Document, ObjectRef, Pairing, SourceFile, disambiguate_labels, is_kustomize_config, sum_file_sizes,
};
use crate::schema::Schemas;
use crate::value::Arena;
use serde::Serialize;

/// The migrations of the objects of a release.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ReleaseMigration {
    /// One line for all objects.
    pub summary: String,
    /// A POSIX shell script with the command of each migration, under a comment that describes its effect.
    pub script: String,
    /// One for each manifest that has a live object, in order.
    pub migrations: Vec<Migration>,
    /// The manifests without a live object, which need no migration.
    pub absent: Vec<ObjectRef>,
    /// The errors of the files and the objects that could not be used.
    pub errors: Vec<Error>,
}

/// As [`migrate`](crate::migrate), for each manifest in `desired` and its object in `live`.
pub fn migrate_release(
    schemas: &Schemas,
    live: &[SourceFile],
    desired: &[SourceFile],
    options: &MigrateOptions,
) -> Result<ReleaseMigration> {
    let diff_options = create_diff_options(options)?;
    let arena = &create_arena(sum_file_sizes(live) + sum_file_sizes(desired));
    let inputs = Inputs::read(arena, schemas, DiffFiles { live, desired, previous: None }, &diff_options)?;
    let mut release = ReleaseMigration { errors: inputs.errors().cloned().collect(), ..Default::default() };
    for manifest in inputs.desired.iter().filter(|manifest| !is_kustomize_config(manifest.node.value)) {
        let object = ObjectRef::from_object(manifest.node.value);
        match plan_object(&Arena::new(), &inputs, manifest, options) {
            Ok(Some(migration)) => release.migrations.push(migration),
            Ok(None) => release.absent.push(object),
            Err(error) => {
                release.errors.push(Error { message: format!("{}: {}", object.label, error.message), ..error })
            }
        }
    }
    disambiguate_labels(release.migrations.iter_mut().map(|migration| &mut migration.object));
    release.summary = format_summary(&release);
    release.script = format_script(&release);
    Ok(release)
}

fn plan_object<'a>(
    arena: &'a Arena,
    inputs: &'a Inputs<'a>,
    manifest: Document<'a>,
    options: &'a MigrateOptions,
) -> Result<Option<Migration>> {
    let live = match inputs.pair(manifest.node.value).map_err(|error| manifest.locate_error(error))? {
        Pairing::Found(index) => inputs.live.get(index),
        Pairing::Absent => return Ok(None),
        Pairing::Unknown(cause) => {
            let error = Error::new(ErrorCode::Unreadable, cause.message).with_input(Input::Desired);
            return Err(manifest.locate_error(error));
        }
    };
    let caveats = Caveats::default();
    let context = ApplyContext::new(
        arena,
        inputs,
        &caveats,
        Some(live),
        manifest,
        super::create_client(arena, inputs, live.node.value, manifest.node.value),
    )
    .map_err(|it| live.locate_error(it))?;
    let migration = context.live.map(|live| plan_migration(&context, &live, options, true));
    Ok(migration.map(|migration| Migration { caveats: caveats.take(), ..migration }))
}

fn format_summary(ReleaseMigration { migrations, absent, errors, .. }: &ReleaseMigration) -> String {
    let patch_count = migrations.iter().filter(|migration| migration.patch.is_some()).count();
    let deletion_count = migrations.iter().map(|migration| migration.deletes.len()).sum();
    let mut summary =
        format!("{} to patch, of {}", format_count(patch_count, "object"), migrations.len() + absent.len());
    if !absent.is_empty() {
        summary += &format!(" ({} not in the cluster)", absent.len());
    }
    summary += &match deletion_count {
        0 => ".".to_owned(),
        _ => format!(". The next apply then deletes {}.", format_count(deletion_count, "value")),
    };
    if !errors.is_empty() {
        summary += &format!(" The plan is incomplete because of {}.", format_count(errors.len(), "error"));
    }
    summary
}

fn format_script(release: &ReleaseMigration) -> String {
    let mut lines = vec![
        "#!/bin/sh".to_owned(),
        format_comment(&release.summary),
        format_comment("A patch fails if its object has changed since it was read. Generate the script again then."),
        "set -eu".to_owned(),
    ];
    let needs_attention = |migration: &&Migration| !migration.from.is_empty() || !migration.caveats.is_empty();
    for migration in release.migrations.iter().filter(needs_attention) {
        lines.extend([String::new(), format_comment(&migration.object.label), format_comment(&migration.summary)]);
        for (prefix, losses) in
            [("deleted by the next apply", &migration.deletes), ("not transferred", &migration.spared)]
        {
            lines.extend(
                losses.iter().map(|loss| format_comment(&format!("  {prefix}: {}: {}", loss.path, loss.before))),
            );
        }
        lines.extend(migration.caveats.iter().map(|caveat| format_comment(&format!("Note: {}", caveat.message))));
        lines.extend(migration.command.clone());
    }
    lines.join("\n") + "\n"
}

/// Replaces control characters, so that text from an object cannot end the comment.
fn format_comment(text: &str) -> String {
    format!("# {}", text.replace(char::is_control, " "))
}
