//! The immutable inputs of one write: a manifest, its live object and its writer.

use super::inputs::Inputs;
use super::locator::Locator;
use crate::apiserver::{ApiServer, LiveObject};
use crate::caveat::Caveats;
use crate::client::{Client, UnknownValue};
use crate::error::Result;
use crate::fieldpath::{FieldSet, PathElement};
use crate::input;
use crate::managed_fields::is_backup_restore;
use crate::merge::ManagedFieldsEntry;
use crate::object_set::{Document, is_partial};
use crate::redaction::ValueFormatter;
use crate::registry::{self, Conversion, to_secret_alias_path};
use crate::schema::{ResourceType, SchemaSource, TypeId};
use crate::syntax::SpannedValue;
use crate::typed;
use crate::value::{Arena, Value};

pub struct ApplyContext<'a, 'c> {
    pub arena: &'a Arena,
    pub inputs: &'c Inputs<'a>,
    pub server: ApiServer<'a, 'c>,
    pub kind: &'a ResourceType<'a>,
    /// Converted to the manifest's `apiVersion`.
    pub live: Option<LiveObject<'a>>,
    pub manifest: SpannedValue<'a>,
    /// The files of the two sides, which convert spans to ranges.
    pub live_document: Option<Document<'a>>,
    pub manifest_document: Document<'a>,
    pub tool: Client<'a>,
    pub formatter: ValueFormatter<'a>,
    /// True if the manifest is a patch, which could not create the object.
    pub partial: bool,
    /// True if the API server merges `stringData` into `data`.
    pub has_string_data: bool,
    pub in_live: Locator<'a>,
    pub in_manifest: Locator<'a>,
    /// The request body: the manifest as its tool rewrites it.
    pub in_body: Locator<'a>,
    /// The values in the request body that stand in for what the tool resolves at deploy time.
    pub unknown_values: Vec<UnknownValue<'a>>,
}

impl<'a, 'c> ApplyContext<'a, 'c> {
    pub fn new(
        arena: &'a Arena,
        inputs: &'c Inputs<'a>,
        caveats: &'c Caveats,
        live_document: Option<Document<'a>>,
        manifest_document: Document<'a>,
        tool: Client<'a>,
    ) -> Result<Self> {
        let (object, manifest) = (live_document.map(|document| document.node), manifest_document.node);
        let Inputs { catalog, options, now, .. } = *inputs;
        let server = ApiServer::new(arena, catalog, now, caveats);
        // Locating an error here would scan the whole text for each invalid object of a List.
        let decoded = object
            .map(|object| input::decode_live(arena, catalog, "", SpannedValue::from(object.value)))
            .transpose()?;
        let converted = decoded.and_then(|live| convert_to_manifest_version(&server, &live, manifest.value));
        let live = converted.or(decoded);
        let kind = live.map_or_else(|| catalog.resolve_manifest_kind(arena, manifest.value), |live| live.kind);
        let prepared = tool.prepare(&server, live.as_ref(), manifest.value);
        let object = object.unwrap_or_default();
        Ok(Self {
            arena,
            inputs,
            server,
            kind,
            live,
            manifest,
            live_document,
            manifest_document,
            tool,
            formatter: ValueFormatter::new(arena, &[object, manifest], options.show_secrets),
            partial: !tool.subresource.is_empty() || is_partial(kind, manifest.value),
            has_string_data: registry::has_string_data(kind),
            in_live: Locator::from_value(arena, kind.root, converted.map_or(object.value, |live| live.values)),
            in_manifest: Locator::new(arena, kind.root, manifest),
            in_body: Locator::from_value(arena, kind.root, prepared.body),
            unknown_values: prepared.unknown_values,
        })
    }

    /// Returns the context in which `tool` writes the same manifest to `server`.
    pub fn with_client<'n>(&self, server: ApiServer<'a, 'n>, tool: Client<'a>) -> ApplyContext<'a, 'n>
    where
        'c: 'n,
    {
        let Self { arena, kind, manifest, .. } = *self;
        let prepared = tool.prepare(&server, self.live.as_ref(), manifest.value);
        ApplyContext {
            server,
            tool,
            in_live: Locator::new(arena, kind.root, self.in_live.document()),
            in_manifest: Locator::new(arena, kind.root, manifest),
            in_body: Locator::from_value(arena, kind.root, prepared.body),
            unknown_values: prepared.unknown_values,
            ..*self
        }
    }

    /// The managedFields entries of the live object.
    pub fn entries(&self) -> &'a [ManagedFieldsEntry<'a>] {
        self.live.map_or(&[], |live| live.entries)
    }

    pub fn find_live_value(&self, path: &[PathElement<'a>]) -> Option<Value<'a>> {
        self.in_live.find_value(path)
    }

    /// Returns the value that the request has at `path`.
    pub fn find_sent_value(&self, path: &[PathElement<'a>]) -> Option<Value<'a>> {
        self.find_with_alias(&self.in_body, path).map(|node| node.value)
    }

    /// Returns true if the request has a value other than null at `path`.
    pub fn is_sent(&self, path: &[PathElement<'a>]) -> bool {
        self.find_sent_value(path).is_some_and(|value| !value.is_null())
    }

    /// Returns the fields that the manifest sets. The next apply sends them again, so it deletes none of them.
    pub fn manifest_fields(&self) -> FieldSet<'a> {
        typed::to_field_set(self.arena, self.kind.root, self.in_body.document().value)
    }

    /// Returns true if the writer replaces the manager of `entry`: its own legacy entry, or a restored backup.
    pub fn is_predecessor(&self, entry: &ManagedFieldsEntry<'_>) -> bool {
        self.tool.is_legacy_entry(entry) || is_backup_restore(entry)
    }

    /// As [`Locator::find`], but finds a Secret's key in either `data` or `stringData`.
    pub fn find_with_alias(&self, locator: &Locator<'a>, path: &[PathElement<'a>]) -> Option<SpannedValue<'a>> {
        locator.find(path).or_else(|| self.has_string_data.then(|| locator.find(&to_secret_alias_path(path)))?)
    }

    /// Returns true if the type of `path` was inferred from managedFields instead of read from a schema.
    pub fn has_inferred_type(&self, path: &[PathElement<'a>]) -> bool {
        self.kind.is_inferred && {
            let object = self.live.map_or(self.manifest.value, |live| live.values);
            let declared = self.inputs.catalog.resolve_manifest_kind(self.arena, object);
            matches!(declared.origin, SchemaSource::Unknown) && path.is_empty()
                || path.iter().fold(declared.root, |ty, &element| ty.child(element)).id() == TypeId::Unknown
        }
    }
}

/// A tool sends a manifest to the endpoint of its own `apiVersion`, whichever version the object was read at.
fn convert_to_manifest_version<'a>(
    server: &ApiServer<'a, '_>,
    live: &LiveObject<'a>,
    manifest: Value<'a>,
) -> Option<LiveObject<'a>> {
    let version = manifest.field("apiVersion").as_str().filter(|&version| version != live.kind.api_version)?;
    if manifest.field("kind").text() != live.kind.name {
        return None;
    }
    match server.endpoint(live.kind, "").convert(live.kind, live.values, version) {
        Conversion::Converted(kind, values) => Some(live.converted(kind, values)),
        _ => None,
    }
}
