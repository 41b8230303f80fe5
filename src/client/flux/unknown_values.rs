//! Replaces the values that Flux resolves at deploy time: SOPS ciphertexts and variables.
//!
//! A value that cannot be computed is replaced by the live value, so that it causes neither a change nor an error.

use super::normalize::encode_base64;
use super::variables::Substitution;
use crate::client::metadata::get_group_kind;
use crate::client::model::{PreparedManifest, UnknownValue};
use crate::client::requests::get_resource_type;
use crate::client::tool::Target;
use crate::fieldpath::PathElement;
use crate::schema::{Shape, Type};
use crate::syntax::parse_json;
use crate::typed::{Children, join};
use crate::value::{Arena, Json, Value};

pub fn resolve<'a>(
    target: Target<'_, 'a>,
    settings: Value<'a>,
    substitution: &Substitution<'a>,
    manifest: Value<'a>,
) -> PreparedManifest<'a> {
    let arena = target.server.arena;
    let may_decrypt = settings.is_null() || !settings.at("spec.decryption").is_null();
    let is_encrypted = may_decrypt && !manifest.at("sops.mac").is_null();
    let manifest = if is_encrypted { manifest.without(arena, "sops") } else { manifest };
    let mut resolver = Resolver { arena, substitution, is_encrypted, path: Vec::new(), unknown_values: Vec::new() };
    let is_secret = get_group_kind(manifest) == ("", "Secret");
    let manifest = if is_secret { resolver.move_unknown_string_data(manifest, target.live_values()) } else { manifest };
    let body = match resolver.needs_resolution(manifest) {
        true => resolver.resolve(get_resource_type(target, manifest).root, manifest, target.live_values()),
        false => manifest,
    };
    PreparedManifest { body, unknown_values: resolver.unknown_values }
}

struct Resolver<'r, 'a> {
    arena: &'a Arena,
    substitution: &'r Substitution<'a>,
    is_encrypted: bool,
    path: Vec<PathElement<'a>>,
    unknown_values: Vec<UnknownValue<'a>>,
}

impl<'a> Resolver<'_, 'a> {
    fn is_ciphertext(&self, text: &str) -> bool {
        self.is_encrypted && text.starts_with("ENC[")
    }

    fn needs_resolution(&self, value: Value<'_>) -> bool {
        self.is_ciphertext(value.text())
            || value.text().contains("${")
            || value.entries().iter().any(|(_, child)| self.needs_resolution(child))
            || value.items().iter().any(|item| self.needs_resolution(item))
    }

    /// Moves the unknown values of `stringData` to `data`, where the live Secret has their counterparts.
    fn move_unknown_string_data(&self, secret: Value<'a>, live: Value<'a>) -> Value<'a> {
        let (arena, mut data) = (self.arena, secret.field("data"));
        let string_data = secret.field("stringData").edit_entries(arena, &mut |key, value| {
            let is_variable = self.substitution.expand(value.text()).is_some_and(|expanded| !expanded.is_known);
            if !is_variable && !self.is_ciphertext(value.text()) {
                return Some(value);
            }
            let literal = encode_base64(arena, value.text());
            data = data.with(arena, key, if live.field("data").field(key) == literal { literal } else { value });
            None
        });
        secret.with_at(arena, "stringData", string_data).with_at(arena, "data", data)
    }

    fn resolve(&mut self, ty: Type<'a>, value: Value<'a>, live: Value<'a>) -> Value<'a> {
        let arena = self.arena;
        match *value {
            Json::Str(text) => self.resolve_string(text, value, live),
            Json::Map(_) => value.edit_entries(arena, &mut |key, child| {
                Some(self.resolve_child(PathElement::Field(key), ty, child, live.field(key)))
            }),
            Json::List(items) => {
                let get_by_index = |index| (PathElement::Index(index as u32), live.items().get(index).copied());
                let mut counterparts: Vec<_> = (0..items.len()).map(get_by_index).collect();
                if matches!(ty.shape(value), shape @ Shape::List(_) if !shape.is_leaf()) {
                    for (element, own, other) in
                        join(Children::from_value(arena, ty, value), Children::from_value(arena, ty, live))
                    {
                        if let Some(own) = own.filter(|_| other.is_some() || !self.has_variable_key(element)) {
                            counterparts[own.index] = (element, other.map(|other| other.value));
                        }
                    }
                }
                let mut counterparts = counterparts.into_iter();
                value.edit_items(arena, &mut |item| {
                    let (element, live_item) = counterparts.next()?;
                    Some(self.resolve_child(element, ty, item, live_item.unwrap_or_default()))
                })
            }
            _ => value,
        }
    }

    /// Returns true if the key of a list item is not known, so that only its index can pair it with a live item.
    fn has_variable_key(&self, element: PathElement<'a>) -> bool {
        match element {
            PathElement::Key(key) => key.entries().iter().any(|(_, value)| self.needs_resolution(value)),
            PathElement::Value(value) => self.needs_resolution(value),
            PathElement::Field(_) | PathElement::Index(_) => false,
        }
    }

    fn resolve_child(
        &mut self,
        element: PathElement<'a>,
        parent: Type<'a>,
        value: Value<'a>,
        live: Value<'a>,
    ) -> Value<'a> {
        self.path.push(element);
        let resolved = self.resolve(parent.child(element), value, live);
        self.path.pop();
        resolved
    }

    fn resolve_string(&mut self, text: &'a str, value: Value<'a>, live: Value<'a>) -> Value<'a> {
        let is_encrypted = self.is_ciphertext(text);
        let placeholder = match self.substitution.expand(text) {
            _ if is_encrypted => &Json::Str(""),
            Some(expanded) if expanded.is_known => return self.parse_scalar(&expanded.text),
            // A live value that contains the expression shows that Flux does not substitute it.
            Some(_) if matches!(self.substitution, Substitution::Unknown) && live.text().contains("${") => {
                return value;
            }
            Some(_) if matches!(self.path[..], [PathElement::Field("data"), _]) && live.is_null() => &Json::Str(""),
            Some(expanded) => self.parse_scalar(&expanded.text),
            None => return value,
        };
        let path = self.arena.alloc_slice_copy(&self.path);
        self.unknown_values.push(UnknownValue { path, is_encrypted, is_placeholder: live.is_null() });
        if live.is_null() { placeholder } else { live }
    }

    /// Flux substitutes in YAML text, where Kustomize has removed the quotes, so a result may be a number or a boolean.
    fn parse_scalar(&self, text: &str) -> Value<'a> {
        let text = self.arena.alloc_str(text);
        let parsed = parse_json(self.arena, text).filter(|value| !value.is_map() && !value.is_list());
        if text.is_empty() { &Json::Null } else { parsed.unwrap_or_else(|| Json::from_str(self.arena, text)) }
    }
}
