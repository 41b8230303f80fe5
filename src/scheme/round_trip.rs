//! One walk over a value with its Go types, which has the effect of decoding it into structs and encoding it again.

use super::context::{BoundType, FieldMask, RequestContext};
use super::scalars;
use super::unknown_fields::PreservedUnknownFields;
use super::unsupported_fields::{FeatureUsageCache, describe_assumed_gate};
use crate::fieldpath::PathElement;
use crate::schema::ListType;
use crate::schema::builtin::{self, BuiltinField, BuiltinId, GoType};
use crate::validation::{ErrorType, FieldError};
use crate::value::{Arena, ArenaVec, Edit, Json, Value, rewrite};

/// How an object reached the server.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    /// As the result of an apply's merge.
    Apply,
    /// As the body of a create or an update, or the result of a merge or JSON patch.
    Body,
    /// As the result of a strategic merge patch, in which an integer that is too large wraps, as in an apply.
    StrategicPatch,
}

/// Decodes and defaults the object of a request. `live` is null for a create.
pub fn decode<'a>(
    context: &RequestContext<'a, '_>,
    id: BuiltinId,
    object: Value<'a>,
    live: Value<'a>,
    source: Source,
) -> Result<Value<'a>, FieldError<'a>> {
    let mut walk = RoundTrip::new(context, Pass::Decode(source));
    walk.preserved = Some(PreservedUnknownFields::new(context, id, object, live));
    let decoded = walk.visit(id, object, live);
    walk.into_result(decoded, object)
}

/// Decodes the `metadata` of a custom resource, which the server reads into `ObjectMeta`.
pub fn decode_object_meta<'a>(
    context: &RequestContext<'a, '_>,
    metadata: Value<'a>,
    source: Source,
) -> Result<Value<'a>, FieldError<'a>> {
    let id = BuiltinId::from_expression("ObjectMeta");
    let mut walk = RoundTrip::new(context, Pass::Decode(source));
    walk.preserved = Some(PreservedUnknownFields::new(context, id, &Json::Null, &Json::Null));
    let decoded = walk.visit_child(PathElement::Field("metadata"), id, metadata, &Json::Null);
    // Custom resources omit an unset creationTimestamp in every release.
    let decoded = decoded.with_fields_of(context.arena, decoded, &["creationTimestamp"]);
    walk.into_result(decoded, Json::EMPTY_MAP.with(context.arena, "metadata", metadata))
}

/// Adds the defaults that `value` lacks. Unknown fields and values that cannot be decoded stay as they are.
pub fn apply_defaults<'a>(context: &RequestContext<'a, '_>, id: BuiltinId, value: Value<'a>) -> Value<'a> {
    RoundTrip::new(context, Pass::Decode(Source::Apply)).visit(id, value, &Json::Null)
}

/// The decoded `object` as a read returns it once it is stored. `old` is null for a create.
pub fn encode_for_storage<'a>(
    context: &RequestContext<'a, '_>,
    id: BuiltinId,
    object: Value<'a>,
    old: Value<'a>,
) -> Value<'a> {
    let mut walk = RoundTrip::new(context, Pass::Store);
    walk.old_usage = Some(FeatureUsageCache::new(context.scheme, id, old));
    walk.visit(id, object, old)
}

/// The round trip without defaults, as a version conversion performs it.
pub fn normalize<'a>(context: &RequestContext<'a, '_>, id: BuiltinId, value: Value<'a>) -> Value<'a> {
    RoundTrip::new(context, Pass::Normalize).visit(id, value, &Json::Null)
}

/// Like [`normalize`], but returns `None` if the type `id` cannot hold `value`.
pub fn try_normalize<'a>(context: &RequestContext<'a, '_>, id: BuiltinId, value: Value<'a>) -> Option<Value<'a>> {
    let mut walk = RoundTrip::new(context, Pass::Normalize);
    let normalized = walk.visit(id, value, &Json::Null);
    walk.mismatch.is_none().then_some(normalized)
}

