//! The behavior that differs between built-in kinds.

use super::action::Action;
use crate::cluster::ReleaseRange;
use crate::fieldpath::PathElement;
use crate::schema::builtin::BuiltinId;
use crate::scheme::{self, RequestContext, Subresource, TypeRule, UnsupportedReason};
use crate::validation::{ErrorList, Immutable, KindRules, Origin, Rules, Step, apply_rules};
use crate::value::{Json, Value};

/// The kinds of one API group that have rules of their own, by name.
pub type KindStrategies = &'static [(&'static str, &'static dyn Strategy)];

/// The rules of one built-in kind, at all of its versions. The default methods describe a kind with no special rules.
pub trait Strategy: Sync {
    /// Defaults and feature gates of the types that this kind introduces. They apply wherever those types occur.
    fn type_rules(&self) -> &'static [TypeRule] {
        &[]
    }

    /// Adjusts the `decoded` object before the field manager sees it. `sent` is the object before decoding.
    fn finish_decoding<'a>(&self, _: &RequestContext<'a, '_>, _sent: Value<'a>, decoded: Value<'a>) -> Value<'a> {
        decoded
    }

    fn reset_fields(&self, context: &RequestContext<'_, '_>) -> ResetFields {
        ResetFields::from_subresource(context.subresource)
    }

    /// The subresources that the generated table lacks, since the kind's Go type does not declare them.
    fn undeclared_subresources(&self) -> &'static [Subresource] {
        &[]
    }

    /// The handler of a subresource that acts on its parent instead of storing the request body.
    fn find_action(&self, _: Subresource) -> Option<Action> {
        None
    }

    /// Whether the cluster serves the subresource of the context, which some release has.
    fn serves_subresource(&self, _: &RequestContext<'_, '_>) -> bool {
        true
    }

    /// The releases that can have returned `live`, judging by what they set or default.
    fn infer_releases(&self, _live: Value<'_>) -> ReleaseRange {
        ReleaseRange::ALL
    }

    /// Whether `manifest` lacks what every object of the kind has, and so is a patch rather than a whole object.
    fn is_partial(&self, _manifest: Value<'_>) -> bool {
        false
    }

    /// What the deletion of `object` also deletes, if that loses data or other objects.
    fn find_dependents<'a>(&self, _object: Value<'a>) -> Option<Dependents<'a>> {
        None
    }

    /// Whether an allocator or a controller sets the field at `path` of `object` when a manifest leaves it out.
    fn is_set_by_cluster(&self, _object: Value<'_>, _path: &[PathElement<'_>]) -> bool {
        false
    }

    /// Whether the server merges the write-only field `stringData` into `data`.
    fn has_string_data(&self) -> bool {
        false
    }

    fn accepts_status_on_create(&self, _: &RequestContext<'_, '_>) -> bool {
        false
    }

    /// Whether an update through the endpoint keeps the old `managedFields`, so that it records no owner.
    fn resets_managed_fields(&self, _: &RequestContext<'_, '_>) -> bool {
        false
    }

    /// Changes an object on its way into storage. Its [`Self::reset_fields`] are already restored.
    fn prepare<'a>(&self, _: &Write<'a, '_>, new: Value<'a>) -> Value<'a> {
        new
    }

    fn validation_rules(&self) -> &'static KindRules {
        &KindRules::GENERIC
    }

    /// Checks what [`Self::validation_rules`] cannot express about the object that a create or an update would store.
    fn validate<'a>(&self, _: &Write<'a, '_>, _new: Value<'a>, _: &mut ErrorList<'a>) {}

    /// Checks the change from `write.old` to `new`. It runs after [`Self::validate`], and only for an update.
    fn validate_update<'a>(&self, _: &Write<'a, '_>, _new: Value<'a>, _: &mut ErrorList<'a>) {}

    fn generation(&self, _: &RequestContext<'_, '_>) -> Generation {
        Generation::Untracked
    }

    /// Whether an update increments the generation even if the stored values of the tracked paths stay the same.
    fn forces_new_generation<'a>(&self, _: &Write<'a, '_>, _new: Value<'a>) -> bool {
        false
    }

    /// Whether an update may omit `metadata.resourceVersion`.
    fn allows_unconditional_update(&self) -> bool {
        true
    }

    /// Whether a stored object can fail to match the kind's own merge schema.
    fn can_store_schema_mismatch(&self) -> bool {
        false
    }

    /// The `apiVersion` at which the other methods see the object, if the kind's versions have different fields.
    fn hub_version(&self) -> Option<&'static str> {
        None
    }

    /// Converts `object` to `api_version`. `None` means that no conversion is modeled.
    fn convert<'a>(&self, _: &RequestContext<'a, '_>, _object: Value<'a>, _api_version: &str) -> Option<Value<'a>> {
        None
    }

    /// The API versions that are no longer served, and whose entries the scale handler still recognizes.
    fn legacy_scale_versions(&self) -> &'static [&'static str] {
        &[]
    }
}

/// What is deleted together with an object.
#[derive(Clone, Copy)]
pub enum Dependents<'a> {
    Volume,
    NamespaceContents,
    CustomResources { kind: &'a str },
}

/// When the server sets `metadata.generation`.
#[derive(Clone, Copy)]
pub enum Generation {
    Untracked,
    /// It is 1 after a create, and increments when a value at one of these paths changes.
    Tracks(&'static [&'static str]),
    /// Like [`Self::Tracks`], but a create leaves it unset.
    TracksUpdates(&'static [&'static str]),
}

