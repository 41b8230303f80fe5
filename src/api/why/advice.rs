//! How to change or remove a field. Each write is simulated before it is recommended.

use super::types::Advice;
use crate::analysis::Locator;
use crate::apiserver::{ApiServer, LiveObject, StatusError};
use crate::diagnostic::{Code, format_names};
use crate::fieldpath::PathElement;
use crate::fix::{Command, CommandStyle, create_field_patch};
use crate::managed_fields::{Owner, is_controller, is_list_key};
use crate::merge::{ManagedFieldsEntry, Operation};
use crate::redaction::ValueFormatter;
use crate::scheme::Subresource;
use crate::validation::Origin;
use crate::value::{Arena, Json, Value};

const CHANGE_TITLE: &str = "To change it";
const REMOVE_TITLE: &str = "To remove it";

/// The labels and annotations that a tool sets regardless of the manifest: the key prefix, the tool's field managers, and
/// its name.
const TOOL_METADATA: [(&str, &[&str], &str); 4] = [
    ("app.kubernetes.io/managed-by", &["helm", "helm-controller"], "Helm"),
    ("meta.helm.sh/release-", &["helm", "helm-controller"], "Helm"),
    ("argocd.argoproj.io/tracking-id", &["argocd-controller"], "Argo CD"),
    ("kustomize.toolkit.fluxcd.io/name", &["kustomize-controller"], "Flux"),
];

/// Advises on the field at `path` of `live`.
pub struct Advisor<'s, 'a> {
    pub server: &'s ApiServer<'a, 's>,
    pub live: &'s LiveObject<'a>,
    pub locator: &'s Locator<'a>,
    pub path: &'s [PathElement<'a>],
    /// The entries that own the field, each with its display form.
    pub owners: &'s [(&'s ManagedFieldsEntry<'a>, Owner)],
    pub is_inside_atomic_value: bool,
    pub formatter: ValueFormatter<'a>,
    pub style: CommandStyle<'s>,
}

