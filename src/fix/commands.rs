//! The writes that a fix needs before the apply, each as a shell command and as the request that it sends.

use super::shell::CommandStyle;
use crate::analysis::Locator;
use crate::apiserver::{ApiServer, LiveObject, Request, StatusError, Verb, WriteResult};
use crate::client;
use crate::fieldpath::PathElement;
use crate::merge::ManagedFieldsEntry;
use crate::patch::{PatchType, json_operation};
use crate::value::{Arena, Json, Value, to_json};

#[derive(Clone, Copy, PartialEq)]
pub enum Command<'a> {
    /// `kubectl apply --server-side`, including kubectl's migration of client-side managers.
    Apply { manager: &'a str, subresource: &'a str, body: Value<'a> },
    /// `kubectl patch --type=json`.
    Patch { subresource: &'a str, operations: Value<'a> },
}

impl<'a> Command<'a> {
    pub fn run(self, server: &ApiServer<'a, '_>, live: &LiveObject<'a>) -> Result<WriteResult<'a>, StatusError<'a>> {
        match self {
            Self::Apply { manager, subresource, body } => {
                let request = Request { subresource, ..Request::new(Verb::Apply { force: false }, manager, body) };
                client::kubectl::apply_server_side(server, Some(live), &request)
            }
            Self::Patch { subresource, operations } => {
                let request = Request::new(Verb::Patch(PatchType::Json), "kubectl-patch", operations);
                server.write(Some(live), &Request { subresource, ..request })
            }
        }
    }

    /// Returns the command as one line.
    pub fn format(self, live: &LiveObject<'a>, style: CommandStyle<'_>) -> String {
        match self {
            Self::Apply { manager, subresource, body } => style.format_apply(manager, subresource, &to_json(body)),
            Self::Patch { subresource, operations } => style.format_patch(live, subresource, &to_json(operations)),
        }
    }
}

/// Returns a JSON patch from the entries of `live` to `entries`, which are in the same order with any new ones last, or
/// `None` if they are equal. The patch removes the entries without fields, and fails if the object has changed.
pub fn create_entries_patch<'a>(
    arena: &'a Arena,
    live: &LiveObject<'a>,
    entries: &[ManagedFieldsEntry<'a>],
) -> Option<Value<'a>> {
    let create_operation = |name, pointer: &str, value| json_operation(arena, name, pointer, value);
    let encode = |entry: ManagedFieldsEntry<'a>| {
        LiveObject::new(arena, live.kind, live.values, &[entry]).managed_fields(arena).items()[0]
    };
    let mut operations = vec![create_precondition(arena, live)];
    // In reverse, so that a removal does not change the index of a later operation.
    for (index, &entry) in entries.iter().enumerate().rev() {
        let pointer = format!("/metadata/managedFields/{index}");
        operations.push(match live.entries.get(index) {
            Some(old) if *old == entry => continue,
            None => create_operation("add", "/metadata/managedFields/-", encode(entry)),
            Some(_) if entry.fields.is_empty() => create_operation("remove", &pointer, &Json::Null),
            Some(old) if old.fields.shallow_eq(entry.fields) => {
                create_operation("replace", &(pointer + "/apiVersion"), Json::from_str(arena, entry.api_version))
            }
            Some(_) => create_operation("replace", &pointer, encode(entry)),
        });
    }
    (operations.len() > 1).then(|| Json::list(arena, &operations))
}

/// Returns a JSON patch operation that fails if the object has changed since `live` was read.
pub fn create_precondition<'a>(arena: &'a Arena, live: &LiveObject<'a>) -> Value<'a> {
    match live.values.at("metadata.resourceVersion") {
        Json::Null => json_operation(arena, "test", "/metadata/managedFields", live.managed_fields(arena)),
        version => json_operation(arena, "test", "/metadata/resourceVersion", version),
    }
}

/// Returns the JSON patch operations that replace the field at `path` with `replacement`, or remove it for `None`. They
/// fail if a list item on the path has moved. Returns `None` if the object of `locator` lacks the field.
pub fn create_field_patch<'a>(
    arena: &'a Arena,
    locator: &Locator<'a>,
    path: &[PathElement<'a>],
    replacement: Option<Value<'a>>,
) -> Option<Vec<Value<'a>>> {
    let format_token = |name: &str| format!("/{}", name.replace('~', "~0").replace('/', "~1"));
    let (mut operations, mut pointer, mut parent) = (Vec::new(), String::new(), locator.document().value);
    for (length, &element) in (1..).zip(path) {
        let value = locator.find_value(&path[..length])?;
        pointer += &match element {
            PathElement::Field(name) => format_token(name),
            PathElement::Index(index) => format!("/{index}"),
            _ => format!("/{}", parent.items().iter().position(|item| item.shallow_eq(value))?),
        };
        match element {
            PathElement::Field(_) => {}
            PathElement::Key(key) => operations.extend(key.entries().iter().filter_map(|&(name, _)| {
                Some(json_operation(arena, "test", &format!("{pointer}{}", format_token(name)), value.get(name)?))
            })),
            _ => operations.push(json_operation(arena, "test", &pointer, value)),
        }
        parent = value;
    }
    let name = if replacement.is_some() { "replace" } else { "remove" };
    operations.push(json_operation(arena, name, &pointer, replacement.unwrap_or_default()));
    Some(operations)
}
