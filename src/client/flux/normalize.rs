//! How Flux rewrites a manifest before it applies it.

use crate::client::metadata::get_group_kind;
use crate::client::requests::get_resource_type;
use crate::client::tool::Target;
use crate::registry::merge_string_data;
use crate::schema::SchemaSource;
use crate::schema::is_crd;
use crate::scheme;
use crate::value::{Arena, Json, Value};
use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;

const CONVERSION_CA_BUNDLE: &str = "spec.conversion.webhook.clientConfig.caBundle";

pub fn normalize<'a>(target: Target<'_, 'a>, manifest: Value<'a>) -> Value<'a> {
    let arena = target.server.arena;
    let round_trip = || {
        let kind = get_resource_type(target, manifest);
        let SchemaSource::Builtin(builtin) = kind.origin else { return None };
        scheme::round_trip_known_fields(target.server.endpoint(kind, "").context(), builtin.id, manifest)
    };
    let normalized = match get_group_kind(manifest) {
        _ if is_crd(manifest) => return remove_invalid_ca_bundle(arena, manifest),
        ("rbac.authorization.k8s.io", "Role" | "ClusterRole") => return manifest,
        // client-go has no Go type for this group.
        ("apiregistration.k8s.io", _) => manifest,
        _ => round_trip().map_or(manifest, |typed| add_defaults(arena, typed)),
    };
    normalized.without(arena, "status").with_at(arena, "metadata.creationTimestamp", &Json::Null)
}

fn add_defaults<'a>(arena: &'a Arena, object: Value<'a>) -> Value<'a> {
    let containers_path = match get_group_kind(object) {
        ("", "Secret") if object.field("stringData").entries().is_empty() => return object,
        ("", "Secret") => return merge_string_data(arena, object),
        ("", "Service") => return add_port_protocols(arena, object, "spec.ports"),
        ("", "Pod") => "spec.containers",
        ("apps", "Deployment" | "StatefulSet" | "DaemonSet" | "ReplicaSet") | ("batch", "Job") => {
            "spec.template.spec.containers"
        }
        ("batch", "CronJob") => "spec.jobTemplate.spec.template.spec.containers",
        _ => return object,
    };
    edit_list(arena, object, containers_path, |container| add_port_protocols(arena, container, "ports"))
}

fn add_port_protocols<'a>(arena: &'a Arena, parent: Value<'a>, ports_path: &'a str) -> Value<'a> {
    edit_list(arena, parent, ports_path, |port| match port.get("protocol") {
        Some(_) => port,
        None => port.with_text(arena, "protocol", "TCP"),
    })
}

fn edit_list<'a>(
    arena: &'a Arena,
    parent: Value<'a>,
    path: &'a str,
    edit: impl Fn(Value<'a>) -> Value<'a>,
) -> Value<'a> {
    match parent.at(path) {
        list @ Json::List(_) => parent.with_at(arena, path, list.edit_items(arena, &mut |item| Some(edit(item)))),
        _ => parent,
    }
}

pub fn encode_base64<'a>(arena: &'a Arena, text: &str) -> Value<'a> {
    Json::string(arena, &BASE64.encode(text))
}

/// Removes a conversion webhook's `caBundle` that holds no PEM certificate, such as the placeholder `Cg==`.
fn remove_invalid_ca_bundle<'a>(arena: &'a Arena, crd: Value<'a>) -> Value<'a> {
    let encoded = crd.at(CONVERSION_CA_BUNDLE).text().replace(['\r', '\n'], "");
    let is_certificate = |pem: Vec<u8>| String::from_utf8_lossy(&pem).contains("-----BEGIN CERTIFICATE-----");
    if encoded.is_empty() || BASE64.decode(encoded).is_ok_and(is_certificate) {
        return crd;
    }
    crd.with_at(arena, CONVERSION_CA_BUNDLE, &Json::Null)
}
