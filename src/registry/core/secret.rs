//! The rules of Secret.

use crate::fieldpath::PathElement;
use crate::registry::strategy::{Strategy, Write};
use crate::scheme::{BASE64, TypeRule};
use crate::validation::prelude::*;
use crate::value::{Arena, Json, Value, literal};
use base64::Engine;
use serde::de::IgnoredAny;

const TYPE_RULES: &[TypeRule] = &[
    TypeRule::defaults(&["Secret"], literal!({ "type": "Opaque" })),
    TypeRule::hook(&["Secret"], |context, secret, _| merge_string_data(context.arena, secret)),
];

const RULES: KindRules =
    KindRules::new(&[Optional("data", &[Keys(CONFIG_MAP_KEY), Check(check_total_size)]), Check(check_keys_of_type)])
        .with_immutable(&[
            Immutable::at("type"),
            Immutable::at("data").when(is_marked_immutable).reported_as_forbidden(),
            Immutable::at("immutable").when(is_marked_immutable).reported_as_forbidden(),
        ]);

pub struct SecretStrategy;

impl Strategy for SecretStrategy {
    fn type_rules(&self) -> &'static [TypeRule] {
        TYPE_RULES
    }

    fn has_string_data(&self) -> bool {
        true
    }

    fn validation_rules(&self) -> &'static KindRules {
        &RULES
    }

    fn validate_update<'a>(&self, write: &Write<'a, '_>, new: Value<'a>, errors: &mut ErrorList<'a>) {
        if is_marked_immutable(write.old, new) {
            write.forbid_empty_map(new, "data", errors);
        }
    }
}

/// `stringData` is write-only: the server encodes its entries into `data`.
pub fn merge_string_data<'a>(arena: &'a Arena, secret: Value<'a>) -> Value<'a> {
    let Some(string_data) = secret.get("stringData") else { return secret };
    let encoded =
        string_data.edit_entries(arena, &mut |_, value| Some(Json::string(arena, &BASE64.encode(value.text()))));
    secret.without(arena, "stringData").with_at(
        arena,
        "data",
        encoded.with_missing_entries(arena, secret.field("data")),
    )
}

/// Maps a Secret's key in `data` to the same key in `stringData`, and the reverse. Any other path is unchanged.
pub fn to_secret_alias_path<'a>(path: &[PathElement<'a>]) -> Vec<PathElement<'a>> {
    match *path {
        [PathElement::Field("data"), key] => vec![PathElement::Field("stringData"), key],
        [PathElement::Field("stringData"), key] => vec![PathElement::Field("data"), key],
        _ => path.to_vec(),
    }
}

fn check_total_size<'a>(data: Value<'a>, errors: &mut ErrorList<'a>) {
    if get_decoded_size(data) > MAX_DATA_SIZE {
        errors.add(TooLong, "", format!("must have at most {MAX_DATA_SIZE} bytes of values"));
    }
}

fn check_keys_of_type<'a>(secret: Value<'a>, errors: &mut ErrorList<'a>) {
    let (data, secret_type) = (secret.field("data"), secret.field("type").text());
    let mut require = |parent: &'a str, key: &'a str, is_present: bool| {
        if !is_present {
            errors
                .required((parent, Step::Key(key)), format!("is required when type is {}", quote(secret_type)))
                .related_to("type");
        }
    };
    match secret_type.strip_prefix("kubernetes.io/").unwrap_or_default() {
        "service-account-token" => {
            const KEY: &str = "kubernetes.io/service-account.name";
            require("metadata.annotations", KEY, !secret.at("metadata.annotations").field(KEY).text().is_empty());
        }
        "basic-auth" => {
            let has_either = data.get("username").or(data.get("password")).is_some();
            ["username", "password"].into_iter().for_each(|key| require("data", key, has_either));
        }
        "ssh-auth" => require("data", "ssh-privatekey", !data.field("ssh-privatekey").text().is_empty()),
        "tls" => ["tls.crt", "tls.key"].into_iter().for_each(|key| require("data", key, data.get(key).is_some())),
        name @ ("dockercfg" | "dockerconfigjson") => {
            let key = if name == "dockercfg" { ".dockercfg" } else { ".dockerconfigjson" };
            require("data", key, data.get(key).is_some());
            if data.get(key).is_some_and(|encoded| !is_json_object(encoded.text())) {
                errors.invalid(("data", Step::Key(key)), "must be a JSON object");
            }
        }
        _ => {}
    }
}

/// Go also decodes `null` into a map.
fn is_json_object(encoded: &str) -> bool {
    let bytes = BASE64.decode(encoded).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    serde_json::from_str::<IgnoredAny>(&text).is_ok() && text.trim_start().starts_with(['{', 'n'])
}
