//! Determines the writer, the name and the settings of a release.

use super::dispatch::get_tool;
use super::infer::{Candidate, infer_preset, list_plausible_managers, rank_managers};
use super::kubectl::{Kubectl, find_client_side_manager};
use super::metadata::list_entries;
use super::model::{CLIENT_SIDE_APPLY, Client, ManagerSource, Release, ReleaseId, ReleaseObject, WriterId};
use super::options::{ClientOptions, Preset, WriteKind};
use super::tool::DeployTool;
use crate::apiserver::KUBECTL;
use crate::value::{Arena, Json, Value};
use itertools::Itertools;

/// The input from which a [`Release`] is determined.
#[derive(Clone, Copy)]
pub struct ReleaseInput<'i, 'a> {
    pub options: ClientOptions<'a>,
    pub objects: &'i [ReleaseObject<'a>],
    /// For each of `objects`, its possible writers.
    pub candidates: &'i [Vec<Candidate<'a>>],
    /// The live objects that have no manifest.
    pub other_live_objects: &'i [Value<'a>],
    pub has_previous: bool,
}

impl<'a> Release<'a> {
    pub fn new(input: ReleaseInput<'_, 'a>) -> Self {
        let options = input.options;
        let (manager, manager_source) = select_manager(input);
        let preset = match options.preset {
            _ if options.write != WriteKind::Apply => Preset::None,
            Some(preset) => preset,
            None => infer_preset(manager, input.objects),
        };
        let mut release = Self {
            options,
            writer: WriterId { preset, manager },
            manager_source,
            id: ReleaseId::default(),
            settings: &Json::Null,
            last_mode: None,
            has_previous: input.has_previous,
            is_install: false,
        };
        let tool = get_tool(preset);
        release.id = find_release_id(tool, input);
        if let Some((settings, id)) = find_settings(tool, &release, input) {
            release.settings = settings;
            release.id = ReleaseId { name: id.name, namespace: id.namespace.or(release.id.namespace) };
        }
        tool.configure_release(&mut release, input.objects);
        release
    }

    pub fn tool(&self) -> &'static dyn DeployTool {
        get_tool(self.writer.preset)
    }

    /// Returns true if the tool's tracking metadata assigns `live` to the release, and the tool wrote it. An object that
    /// a controller created may inherit the metadata of its owner.
    pub fn has_member(&self, live: Value<'_>) -> bool {
        let tool = self.tool();
        if !tool.is_member(self, live) {
            return false;
        }
        let is_own = |manager: &str| manager == self.writer.manager || tool.is_own_manager(manager);
        let mut entries = list_entries(live).peekable();
        match entries.peek() {
            Some(_) => entries.any(|entry| is_own(entry.manager)),
            None => live.at("metadata.ownerReferences").items().is_empty(),
        }
    }

    /// Returns the clients that may write the object of `client` instead of it: the appliers among `candidates` that
    /// are as plausible as an assumed writer, and plain `kubectl apply` if that was last used and no mode is given.
    pub fn list_alternatives(
        &self,
        arena: &'a Arena,
        client: &Client<'a>,
        candidates: &[Candidate<'a>],
    ) -> Vec<Client<'a>> {
        let (options, object) = (self.options, client.object);
        let managers =
            if self.is_writer_assumed() { list_plausible_managers(candidates, self.writer) } else { Vec::new() };
        let client_side = client.find_client_side_alternative(arena);
        let others = managers.into_iter().filter(|&manager| client_side.is_none_or(|it| it.manager != manager));
        let to_client = |manager| {
            Client::for_object(arena, ClientOptions { manager: Some(manager), ..options }, object, self.has_previous)
        };
        others.map(to_client).chain(client_side).collect()
    }
}

impl<'a> Client<'a> {
    /// Returns plain `kubectl apply`, if that last wrote the object and this client is kubectl with no explicit mode.
    pub fn find_client_side_alternative(&self, arena: &'a Arena) -> Option<Self> {
        let options = self.release.options;
        if self.preset != Preset::Kubectl
            || !self.is_server_side()
            || options.server_side.is_some()
            || !self.subresource.is_empty()
        {
            return None;
        }
        let manager = match find_client_side_manager(self.object.live)? {
            manager if manager.starts_with(KUBECTL) => CLIENT_SIDE_APPLY,
            manager => Some(manager).filter(|&manager| manager == self.manager)?,
        };
        let options = ClientOptions {
            manager: Some(manager),
            preset: Some(Preset::Kubectl),
            server_side: Some(false),
            ..options
        };
        Some(Self::for_object(arena, options, self.object, false))
    }

