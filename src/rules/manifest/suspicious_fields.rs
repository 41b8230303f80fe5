//! Reports fields that match the schema but do not have the effect that their author expects.

use crate::diagnostic::Diagnostic;
use crate::diagnostic::violation::{ManifestViolation, Violation};
use crate::fieldpath::PathElement;
use crate::registry::is_set_by_cluster;
use crate::schema::builtin::{self, GoType};
use crate::schema::{ResourceType, SchemaSource, Type};
use crate::value::{Arena, Json, Value};

pub fn check_fields<'a>(
    arena: &'a Arena,
    kind: &'a ResourceType<'a>,
    object: Value<'a>,
    subresource: &str,
    diagnostics: &mut Vec<Diagnostic<'a>>,
) {
    let has_status = match kind.origin {
        SchemaSource::Builtin(builtin) => builtin.has_subresource("status"),
        SchemaSource::Custom(custom) => custom.has_status,
        SchemaSource::Unknown => false,
    };
    let ignores_status = has_status && subresource.is_empty();
    FieldChecker { arena, kind, object, ignores_status, path: Vec::new(), diagnostics }.visit(kind.root, object);
}

struct FieldChecker<'d, 'a> {
    arena: &'a Arena,
    kind: &'a ResourceType<'a>,
    object: Value<'a>,
    ignores_status: bool,
    path: Vec<PathElement<'a>>,
    diagnostics: &'d mut Vec<Diagnostic<'a>>,
}

impl<'a> FieldChecker<'_, 'a> {
    fn visit(&mut self, ty: Type<'a>, value: Value<'a>) {
        for (index, &item) in (0..).zip(value.items()) {
            self.path.push(PathElement::Index(index));
            self.visit(ty.item(), item);
            self.path.pop();
        }
        for &(name, child) in value.entries() {
            let Some((child_type, is_declared)) = ty.lookup(name) else { continue };
            self.path.push(PathElement::Field(name));
            match is_declared.then(|| self.check_field(ty, name, child)).flatten() {
                Some(violation) => {
                    let path = self.arena.alloc_slice_copy(&self.path);
                    self.diagnostics.push(Diagnostic::new(Violation::Manifest(violation), path));
                }
                None => self.visit(child_type, child),
            }
            self.path.pop();
        }
    }

    fn check_field(&self, parent: Type<'a>, name: &str, value: Value<'a>) -> Option<ManifestViolation<'a>> {
        use PathElement::Field;
        match self.path[..] {
            [Field("metadata"), Field("managedFields")] if !value.is_null() => {
                Some(ManifestViolation::ManagedFieldsInManifest)
            }
            [Field("metadata"), Field("resourceVersion" | "uid")] if !value.text().is_empty() => {
                Some(ManifestViolation::Precondition)
            }
            [Field("status")] if self.ignores_status && !is_zero_value(value) => Some(ManifestViolation::IgnoredStatus),
            _ if self.is_empty_claim(name, value) => Some(ManifestViolation::EmptyClaim),
            _ => {
                let number = value.as_int().filter(|&number| i32::try_from(number).is_err())?;
                let is_int32 = builtin::field(parent.id(), name)?.id.get().form == GoType::Int32;
                is_int32.then_some(ManifestViolation::Overflow { stored: number as i32 })
            }
        }
    }

    /// Returns true for an empty value in a field that an injector, an allocator or a controller sets.
    fn is_empty_claim(&self, name: &str, value: Value<'_>) -> bool {
        let is_in_spec = matches!(self.path[..], [PathElement::Field("spec"), _]);
        match name {
            // "Cg==" is a base64 line break, which generators wrote while the field was required.
            "caBundle" => is_zero_value(value) || value.text() == "Cg==",
            "clusterIP" | "clusterIPs" | "volumeName" => is_in_spec && is_zero_value(value),
            "replicas" => is_in_spec && value.is_null(),
            _ => is_zero_value(value) && is_set_by_cluster(self.kind, self.object, &self.path),
        }
    }
}

/// Returns true if `value` contains only zero values, like the `status` that generators write.
fn is_zero_value(value: Value<'_>) -> bool {
    match value {
        Json::Map(map) => map.entries().iter().all(|entry| is_zero_value(entry.1)),
        _ => matches!(value, Json::Null | Json::Int(0) | Json::Str("") | Json::List([])),
    }
}
