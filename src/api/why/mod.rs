//! Who owns one field, and how to change or remove it.

mod advice;
mod resolve;
mod types;

pub use resolve::resolve_path;
pub use types::*;

use super::field_paths::parse_segments;
use super::ownership::list_ownership_caveats;
use crate::analysis::Locator;
use crate::api::blame::{FieldState, build_reconciled_owner_index, classify_field, warn_about_entry_version};
use crate::apiserver::LiveObject;
use crate::caveat::Caveats;
use crate::diagnostic::format_names;
use crate::document::to_text;
use crate::error::{Error, ErrorCode, Input, Result};
use crate::fieldpath::Segment;
use crate::fieldpath::{FieldSet, PathElement, print_path};
use crate::fix::CommandStyle;
use crate::input;
use crate::managed_fields::{Owner, OwnerIndex, create_query_server};
use crate::merge::Operation;
use crate::object_set::ObjectRef;
use crate::object_set::ParsedSource;
use crate::redaction::ValueFormatter;
use crate::redaction::is_secret;
use crate::schema::Schemas;
use crate::syntax::{self, ParseMode, Piece, SpannedValue};
use crate::typed::Children;
use advice::Advisor;
use serde::Serialize;

/// The options of `why`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct WhyOptions {
    /// The kubectl context that commands name.
    pub context: Option<String>,
    /// Shows the values of Secrets.
    pub show_secrets: bool,
}

/// Returns the owners of a field, and how to change or remove it. Returns `None` for a position without a field;
/// a path that does not exist is an error.
///
/// # Errors
///
/// Fails if a document or an option cannot be used.
pub fn why(
    schemas: &Schemas,
    live: impl Serialize,
    query: FieldQuery<'_>,
    options: &WhyOptions,
) -> Result<Option<Why>> {
    let live = &*to_text(live, Input::Live)?;
    let (context, show_secrets) = (options.context.as_deref().unwrap_or_default(), options.show_secrets);
    let (arena, piece) = (&input::create_arena(live.len() * 2), Piece::from(live));
    let source = ParsedSource::new(arena, schemas, &piece, Input::Live)?;
    let document = match (query, &source.parsed.documents[..]) {
        (FieldQuery::Position(position), documents) => match resolve::find_sibling_at(&source, documents, position) {
            Some(index) => documents[index],
            None => return Ok(None),
        },
        (_, [only]) => *only,
        _ => syntax::one_object(arena, live, ParseMode::WithSpans).map_err(|error| error.with_input(Input::Live))?,
    };
    let live = source.live(document)?;
    let owned = FieldSet::union_of(arena, &live.entries.iter().map(|entry| entry.fields).collect::<Vec<_>>());
    let path = match query {
        FieldQuery::Path(query_text) => resolve::parse_path(arena, live.kind.root, live.values, owned, query_text)?,
        FieldQuery::Segments(segments) => parse_segments(arena, segments)?,
        FieldQuery::Position(position) => resolve::find_path_at(&source, document, position),
    };
    let path = resolve::replace_indexes_with_keys(arena, live.kind.root, live.values, path);
    let locator = Locator::new(arena, live.kind.root, document);
    let is_outside = path.is_empty() || path.starts_with(&["metadata", "managedFields"].map(PathElement::Field));
    if is_outside || (locator.find(&path).is_none() && owned.node_at(&path).is_none()) {
        let message = format!("the object has no field `{}`", print_path(&path));
        return if let FieldQuery::Position(_) = query {
            Ok(None)
        } else {
            Err(Error::new(ErrorCode::Option, message))
        };
    }
    Ok(Some(explain_field(&source, &live, &locator, &path, context, show_secrets)))
}