    /// Returns the client for a release that consists of `object` alone.
    pub fn for_object(
        arena: &'a Arena,
        options: ClientOptions<'a>,
        object: ReleaseObject<'a>,
        has_previous: bool,
    ) -> Self {
        let input =
            ReleaseInput { options, objects: &[object], candidates: &[], other_live_objects: &[], has_previous };
        Self::new(arena.alloc(Release::new(input)), object)
    }
}

/// Returns the writers that a user may choose from: those that the live objects suggest, and kubectl.
pub fn list_writers<'a>(input: ReleaseInput<'_, 'a>) -> Vec<WriterId<'a>> {
    const MAX_WRITER_COUNT: usize = 8;
    let managers = rank_managers(input.candidates).into_iter().map(|(manager, _)| manager).take(MAX_WRITER_COUNT);
    let to_writer = |manager| WriterId { preset: infer_preset(manager, input.objects), manager };
    managers.chain([Kubectl.default_manager()]).unique().map(to_writer).collect()
}

fn select_manager<'a>(input: ReleaseInput<'_, 'a>) -> (&'a str, Option<ManagerSource>) {
    let options = input.options;
    let (manager, source) = match (options.manager, options.write, options.preset) {
        (Some(manager), ..) => return (manager, None),
        (_, WriteKind::Update, _) => ("kubectl-replace", ManagerSource::Default),
        (_, WriteKind::Merge | WriteKind::Json | WriteKind::Strategic, _) => ("kubectl-patch", ManagerSource::Default),
        (.., Some(preset)) if preset != Preset::None => (get_tool(preset).default_manager(), ManagerSource::Default),
        _ => match rank_managers(input.candidates).first() {
            // A single request is a server-side apply, for which kubectl uses another name.
            Some(&(CLIENT_SIDE_APPLY, source)) if options.preset.is_some() => (KUBECTL, source),
            Some(&inferred) => inferred,
            None if input.has_previous => (get_tool(Preset::Helm).default_manager(), ManagerSource::PreviousRevision),
            None => (KUBECTL, ManagerSource::Fallback),
        },
    };
    (manager, Some(source))
}

/// Returns the release that the options name, or else the one that most live objects name.
fn find_release_id<'a>(tool: &dyn DeployTool, input: ReleaseInput<'_, 'a>) -> ReleaseId<'a> {
    let ids: Vec<_> = input.objects.iter().map(|object| tool.read_release_id(object.live)).collect();
    let name = input.options.release.or_else(|| find_most_frequent(ids.iter().filter_map(|id| id.name)));
    let namespaces = ids.iter().filter(|id| id.name == name).filter_map(|id| id.namespace);
    ReleaseId { name, namespace: find_most_frequent(namespaces) }
}

fn find_most_frequent<'a>(values: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    values.counts().into_iter().max_by_key(|&(value, count)| (count, value)).map(|(value, _)| value)
}

/// Returns the object that configures `release`: the one with its name or, if it has none, the only one in the input.
/// A manifest takes precedence over a live object.
fn find_settings<'a>(
    tool: &dyn DeployTool,
    release: &Release<'a>,
    input: ReleaseInput<'_, 'a>,
) -> Option<(Value<'a>, ReleaseId<'a>)> {
    let manifests = || input.objects.iter().map(|object| object.manifest);
    let read_id = |object| tool.read_settings_id(object, release.writer.manager).map(|id| (object, id));
    // Without other manifests, such an object is itself what is deployed.
    manifests().find(|&manifest| read_id(manifest).is_none())?;
    let mut all = manifests().chain(input.other_live_objects.iter().copied()).filter_map(read_id);
    match release.id.name {
        Some(_) => all
            .filter(|(_, id)| id.name == release.id.name)
            .min_by_key(|(_, id)| release.id.namespace.is_some_and(|own| id.namespace != Some(own))),
        None => all.next().filter(|_| all.next().is_none()),
    }
}
