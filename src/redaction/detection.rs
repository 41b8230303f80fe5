//! Decides which values may be Secrets, including truncated, concatenated and nested ones.

use crate::syntax::SpannedValue;
use crate::value::Value;

/// Returns true if `object` has the kind Secret. The apiVersion is ignored: a wrong one makes no value less secret.
pub fn is_secret(object: Value<'_>) -> bool {
    object.field("kind").text().eq_ignore_ascii_case("Secret")
}

/// Returns true if `key` is `data` or `stringData`, in any letter case.
pub fn is_data_key(key: &str) -> bool {
    key.eq_ignore_ascii_case("data") || key.eq_ignore_ascii_case("stringData")
}

pub fn has_data_key(value: Value<'_>) -> bool {
    value.entries().iter().any(|(key, _)| is_data_key(key))
}

pub fn has_kind(value: Value<'_>) -> bool {
    !value.field("kind").text().is_empty()
}

/// Returns true if the top-level `document` must be redacted as a Secret, whatever kind it declares.
pub fn may_be_secret(document: SpannedValue<'_>) -> bool {
    let object = document.value;
    if is_secret(object) {
        return true;
    }
    if !has_kind(object) || !has_data_key(object) {
        return false;
    }
    // Of the core kinds, only a ConfigMap also has `data`. Any other kind is truncated or misspelled.
    let is_core = matches!(object.field("apiVersion").text(), "v1" | "");
    let is_unknown_core_kind = is_core && object.field("kind").text() != "ConfigMap";
    object.get("stringData").is_some() || is_unknown_core_kind || is_concatenated(document) || is_helm_record(object)
}

/// Returns true if `value`, a node at any depth of a document, must be redacted as a Secret.
///
/// `is_untyped` is true if no enclosing map has a kind. A reference such as `{kind: Secret, name: tls}` is no Secret.
pub fn may_be_nested_secret(value: Value<'_>, is_untyped: bool) -> bool {
    if is_secret(value) {
        has_data_key(value) || value.get("metadata").is_some()
    } else {
        is_untyped && !has_kind(value) && has_data_key(value)
    }
}

/// Returns true if the string `text` contains a serialized Secret, as a patch or a copy in an annotation does.
pub fn embeds_secret(text: &str) -> bool {
    declares_kind(text, "Secret") && declares_data(text)
}

/// Returns true if the YAML or JSON in `text` has a `kind` key with the value `kind`.
pub fn declares_kind(text: &str, kind: &str) -> bool {
    let mut starts = memchr::memchr_iter(kind.as_bytes()[0], text.as_bytes());
    starts.any(|start| {
        let Some(rest) = text[start..].strip_prefix(kind) else { return false };
        let is_whole_word = !rest.starts_with(char::is_alphanumeric);
        is_whole_word && text[..start].trim_end_matches([' ', '\t', '"', '\'', '\\', ':']).ends_with("kind")
    })
}

/// Returns true if the YAML or JSON in `text` has a `data` or `stringData` key.
pub fn declares_data(text: &str) -> bool {
    text.split(':').rev().skip(1).any(|before_colon| {
        let key = before_colon.trim_end_matches([' ', '"', '\'', '\\']);
        key.rsplit(|character: char| !character.is_alphanumeric()).next().is_some_and(is_data_key)
    })
}

/// Returns true if `document` is several objects without `---`. A later kind may then have replaced `Secret`.
fn is_concatenated(document: SpannedValue<'_>) -> bool {
    let is_repeated = |key| document.get(key).and_then(|entry| entry.spans).is_some_and(|spans| spans.is_repeated);
    ["apiVersion", "kind", "metadata"].into_iter().any(is_repeated)
}

/// Helm's ConfigMap storage driver keeps every manifest of a release, Secrets included, in `data.release`.
fn is_helm_record(object: Value<'_>) -> bool {
    object.at("metadata.labels.owner").text() == "helm" && !object.at("data.release").is_null()
}
