//! The endpoint of a built-in kind: the steps that all kinds share, around the hooks of the kind's strategy.

use super::action::Action;
use super::assumed_release::{reconcile_with_older_releases, warn_if_older_release_rejects};
use super::endpoint::{Conversion, Endpoint, ScalePaths, create_type_meta};
use super::strategy::{Generation, Strategy, Write};
use crate::caveat::{Caveat, CaveatCode};
use crate::fieldpath::{FieldSet, print_path};
use crate::schema::builtin::{self, BuiltinKind};
use crate::schema::{ResourceType, SchemaSource, parse_group};
use crate::scheme::{self, RequestContext, Source, Subresource, UnsupportedField};
use crate::validation::{ErrorList, FieldError, InOlderReleases, Rules, apply_rules, declared};
use crate::value::{Json, Value};
use itertools::Itertools;

const GENERATION: &str = "metadata.generation";

pub struct BuiltinEndpoint<'a, 'c> {
    pub context: RequestContext<'a, 'c>,
    pub kind: BuiltinKind,
    pub strategy: &'static dyn Strategy,
}

/// The result of validation in one release.
struct Validation<'a> {
    errors: Vec<FieldError<'a>>,
    violates_table: bool,
    /// For the verdict of the table.
    in_older_releases: InOlderReleases,
}