impl<'a> Advisor<'_, 'a> {
    pub fn list_advice(&self) -> Vec<Advice> {
        let (change, (remove, command)) = match self.find_overriding_tool() {
            Some(tool) => {
                let text = format!("{tool} sets it on every deploy, whatever the manifest says.");
                (text.clone(), (text, None))
            }
            None => (self.explain_change(), self.explain_removal()),
        };
        vec![
            Advice { title: CHANGE_TITLE, text: change, command: None },
            Advice { title: REMOVE_TITLE, text: remove, command },
        ]
    }

    fn find_overriding_tool(&self) -> Option<&'static str> {
        use PathElement::Field;
        let [Field("metadata"), Field("labels" | "annotations"), Field(key)] = self.path else { return None };
        let is_match = |(prefix, managers, _): &&(&str, &[&str], &str)| {
            key.starts_with(prefix) && self.owners.iter().any(|(entry, _)| managers.contains(&entry.name))
        };
        TOOL_METADATA.iter().find(is_match).map(|&(.., tool)| tool)
    }

    fn select_labels(&self, predicate: impl Fn(&ManagedFieldsEntry<'a>) -> bool) -> Vec<&str> {
        self.owners.iter().filter(|(entry, _)| predicate(entry)).map(|(_, owner)| owner.label.as_str()).collect()
    }

    /// Returns a sentence with a leading space that names the controllers among the owners, or "".
    fn warn_about_controllers(&self) -> String {
        let writes_status =
            |name| self.live.entries.iter().any(|it| it.name == name && it.subresource == Subresource::Status);
        match self.select_labels(|entry| is_controller(entry, writes_status(entry.name)))[..] {
            [] => String::new(),
            ref labels => format!(" A running controller may write it back: {}.", format_names(labels)),
        }
    }

    fn explain_change(&self) -> String {
        if self.is_immutable() {
            return "The field is immutable. Delete the object and create it again with the new value.".to_owned();
        }
        let text = match (self.owners.len(), &self.select_labels(|entry| entry.operation == Operation::Apply)[..]) {
            (0, _) => "Apply another value. That causes no conflict, and makes you the owner.".to_owned(),
            (1, [applier]) => format!(
                "Change it in the manifest that {} applies. Any other applier gets a conflict, unless it forces.",
                Code(applier)
            ),
            (1, _) => "Apply another value with `--force-conflicts`, which takes ownership of the field.".to_owned(),
            _ => "Apply another value with `--force-conflicts`, which takes it from the others. Even an owner must force."
                .to_owned(),
        };
        text + &self.warn_about_controllers()
    }

    /// Returns true if the API server rejects another value for the field as a change to an immutable field.
    fn is_immutable(&self) -> bool {
        let probe = self.locator.find_value(self.path).map(|value| create_different_value(self.server.arena, value));
        let result = probe.and_then(|value| self.create_patch(Some(value))).map(|it| it.run(self.server, self.live));
        result.is_some_and(|result| result.is_err_and(|status| has_immutable_cause(&status)))
    }

    /// Returns the advice, and a command if a patch is the way to remove the field.
    fn explain_removal(&self) -> (String, Option<String>) {
        if is_list_key(self.path) {
            return ("Remove the whole item, since this is its key.".to_owned(), None);
        }
        let appliers = self.select_labels(|entry| entry.operation == Operation::Apply);
        let updaters = self.select_labels(|entry| entry.operation == Operation::Update);
        let mut text = self.explain_removal_by_apply(&appliers, &updaters);
        let Some(command) = self.create_patch(None) else { return (text, None) };
        let remaining_value = match command.run(self.server, self.live) {
            Ok(written) => {
                Locator::from_value(self.server.arena, self.live.kind.root, written.live.values).find_value(self.path)
            }
            Err(status) => return (format!("The API server rejects the object without it: {}", status.message), None),
        };
        match (remaining_value, self.path.last()) {
            (value, Some(PathElement::Field(_))) if value == self.locator.find_value(self.path) => {
                return ("It cannot be removed: the API server sets it to the same value again.".to_owned(), None);
            }
            (None, _) | (_, Some(PathElement::Index(_))) => {}
            (Some(default), _) => {
                text += &format!(
                    " The API server then resets it to {}.",
                    Code(&self.formatter.format_value(self.path, default))
                );
            }
        }
        text += &self.warn_about_controllers();
        // The next apply would restore what a patch removes.
        if updaters.is_empty() && !appliers.is_empty() {
            return (text, None);
        }
        text += &match appliers[..] {
            [] => " Or remove it with a patch:".to_owned(),
            _ => format!(" Or remove it from the manifest of {}, and then with a patch:", format_names(&appliers)),
        };
        (text, Some(command.format(self.live, self.style)))
    }

    fn explain_removal_by_apply(&self, appliers: &[&str], updaters: &[&str]) -> String {
        let names = format_names(appliers);
        match (appliers.len(), updaters.is_empty()) {
            (_, false) if self.is_inside_atomic_value => "Force an apply of the whole value without it.".to_owned(),
            (0 | 2.., _) if self.is_inside_atomic_value => {
                "Apply the whole value without it, by force if needed.".to_owned()
            }
            (0, true) => {
                "Omitting it from a manifest has no effect. Apply it once with its live value, then omit it.".to_owned()
            }
            (1, true) => format!("Remove it from the manifest of {names}, the only owner. The next apply deletes it."),
            (_, true) => {
                format!("Remove it from the manifests of {names}. It is deleted when its last owner omits it.")
            }
            _ => format!(
                "No apply deletes it while {} owns it, forced or not. Transfer that manager's fields to your applier with \
                 `fieldlens migrate`, then remove it from the manifest.",
                format_names(updaters)
            ),
        }
    }

    /// Returns a patch that replaces the field or, for `None`, removes it. Returns `None` if the object lacks the field.
    fn create_patch(&self, replacement: Option<Value<'a>>) -> Option<Command<'a>> {
        let operations = create_field_patch(self.server.arena, self.locator, self.path, replacement)?;
        let is_status = self.path.first() == Some(&PathElement::Field("status"));
        let subresource =
            if is_status && self.server.endpoint(self.live.kind, "status").exists() { "status" } else { "" };
        Some(Command::Patch { subresource, operations: Json::list(self.server.arena, &operations) })
    }
}

fn has_immutable_cause(status: &StatusError<'_>) -> bool {
    status.causes.iter().any(|cause| cause.origin == Origin::Immutable)
}

/// Returns `value` with each scalar changed to another one of its type.
fn create_different_value<'a>(arena: &'a Arena, value: Value<'a>) -> Value<'a> {
    match *value {
        Json::Bool(flag) => Json::bool(!flag),
        Json::Int(number) => Json::int(arena, number.wrapping_add(1)),
        Json::Float(number) => Json::float(arena, number + 1.0),
        // Four digits keep a name, a quantity and base64 text well formed.
        Json::Str(text) => Json::string(arena, &format!("1111{text}")),
        Json::List(_) => value.edit_items(arena, &mut |item| Some(create_different_value(arena, item))),
        _ => value.edit_entries(arena, &mut |_, child| Some(create_different_value(arena, child))),
    }
}