impl Generation {
    pub const SPEC: Self = Self::Tracks(&["spec"]);
}

/// The fields that an update through one endpoint cannot change. Upstream declares the two sets separately, and they
/// do not always agree.
#[derive(Clone, Copy)]
pub struct ResetFields {
    /// The paths that keep their old value.
    pub restored: &'static [&'static str],
    /// The paths that the field manager never gives to the writer.
    pub unowned: &'static [&'static str],
}

impl ResetFields {
    pub const NONE: Self = Self::new(&[]);

    /// The spec and the user's metadata, which the stricter status subresources restore.
    pub const SPEC_AND_METADATA: &[&str] =
        &["spec", "metadata.annotations", "metadata.finalizers", "metadata.labels", "metadata.ownerReferences"];

    pub const fn new(paths: &'static [&'static str]) -> Self {
        Self { restored: paths, unowned: paths }
    }

    /// The usual rule: the main resource resets `status`, and the status subresource resets `spec`.
    pub fn from_subresource(subresource: Subresource) -> Self {
        match subresource {
            Subresource::None => Self::new(&["status"]),
            Subresource::Status => Self::new(&["spec"]),
            _ => Self::NONE,
        }
    }
}

/// One create or update of a built-in kind.
pub struct Write<'a, 'c> {
    pub context: &'c RequestContext<'a, 'c>,
    /// The type of the object, at the strategy's hub version.
    pub root: BuiltinId,
    /// The stored object. Null for a create.
    pub old: Value<'a>,
    /// The new object before it was decoded and defaulted.
    pub sent: Value<'a>,
    /// Whether this is an apply that changes no value, after which the server keeps its stored form of the object.
    pub is_no_op_apply: bool,
}

impl<'a> Write<'a, '_> {
    pub fn is_create(&self) -> bool {
        self.old.is_null()
    }

    /// The stored object, unless this is a create.
    pub fn find_old(&self) -> Option<Value<'a>> {
        (!self.is_create()).then_some(self.old)
    }

    /// Applies `rules` to `value`, which is at the position of `errors`, as if no earlier value existed.
    pub fn apply_rules(&self, rules: Rules, value: Value<'a>, errors: &mut ErrorList<'a>) {
        apply_rules(rules, &self.context.scheme.cluster, None, value, errors);
    }

    pub fn is_to_main_resource(&self) -> bool {
        self.context.subresource.is_none()
    }

    /// Whether the server sees a difference at `path` between the old object and `new`.
    pub fn has_changed(&self, new: Value<'a>, path: &'a str) -> bool {
        scheme::find_difference(self.root, [self.old, new], path, &[]).is_some()
    }

    /// Whether the request sets a field that the server drops because its feature gate is disabled.
    pub fn sends_dropped_field(&self) -> bool {
        let sent = scheme::normalize(self.context, self.root, self.sent);
        let unsupported = scheme::find_unsupported_fields(self.context, self.root, sent, self.old);
        unsupported.iter().any(|field| matches!(field.reason, UnsupportedReason::Disabled(_)))
    }

    /// Whether `object` has an empty list or map at or below `path`.
    pub fn contains_empty_collection(&self, object: Value<'a>, path: &'a str) -> bool {
        scheme::contains_empty_collection(self.root, Json::EMPTY_MAP.with_at(self.context.arena, path, object.at(path)))
    }

    /// Adds an error if `new` changes the field that `rule` makes immutable.
    pub fn forbid_change(&self, new: Value<'a>, rule: &Immutable, errors: &mut ErrorList<'a>) {
        let Immutable { path, exceptions, condition, .. } = *rule;
        if !condition(self.old, new) {
            return;
        }
        let find_change = |objects| scheme::find_difference(self.root, objects, path, exceptions);
        // A live object from an older server, or one written by hand, may differ only by missing defaults.
        let apply_defaults = |object| scheme::apply_defaults(self.context, self.root, object);
        let Some(changed) = find_change([self.old, new]).and_then(|_| find_change([self.old, new].map(apply_defaults)))
        else {
            return;
        };
        let to_step = |element: &PathElement<'a>| match *element {
            PathElement::Field(name) => Some(Step::Field(name)),
            PathElement::Index(index) => Some(Step::Index(index as usize)),
            _ => None,
        };
        let steps: Vec<_> = changed.iter().filter_map(to_step).collect();
        let detail = if steps.len() > path.split('.').count() {
            format!("field is immutable, as part of {path}")
        } else {
            "field is immutable".to_owned()
        };
        let (error_type, field) = rule.get_report(self.context.version());
        errors.add(error_type, &steps[..], detail).reported_as(field).with_origin(Origin::Immutable);
    }

    /// Adds an error if the request sends `{}` for the immutable map `name`, which is unset. The server takes that for
    /// a change, although it would store both as unset.
    pub fn forbid_empty_map(&self, new: Value<'a>, name: &'a str, errors: &mut ErrorList<'a>) {
        if self.sent.field(name).is_map() && self.old.get(name).is_none() && new.get(name).is_none() {
            let detail = "field is immutable, and the server treats {} as a change: omit it";
            errors.forbidden(name, detail).with_origin(Origin::Immutable);
        }
    }
}