impl<'a> BuiltinEndpoint<'a, '_> {
    /// The strategy's hub version, if the request is at another version.
    fn find_other_hub_version(&self) -> Option<&'static str> {
        self.strategy.hub_version().filter(|&hub| hub != self.context.kind.api_version)
    }

    fn convert_to_hub(&self, object: Value<'a>) -> Value<'a> {
        let converted = self.find_other_hub_version().and_then(|hub| self.strategy.convert(&self.context, object, hub));
        converted.unwrap_or(object)
    }

    fn convert_from_hub(&self, object: Value<'a>) -> Value<'a> {
        let convert = |_| self.strategy.convert(&self.context, object, self.context.kind.api_version);
        self.find_other_hub_version().and_then(convert).unwrap_or(object)
    }

    fn restore_reset_fields(&self, write: &Write<'a, '_>, new: Value<'a>) -> Value<'a> {
        let paths = match write.is_create() {
            true if self.strategy.accepts_status_on_create(&self.context) => &[],
            true => &["status"][..],
            false => self.strategy.reset_fields(&self.context).restored,
        };
        new.with_fields_of(self.context.arena, write.old, paths)
    }

    /// Validates `new` in each release that it takes to decide. The kind's rule table costs the most, so it runs again
    /// only if it may have another verdict there.
    fn validate(&self, write: &Write<'a, '_>, new: Value<'a>) -> Result<(), Vec<FieldError<'a>>> {
        let validate_in =
            |context: &RequestContext<'a, '_>, table| self.find_errors(&Write { context, ..*write }, table, new);
        let table = self.strategy.validation_rules().object;
        let first = validate_in(write.context, table);
        let remaining_table = match first.in_older_releases {
            InOlderReleases::Same if first.violates_table => return Err(first.errors),
            InOlderReleases::Same => &[],
            InOlderReleases::MayDiffer => table,
        };
        let find_errors = |context: &RequestContext<'a, '_>| validate_in(context, remaining_table).errors;
        reconcile_with_older_releases(write.context, first.errors, find_errors)?;
        warn_if_older_release_rejects(write.context, find_errors);
        Ok(())
    }

    /// Runs `table` and all other checks of the kind, in the release of `write`.
    fn find_errors(&self, write: &Write<'a, '_>, table: Rules, new: Value<'a>) -> Validation<'a> {
        let RequestContext { arena, kind, scheme, .. } = *write.context;
        let mut errors = ErrorList::new(arena);
        let (rules, cluster, old) = (self.strategy.validation_rules(), &scheme.cluster, write.find_old());
        rules.validate_metadata(cluster, old, new, &mut errors);
        let metadata_error_count = errors.len();
        let in_older_releases = apply_rules(table, cluster, old, new, &mut errors);
        let violates_table = errors.len() > metadata_error_count;
        if rules.includes_declared_rules {
            apply_rules(declared::find_rules(kind.api_version, kind.name), cluster, old, new, &mut errors);
        }
        self.strategy.validate(write, new, &mut errors);
        if !write.is_create() {
            for rule in rules.immutable.iter().filter(|_| write.is_to_main_resource()) {
                write.forbid_change(new, rule, &mut errors);
            }
            self.strategy.validate_update(write, new, &mut errors);
        }
        let mut errors = errors.into_errors();
        if !errors.is_empty() {
            // Two rules can refuse one value for the same reason.
            let get_identity = |error: &FieldError| (error.error_type, error.field.clone(), print_path(error.paths[0]));
            let distinct = errors.into_iter().unique_by(get_identity);
            errors = distinct.map(|error| error.with_item_keys(arena, kind.root, new)).collect();
        }
        Validation { errors, violates_table, in_older_releases }
    }

    fn update_generation(&self, write: &Write<'a, '_>, new: Value<'a>) -> Value<'a> {
        let increments = match self.strategy.generation(&self.context) {
            Generation::Untracked => false,
            generation if write.is_create() => matches!(generation, Generation::Tracks(_)),
            _ if self.context.subresource == Subresource::Status => false,
            Generation::Tracks(paths) | Generation::TracksUpdates(paths) => {
                self.strategy.forces_new_generation(write, new) || paths.iter().any(|path| write.has_changed(new, path))
            }
        };
        if !increments {
            return new;
        }
        let next = write.old.at(GENERATION).as_int().unwrap_or_default().wrapping_add(1);
        new.with_at(self.context.arena, GENERATION, Json::int(self.context.arena, next))
    }
}

impl<'a> Endpoint<'a> for BuiltinEndpoint<'a, '_> {
    fn context(&self) -> &RequestContext<'a, '_> {
        &self.context
    }

    fn exists(&self) -> bool {
        self.context.subresource.is_none()
            || self.strategy.undeclared_subresources().contains(&self.context.subresource)
            || self.kind.has_subresource(self.context.subresource.name())
                && self.strategy.serves_subresource(&self.context)
    }

    fn find_action(&self) -> Option<Action> {
        self.strategy.find_action(self.context.subresource)
    }

    fn create_empty_object(&self) -> Value<'a> {
        scheme::normalize(&self.context, self.kind.id, create_type_meta(&self.context))
    }

    fn find_unsupported_fields(&self, manifest: Value<'a>, live: Value<'a>) -> Vec<UnsupportedField<'a>> {
        scheme::find_unsupported_fields(&self.context, self.kind.id, manifest, live)
    }

    fn decode(&self, object: Value<'a>, live: Value<'a>, source: Source) -> Result<Value<'a>, FieldError<'a>> {
        let decoded = scheme::decode(&self.context, self.kind.id, object, live, source)?;
        Ok(self.strategy.finish_decoding(&self.context, object, self.convert_from_hub(self.convert_to_hub(decoded))))
    }

    fn store(&self, old: Option<Value<'a>>, new: Value<'a>, sent: Value<'a>) -> Result<Value<'a>, Vec<FieldError<'a>>> {
        let context = &self.context;
        let hub = self.find_other_hub_version().and_then(|hub| builtin::kind(hub, context.kind.name));
        let is_no_op_apply = old.is_some_and(|old| old.shallow_eq(sent));
        let old = old.map_or(&Json::Null, |old| self.convert_to_hub(old));
        let write = Write { context, root: hub.unwrap_or(self.kind).id, old, sent, is_no_op_apply };
        let new = self.strategy.prepare(&write, self.restore_reset_fields(&write, self.convert_to_hub(new)));
        let stored = scheme::encode_for_storage(context, write.root, new, old);
        self.validate(&write, stored)?;
        Ok(self.convert_from_hub(self.update_generation(&write, stored)))
    }

    fn is_unchanged(&self, old: Value<'a>, _: Value<'a>, stored: Value<'a>) -> bool {
        scheme::find_difference(self.kind.id, [old, stored], "", &[]).is_none()
    }

    fn get_reset_fields(&self, _: &str) -> FieldSet<'a> {
        FieldSet::from_fields(self.context.arena, self.strategy.reset_fields(&self.context).unowned)
    }

    fn resets_managed_fields(&self) -> bool {
        self.strategy.resets_managed_fields(&self.context)
    }

    /// The server converts only among the versions that it serves in one group.
    fn convert(&self, from: &'a ResourceType<'a>, object: Value<'a>, api_version: &'a str) -> Conversion<'a> {
        let RequestContext { arena, catalog, scheme, caveats, .. } = self.context;
        let is_convertible = |to: &&ResourceType| {
            let is_served = scheme.cluster.api_release().is_none_or(|release| to.served_releases().contains(release));
            is_served && parse_group(api_version) == from.group() && matches!(to.origin, SchemaSource::Builtin(_))
        };
        let Some(to) = catalog.find(arena, api_version, from.name).filter(is_convertible) else {
            return Conversion::Retired;
        };
        let converted = self.strategy.convert(&self.context, object, api_version).unwrap_or_else(|| {
            let message = format!(
                "This assumes that the cluster serves {} at {api_version}, with the same fields as at {}.",
                from.name, from.api_version
            );
            caveats.add(Caveat::new(CaveatCode::Conversion, message));
            object.with_text(arena, "apiVersion", api_version)
        });
        Conversion::Converted(to, converted)
    }

    fn get_scale_paths(&self, api_version: &str) -> Option<ScalePaths<'a>> {
        let is_recognized = api_version == self.context.kind.api_version
            || self.strategy.legacy_scale_versions().contains(&api_version);
        (is_recognized && self.kind.has_subresource(Subresource::Scale.name()))
            .then_some(ScalePaths { spec_replicas: "spec.replicas", status_replicas: "status.replicas" })
    }

    fn allows_unconditional_update(&self) -> bool {
        self.strategy.allows_unconditional_update()
    }

    fn can_store_schema_mismatch(&self) -> bool {
        self.strategy.can_store_schema_mismatch()
    }
}
