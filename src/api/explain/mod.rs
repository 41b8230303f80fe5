//! Explains the API server's errors in a log.

mod context;
mod live_match;
mod log;
mod normalize;
mod remedies;
mod types;

pub use types::*;

use crate::analysis::Locator;
use crate::apiserver::{ApiServer, LiveObject};
use crate::caveat::Caveats;
use crate::diagnostic::{Code, format_count};
use crate::error::{Input, Result};
use crate::fix::CommandStyle;
use crate::input::{create_arena, decode_live};
use crate::managed_fields::{create_query_server, find_known_manager};
use crate::object_set::{Document, ObjectKey, ObjectSet, SourceFile, add_required_crds, sum_file_sizes};
use crate::redaction::ValueFormatter;
use crate::schema::Schemas;
use crate::validation::ErrorType;
use context::LoggedObject;
use live_match::{ConflictSimulator, LiveMatch, find_live_match};
use log::{LoggedCause, LoggedError, LoggedField, find_errors};

/// Finds apply conflicts and validation errors in `log`, and explains each. No other text of `log` is in the result.
///
/// If `live` has the object of an error, its fields get values and ranges, and its remedies are simulated.
///
/// # Errors
///
/// Fails if a file of `live` cannot be parsed.
pub fn explain_error(
    schemas: &Schemas,
    log: &str,
    live: &[SourceFile],
    options: &ExplainOptions,
) -> Result<Explanation> {
    let (arena, caveats) = (&create_arena(sum_file_sizes(live)), Caveats::default());
    let set = ObjectSet::parse(arena, live, Input::Live)?;
    if let Some(error) = set.errors.first() {
        return Err(error.clone());
    }
    let catalog = add_required_crds(arena, schemas.catalog(), set.values(), set.values());
    let mut candidates = Vec::new();
    for document in set.iter() {
        let object = decode_live(arena, catalog, document.source_text(), document.node);
        candidates.push((document, object.map_err(|error| error.with_file(document.file.name))?));
    }
    let explainer =
        Explainer { server: create_query_server(arena, catalog, &caveats), candidates: &candidates, options };
    let errors: Vec<_> = find_errors(log).into_iter().map(|error| explainer.explain(error)).collect();
    let summary = match errors.len() {
        0 => "The log has no `Apply failed with … conflicts` or `… is invalid` error.".to_owned(),
        error_count => format!("The log has {} of the API server.", format_count(error_count, "error")),
    };
    Ok(Explanation { summary, errors })
}

struct Explainer<'a, 'c> {
    server: ApiServer<'a, 'c>,
    candidates: &'c [(Document<'a>, LiveObject<'a>)],
    options: &'a ExplainOptions,
}

impl<'a> Explainer<'a, '_> {
    fn explain(&self, mut error: LoggedError) -> ExplainedError {
        if let Some(object) = &mut error.object {
            object.namespace = object.namespace.take().or_else(|| self.options.namespace.clone());
        }
        let live = find_live_match(self.server.arena, self.candidates, &error);
        let identity = live.as_ref().map(|live| LoggedObject::from_key(ObjectKey::from_object(live.object.values)));
        let object = identity.or_else(|| error.object.clone()).map(describe_object);
        let context = self.options.context.as_deref().unwrap_or_default();
        let (kind, remedies) = if error.conflict_count.is_some() {
            let simulator =
                live.as_ref().and_then(|live| ConflictSimulator::new(self.server, live, self.find_applier(&error)?));
            (ExplainedErrorKind::Conflict, remedies::list_conflict_remedies(&error, simulator.as_ref(), context))
        } else {
            (ExplainedErrorKind::Invalid, remedies::list_validation_remedies(&error))
        };
        let mut fields: Vec<_> = error.fields.iter().map(describe_field).collect();
        let mut summary = summarize_error(&error, object.as_ref());
        match &live {
            Some(live) => self.add_live_values(live, &mut fields),
            None if self.candidates.is_empty() => {}
            None => summary += " It does not match exactly one of the live objects.",
        }
        ExplainedError {
            kind,
            tool: error.tool,
            command: format_get_command(object.as_ref(), self.options),
            object,
            summary,
            live_index: live.as_ref().map(|live| live.index),
            live_file: live.and_then(|live| live.document.file_name()),
            fields,
            remedies,
        }
    }

    fn find_applier(&self, error: &LoggedError) -> Option<&'a str> {
        let logged = error.applier.as_deref().map(|name| &*self.server.arena.alloc_str(name));
        self.options.manager.as_deref().or(logged).or_else(|| error.tool?.default_manager())
    }

    fn add_live_values(&self, live: &LiveMatch<'a>, fields: &mut [ExplainedField]) {
        let arena = self.server.arena;
        let locator = Locator::new(arena, live.object.kind.root, live.document.node);
        let formatter = ValueFormatter::new(arena, &[live.document.node], self.options.show_secrets);
        for (field, path) in fields.iter_mut().zip(&live.paths) {
            if let Some((path, node)) = path.and_then(|path| Some((path, locator.find(path)?))) {
                field.value = Some(formatter.format_value(path, node.value));
                field.range = live.document.range_of(node);
            } else if path.is_none() && field.manager.is_some() {
                field.message += " In the live object, it no longer does.";
            }
        }
    }
}