/// Like [`try_normalize`], but drops the fields that the type `id` lacks, as a Go client does.
pub fn round_trip_known_fields<'a>(
    context: &RequestContext<'a, '_>,
    id: BuiltinId,
    value: Value<'a>,
) -> Option<Value<'a>> {
    let mut walk = RoundTrip::new(context, Pass::Normalize);
    walk.preserved = Some(PreservedUnknownFields::new(context, id, value, &Json::Null));
    let normalized = walk.visit(id, value, &Json::Null);
    walk.mismatch.is_none().then_some(normalized)
}

#[derive(Clone, Copy, PartialEq)]
enum Pass {
    Normalize,
    Decode(Source),
    Store,
}

/// The first value that its Go type cannot hold.
struct TypeMismatch<'a> {
    expected: GoType,
    /// Innermost element first: the path grows as the walk returns, so that valid input builds none.
    reversed_path: Vec<PathElement<'a>>,
}

struct RoundTrip<'a, 'c> {
    context: &'c RequestContext<'a, 'c>,
    arena: &'a Arena,
    pass: Pass,
    /// `None` preserves every field that the bundled types lack.
    preserved: Option<PreservedUnknownFields<'a>>,
    /// The field manager compares an update's atomic lists in Go's memory, where an empty list differs from an unset
    /// one and `0.5` from `500m`. Inside such a list, these values stay as they were sent until they are stored.
    is_in_atomic_list: bool,
    mismatch: Option<TypeMismatch<'a>>,
    /// The gated features that the stored object uses, in the store pass.
    old_usage: Option<FeatureUsageCache<'a>>,
}

impl<'a, 'c> RoundTrip<'a, 'c> {
    fn new(context: &'c RequestContext<'a, 'c>, pass: Pass) -> Self {
        Self {
            context,
            arena: context.arena,
            pass,
            preserved: None,
            is_in_atomic_list: false,
            mismatch: None,
            old_usage: None,
        }
    }

    fn into_result(self, decoded: Value<'a>, object: Value<'a>) -> Result<Value<'a>, FieldError<'a>> {
        let Some(TypeMismatch { expected, reversed_path }) = self.mismatch else { return Ok(decoded) };
        let path = self.arena.alloc_slice_fill_iter(reversed_path.into_iter().rev());
        let error = FieldError::new(ErrorType::Invalid, path, format!("expected {}", scalars::describe_type(expected)));
        Err(error.with_item_keys(self.arena, self.context.kind.root, object))
    }