fn explain_field<'a>(
    source: &ParsedSource<'a>,
    live: &LiveObject<'a>,
    locator: &Locator<'a>,
    path: &[PathElement<'a>],
    context: &'a str,
    show_secrets: bool,
) -> Why {
    let (arena, ignored_caveats) = (source.arena, Caveats::discarding());
    let server = create_query_server(arena, source.catalog, &ignored_caveats);
    let owner_index = build_reconciled_owner_index(arena, live);
    let node = locator.find(path);
    let (owned_path, is_leaf) = find_owned_ancestor(source, live, locator, path);
    let state = match classify_field(arena, owned_path, owner_index.get_owners(owned_path), is_leaf) {
        // The owner of a container owns only the container, so the owners of its children are more useful.
        FieldState::Owned
            if !is_leaf && owner_index.collect_subtree_owners(owned_path) != owner_index.get_owners(owned_path) =>
        {
            FieldState::Container
        }
        state => state,
    };
    let entries = if is_leaf {
        owner_index.get_owners(owned_path).to_vec()
    } else {
        owner_index.collect_subtree_owners(owned_path)
    };
    let describe_owner = |index: u32| {
        let entry = &live.entries[index as usize];
        (entry, Owner::new(server.endpoint(live.kind, ""), live, entry))
    };
    let owner_entries: Vec<_> = entries.into_iter().map(describe_owner).collect();
    let owners: Vec<_> = owner_entries.iter().map(|(_, owner)| owner.clone()).collect();
    let part_of = (owned_path.len() < path.len()).then(|| print_path(owned_path));

    let mut notes = Vec::new();
    if let Some(owned_path) = &part_of {
        notes.push(format!(
            "It is part of `{owned_path}`, which is atomic: a manager that changes any of it takes all of it."
        ));
    }
    notes.extend(explain_field_state(live, owner_index, path, node, state).map(str::to_owned));
    notes.extend(explain_duplicate_manager_name(&owners));
    let mut caveats = list_ownership_caveats(live);
    if state == FieldState::Unowned || node.is_none() {
        caveats.extend(live.entries.iter().find_map(|entry| warn_about_entry_version(live, entry)));
    }
    let formatter = ValueFormatter::new(arena, &[locator.document()], show_secrets);
    let (style, is_inside_atomic_value) = (CommandStyle { context, ..CommandStyle::default() }, part_of.is_some());
    let advisor = Advisor {
        server: &server,
        live,
        locator,
        path,
        owners: &owner_entries,
        is_inside_atomic_value,
        formatter,
        style,
    };
    let has_advice = matches!(state, FieldState::Owned | FieldState::Unowned) && !live.entries.is_empty();
    let get_value = |node: SpannedValue<'a>| {
        if path == [PathElement::Field("metadata")] { live.values.field("metadata") } else { node.value }
    };
    Why {
        object: ObjectRef::from_object(live.values),
        path: print_path(path),
        segments: Segment::from_path(path),
        state,
        value: node.map(|node| formatter.format_value(path, get_value(node))),
        range: node.map(|node| source.range(node)),
        summary: format_summary(live, &print_path(path), state, &owners),
        advice: if has_advice { advisor.list_advice() } else { Vec::new() },
        owners,
        part_of,
        notes,
        caveats,
    }
}

/// Returns the prefix of `path` that is owned as a unit, and true if it has no separately owned children.
fn find_owned_ancestor<'p, 'a>(
    source: &ParsedSource<'a>,
    live: &LiveObject<'a>,
    locator: &Locator<'a>,
    path: &'p [PathElement<'a>],
) -> (&'p [PathElement<'a>], bool) {
    let mut ty = live.kind.root;
    let mut siblings = Children::default();
    for (depth, &element) in (1..).zip(path) {
        let Some(node) = locator.find(&path[..depth]) else { break };
        let is_repeated = siblings.any(|child| child.element == element && !child.repeats.is_empty());
        ty = ty.child(element);
        siblings = Children::from_value(source.arena, ty, node.value);
        if is_repeated || (siblings.max_len() == 0 && (depth == path.len() || ty.shape(node.value).is_leaf())) {
            return (&path[..depth], true);
        }
    }
    (path, false)
}

fn format_summary(live: &LiveObject<'_>, path: &str, state: FieldState, owners: &[Owner]) -> String {
    let names = format_names(&owners.iter().map(|owner| owner.label.clone()).collect::<Vec<_>>());
    match (state, owners.len()) {
        (FieldState::Untracked, _) => format!("The server never records an owner for `{path}`."),
        _ if live.entries.is_empty() => format!("The object has no managedFields, so it names no owner for `{path}`."),
        (FieldState::Container, 1..) => format!("The fields in `{path}` are owned by {names}."),
        (_, 0) => format!("Nobody owns `{path}`."),
        (_, 1) => format!("{names} owns `{path}`."),
        _ => format!("{names} share `{path}`."),
    }
}

fn explain_field_state<'a>(
    live: &LiveObject<'a>,
    owner_index: OwnerIndex<'a>,
    path: &[PathElement<'a>],
    node: Option<SpannedValue<'a>>,
    state: FieldState,
) -> Option<&'static str> {
    use PathElement::{Field, Key};
    let is_secret = is_secret(live.values);
    Some(match (path, state) {
        ([Field("stringData"), ..], _) if is_secret => {
            "The server stores `stringData` under `data`, where it has no owner. Dropping the key does not delete it."
        }
        ([Field("data"), key], FieldState::Unowned)
            if is_secret && !owner_index.get_owners(&[Field("stringData"), *key]).is_empty() =>
        {
            "It was applied as `stringData`, and its manager owns only that path. Dropping the key does not delete it."
        }
        _ if node.is_none() => {
            "It is owned, but the object does not have it: the server stores no `false`, `0`, `\"\"`, `[]` or `null` \
             there. Every apply counts as adding it, so another manager that sends the same gets a conflict."
        }
        ([.., Key(key), Field(name)], _) if key.position(name).is_some() => {
            "It is a key of its list: another value makes another item, and an apply keeps both unless it owns the old one."
        }
        (_, FieldState::Unowned) if !live.entries.is_empty() => {
            "It is most likely a default. It may also come from an admission webhook, or remain from a dropped managedFields entry."
        }
        _ => return None,
    })
}

fn explain_duplicate_manager_name(owners: &[Owner]) -> Option<String> {
    let updaters = || owners.iter().map(|owner| &owner.manager).filter(|it| it.operation == Operation::Update);
    let mut appliers = owners.iter().map(|owner| &owner.manager).filter(|it| it.operation == Operation::Apply);
    let name = &appliers.find(|applier| updaters().any(|updater| updater.name == applier.name))?.name;
    Some(format!(
        "`{name}` has both applied and updated. The API server treats those as two managers, which can conflict."
    ))
}