fn describe_object(LoggedObject { kind, group, namespace, name }: LoggedObject) -> ExplainedObject {
    let resource = kind.as_ref().map(|kind| format!("{kind}.{group}").trim_end_matches('.').to_ascii_lowercase());
    let scope = namespace.as_ref().map(|namespace| format!("{namespace}/")).unwrap_or_default();
    let label = format!("{} {scope}{name}", kind.as_deref().unwrap_or("object"));
    ExplainedObject { kind, resource, name, namespace, label }
}

fn summarize_error(error: &LoggedError, object: Option<&ExplainedObject>) -> String {
    let label = object.map_or("an object that the log does not name", |object| &object.label);
    match error.conflict_count {
        None => format!("The API server rejected {label} as invalid."),
        Some(total) => {
            let summary =
                format!("The apply of {label} conflicts with other managers on {}.", format_count(total, "field"));
            let logged_count = error.fields.len();
            if logged_count < total { format!("{summary} The log lists only {logged_count}.") } else { summary }
        }
    }
}

fn describe_field(LoggedField { path, cause }: &LoggedField) -> ExplainedField {
    let subject = if path == "<nil>" { "The object".to_owned() } else { Code(path).to_string() };
    let (message, manager, reason) = match cause {
        LoggedCause::Conflict(manager) => {
            let (name, subresource) = (manager.name.clone(), manager.subresource.clone());
            let endpoint =
                subresource.as_ref().map(|it| format!(" through the `{it}` subresource")).unwrap_or_default();
            let message = format!("{} owns {subject}{endpoint}.", Code(&name));
            (message, Some(ConflictingManager { about: find_known_manager(&name), name, subresource }), None)
        }
        LoggedCause::Immutable(error_type) => (format!("{subject} is immutable."), None, Some(*error_type)),
        LoggedCause::Invalid(error_type) => {
            (format!("{subject} {}.", describe_error_type(*error_type)), None, Some(*error_type))
        }
    };
    ExplainedField { path: path.clone(), message, manager, reason, value: None, range: None }
}

fn describe_error_type(error_type: ErrorType) -> &'static str {
    match error_type {
        ErrorType::Required => "is required",
        ErrorType::Forbidden => "is forbidden with the object's other values",
        ErrorType::Duplicate => "repeats a value that must be unique",
        ErrorType::NotSupported => "is not one of the supported values",
        ErrorType::NotFound => "refers to something that does not exist",
        ErrorType::TooLong => "is too long",
        ErrorType::TooMany => "has too many items",
        ErrorType::Invalid | ErrorType::TypeInvalid | ErrorType::Internal => "has an invalid value",
    }
}

fn format_get_command(object: Option<&ExplainedObject>, options: &ExplainOptions) -> String {
    let resource = object.and_then(|object| object.resource.as_deref()).unwrap_or("KIND");
    let name = object.map_or("NAME", |object| &object.name);
    let namespace = object.map_or(&options.namespace, |object| &object.namespace);
    let flags = [("namespace", namespace), ("context", &options.context)].into_iter();
    let flags: String = flags
        .filter_map(|(flag, value)| Some(format!(" --{flag}={}", CommandStyle::default().quote(value.as_ref()?))))
        .collect();
    format!(
        "kubectl get {}{flags} -o yaml --show-managed-fields",
        CommandStyle::default().quote(&format!("{resource}/{name}"))
    )
}