    /// `live` is the live object's value at the same path. What `value` shares with it is already in stored form.
    fn visit(&mut self, id: BuiltinId, value: Value<'a>, live: Value<'a>) -> Value<'a> {
        match (id.get().form, value) {
            (GoType::String, Json::Str(_)) => value,
            (_, Json::List([_, ..])) if value.shallow_eq(live) => value,
            (_, Json::Map(map)) if value.shallow_eq(live) && !map.entries().is_empty() => value,
            (GoType::Bytes, Json::Str(_)) if self.pass == Pass::Store || value.shallow_eq(live) => value,
            (GoType::Struct, Json::Map(_) | Json::Null) => self.visit_struct(id, value, live),
            (go_type, Json::Null) => scalars::get_zero_value(go_type),
            (GoType::List(item_id), Json::List(_)) => {
                let is_atomic = id.get().definition.list.is_some_and(|list| matches!(list.identity, ListType::Atomic));
                let is_update = matches!(self.pass, Pass::Decode(Source::Body | Source::StrategicPatch));
                let was_in_atomic_list = self.is_in_atomic_list;
                self.is_in_atomic_list |= is_atomic && is_update;
                let list = self.visit_list(item_id, value, live.items());
                self.is_in_atomic_list = was_in_atomic_list;
                list
            }
            (GoType::Map(item_id), Json::Map(_)) => self.visit_map(item_id, value, live),
            (GoType::Schema, Json::Map(_)) => self.visit_struct(builtin::json_schema_props(), value, live),
            (GoType::Schema, Json::List(_)) => self.visit_list(id, value, live.items()),
            (go_type, _) => self.visit_scalar(go_type, value),
        }
    }

    fn visit_scalar(&mut self, go_type: GoType, value: Value<'a>) -> Value<'a> {
        match scalars::convert_scalar(self.arena, go_type, value, self.pass != Pass::Decode(Source::Body)) {
            Some(_) if self.is_in_atomic_list && matches!(go_type, GoType::Quantity | GoType::MilliQuantity) => {
                Json::from_str(self.arena, scalars::format_scalar(self.arena, value))
            }
            Some(converted) => converted,
            None => {
                self.mismatch.get_or_insert(TypeMismatch { expected: go_type, reversed_path: Vec::new() });
                value
            }
        }
    }

    #[inline]
    fn visit_child(&mut self, element: PathElement<'a>, id: BuiltinId, value: Value<'a>, live: Value<'a>) -> Value<'a> {
        let was_valid = self.mismatch.is_none();
        let value = self.visit(id, value, live);
        if was_valid && let Some(mismatch) = &mut self.mismatch {
            mismatch.reversed_path.push(element);
        }
        value
    }

    fn visit_list(&mut self, item_id: BuiltinId, list: Value<'a>, live_items: &[Value<'a>]) -> Value<'a> {
        let mut index = 0;
        list.edit_items(self.arena, &mut |item| {
            let live = live_items.get(index).copied().unwrap_or_default();
            let item = self.visit_child(PathElement::Index(index as u32), item_id, item, live);
            index += 1;
            Some(item)
        })
    }

    fn visit_map(&mut self, item_id: BuiltinId, map: Value<'a>, live: Value<'a>) -> Value<'a> {
        let go_type = item_id.get().form;
        map.edit_entries(self.arena, &mut |key, item| {
            if matches!((go_type, item), (GoType::String, Json::Str(_))) {
                return Some(item);
            }
            let live = if matches!(go_type, GoType::Bytes | GoType::Struct) { live.field(key) } else { &Json::Null };
            Some(self.visit_child(PathElement::Field(key), item_id, item, live))
        })
    }

    fn visit_struct(&mut self, id: BuiltinId, value: Value<'a>, live: Value<'a>) -> Value<'a> {
        let bound = self.context.scheme.get_type(id);
        let was_in_atomic_list = self.is_in_atomic_list;
        if bound.is_opaque_in_storage {
            if self.pass == Pass::Store {
                return value;
            }
            self.is_in_atomic_list = false;
        }
        let mut present: FieldMask = 0;
        let mut entries = rewrite(self.arena, value.entries(), |&(name, old)| {
            let Some(index) = bound.find_field(name).filter(|&index| !bound.is_absent(index)) else {
                let is_preserved = self.preserved.as_ref().is_none_or(|preserved| preserved.contains(id, name));
                return if is_preserved { Edit::Keep } else { Edit::Drop };
            };
            present |= 1 << index;
            match self.visit_field(&bound.fields[index], old, live) {
                Some(new) if new.shallow_eq(old) => Edit::Keep,
                Some(new) => Edit::Put((name, new)),
                None => Edit::Drop,
            }
        });
        let missing = bound.implicit_fields & !present;
        if missing != 0 {
            let mut all = ArenaVec::with_capacity_in(entries.len() + missing.count_ones() as usize, self.arena);
            all.extend_from_slice_copy(entries);
            for field in bound.list_fields(missing) {
                all.extend(self.visit_field(field, &Json::Null, live).map(|value| (field.name, value)));
            }
            entries = Json::from_unsorted_entries(self.arena, all.into_bump_slice_mut()).entries();
        }
        self.is_in_atomic_list = was_in_atomic_list;
        let value = if value.is_map() { value } else { Json::EMPTY_MAP }.with_entries(self.arena, entries);
        if self.pass == Pass::Normalize { value } else { self.apply_struct_rules(bound, present, value, live) }
    }

    /// Returns `None` if the field is omitted from the encoding. `live_parent` is the live struct.
    #[inline]
    fn visit_field(&mut self, field: &BuiltinField, value: Value<'a>, live_parent: Value<'a>) -> Option<Value<'a>> {
        let go_type = field.id.get().form;
        let is_unset = match (go_type, value) {
            (GoType::String, Json::Str(text)) if !text.is_empty() => return Some(value),
            (_, Json::Null) => true,
            _ => !field.pointer && scalars::is_zero_value(go_type, value),
        };
        let value = match go_type {
            _ if !is_unset => value,
            _ if !field.default.is_null() && self.pass != Pass::Normalize => field.default,
            // Decoding left a null here only for the zero time, which is set and yet encoded as null.
            GoType::Time | GoType::MicroTime if self.pass == Pass::Store => value,
            _ if field.pointer => return field.always.then_some(&Json::Null),
            GoType::List(_) | GoType::Map(_) | GoType::Bytes => {
                let is_encoded = field.always || self.is_in_atomic_list && !value.is_null();
                return is_encoded.then_some(if self.pass == Pass::Store { &Json::Null } else { value });
            }
            GoType::Quantity if self.is_in_atomic_list => return None,
            _ if field.always || scalars::is_go_struct(go_type) => value,
            _ => return None,
        };
        let has_children = matches!(value, Json::Map(_) | Json::List(_)) || go_type == GoType::Struct;
        let live = if has_children { live_parent.field(field.name) } else { &Json::Null };
        match self.visit_child(PathElement::Field(field.name), field.id, value, live) {
            // An integer can wrap to zero.
            Json::Int(0) if go_type == GoType::Int32 && !field.pointer && !field.always => None,
            value => Some(value),
        }
    }

    /// Applies the rules that read a struct as a whole, once its fields are done.
    fn apply_struct_rules(
        &mut self,
        bound: &BoundType,
        present: FieldMask,
        mut value: Value<'a>,
        live: Value<'a>,
    ) -> Value<'a> {
        for rule in &bound.conditional_defaults {
            if value.field(rule.field).text() == rule.expected {
                value = value.with_defaults(self.arena, rule.defaults);
            }
        }
        value = bound.hooks.iter().fold(value, |value, hook| hook(self.context, value, live));
        if self.pass == Pass::Store {
            value = bound.storage_hooks.iter().fold(value, |value, hook| hook(self.context, value, live));
            if present & (bound.gated_fields | bound.uncertain_fields) != 0 {
                value = self.apply_release_rules(bound, value, live);
            }
        }
        value
    }

    /// Drops the features that are known to be disabled, and adds a caveat for each that may be unavailable.
    fn apply_release_rules(&mut self, bound: &BoundType, mut value: Value<'a>, live: Value<'a>) -> Value<'a> {
        let (context, parent) = (self.context, bound.name);
        let mut is_used_by_old = |gate| self.old_usage.as_mut().is_some_and(|usage| usage.is_used(gate));
        for feature in
            bound.disabled_features.iter().filter(|feature| feature.applies_to(context.kind.name, context.subresource))
        {
            if !feature.find_usages(value).is_empty() && !is_used_by_old(feature.gate) {
                value = feature.remove_from(self.arena, value);
            }
        }
        let mut uncertain_fields = bound.uncertain_fields;
        for feature in
            bound.uncertain_features.iter().filter(|feature| feature.applies_to(context.kind.name, context.subresource))
        {
            for path in feature.find_usages(value) {
                if let [PathElement::Field(name)] = path[..] {
                    uncertain_fields &= !bound.find_field(name).map_or(0, |index| 1 << index);
                }
                if !is_used_by_old(feature.gate) {
                    context.warn_server_dependent(describe_assumed_gate(feature.gate, &path, parent));
                }
            }
        }
        for BuiltinField { name, releases, .. } in bound.list_fields(uncertain_fields) {
            if value.get(name).is_some() && live.get(name).is_none() {
                context.warn_server_dependent(format!(
                    "This assumes Kubernetes {releases}. Other releases do not have {name} in {parent}."
                ));
            }
        }
        value
    }
}
