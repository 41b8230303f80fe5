//! Messages for problems in a manifest.

use super::arguments::MessageArguments;
use crate::diagnostic::severity::Severity;
use crate::diagnostic::text::{Code, format_names, truncate_value};
use crate::diagnostic::violation::ManifestViolation;
use crate::fieldpath::{PathElement, print_path};
use crate::schema::ListType;

pub fn format_message(violation: &ManifestViolation<'_>, arguments: &MessageArguments<'_, '_>) -> String {
    let path = arguments.path_code();
    let consequence = match arguments.diagnostic.severity {
        Severity::Error => "an apply rejects unknown fields",
        _ => "this deploy silently drops it",
    };
    let format_unknown_field = |kind| format!("{kind} has no field {path}, and {consequence}.");
    match *violation {
        ManifestViolation::ParseWarning { ref message } => message.clone(),
        ManifestViolation::UnknownKind { ref message } => format!("An apply is rejected: {message}."),
        ManifestViolation::UnknownField { kind, expected_path: Some([.., PathElement::Field(name)]) } => {
            format!("{} Did you mean {}?", format_unknown_field(kind), Code(name))
        }
        ManifestViolation::UnknownField { kind, .. } => format_unknown_field(kind),
        ManifestViolation::UnsupportedField { release, releases } => {
            format!(
                "Kubernetes {release} has no field {path}, and an apply rejects it. It needs Kubernetes {releases}."
            )
        }
        ManifestViolation::InvalidInRelease { release, ref detail } => {
            format!("{path} is invalid in Kubernetes {release}: {detail}. An older release accepts it.")
        }
        ManifestViolation::DroppedField { gate } => {
            let default = match gate.find_first_default_release() {
                Some(release) => format!(" It is enabled by default since Kubernetes {release}."),
                None => String::new(),
            };
            format!("The API server drops {path}, since the feature gate {} is disabled.{default}", Code(gate.name()))
        }
        ManifestViolation::MisplacedField { kind, expected_path } => {
            format!("{} It belongs at {}.", format_unknown_field(kind), Code(&print_path(expected_path)))
        }
        ManifestViolation::WrongType { expected, found, needs_quotes } => {
            format!("{path} must be {expected}, not {found}.{}", if needs_quotes { " Put it in quotes." } else { "" })
        }
        ManifestViolation::MissingKey { list_type: ListType::Map(keys) } => {
            let names: Vec<_> = keys.iter().map(|key| key.0).collect();
            format!("{path} has no key: the items of this list are identified by {}.", format_names(&names))
        }
        ManifestViolation::MissingKey { .. } => format!("{path} must be a string, a number or a boolean."),
        ManifestViolation::DuplicateItem { key, first_path } => {
            let (list, key) = (print_path(&first_path[..first_path.len() - 1]), print_path(&[key]));
            format!("{} has duplicate entries for key {}, which an apply rejects. Keep one.", Code(&list), Code(&key))
        }
        ManifestViolation::ManagedFieldsInManifest => format!("{path} must not be set in an apply. Remove it."),
        ManifestViolation::Precondition => {
            format!("{path} is a precondition: the apply fails if the live value differs. Remove it unless intended.")
        }
        ManifestViolation::Overflow { stored } => {
            format!("{path} is a 32-bit integer, so the API server stores {stored}.")
        }
        ManifestViolation::EmptyClaim => format!(
            "{path} is empty, which claims ownership: once another manager sets the field, the apply conflicts, and a \
             forced apply erases the value. Remove the line."
        ),
        ManifestViolation::IgnoredStatus => {
            format!("{path} is ignored by the main resource. Write it with `--subresource=status`.")
        }
        ManifestViolation::OverriddenByTool { tool } => {
            let [sent, written] = [&arguments.before, &arguments.after].map(|value| truncate_value(value.as_deref()));
            format!("{path} has no effect in the manifest: {tool} replaces {written} with {sent}.")
        }
        ManifestViolation::IgnoredBySubresource { subresource } => {
            format!("{path} is ignored by a write to the {subresource} subresource.")
        }
    }
}
