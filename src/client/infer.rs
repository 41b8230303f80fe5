//! Infers the writer of a release from the managedFields of its live objects.

use super::dispatch::{find_preset, get_tool};
use super::kubectl::{KUBECTL_LAST_APPLIED, find_client_side_manager};
use super::metadata::{RawEntry, list_all_entries, list_entries};
use super::model::{CLIENT_SIDE_APPLY, ManagerSource, ReleaseObject, WriterId};
use super::options::{ClientOptions, Preset};
use crate::apiserver::{KUBECTL, LiveObject};
use crate::managed_fields::{HANDOVER_MANAGER, ManagerRole, find_known_manager};
use crate::schema::Catalog;
use crate::typed;
use crate::value::{Arena, Value};
use std::collections::BTreeMap;

/// The prefixes of the field managers of Kubernetes' own controllers.
const BUILT_IN_CONTROLLERS: [&str; 10] = [
    "kube-",
    "kubelet",
    "k3s",
    "clusterrole-aggregation-controller",
    "api-priority-and-fairness-",
    "legacy-service-account-token-cleaner",
    "service-cidr-controller",
    "ResourceClaimController",
    "DisruptionController",
    "PodGC",
];

/// An applier is as plausible as the assumed writer if it owns at least one in this many of the manifest's fields that
/// the assumed writer owns. A forced apply by the one takes fields from the other, so the counts need not be equal.
const PLAUSIBLE_SHARE_DIVISOR: usize = 3;

/// Bounds the number of simulations for an object with many appliers.
const MAX_ALTERNATIVE_COUNT: usize = 8;

/// A field manager of one live object that may be the writer of its manifest.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub manager: &'a str,
    is_apply: bool,
    /// Whether it wrote a tool's tracking metadata, and no other deploy tool has replaced it.
    is_tracked: bool,
    /// How many of the manifest's fields it owns.
    shared_field_count: usize,
}

/// Returns the field managers of `object.live` that may be its writer, the most likely first.
pub fn list_candidates<'a>(
    arena: &Arena,
    catalog: Catalog<'_>,
    object: &ReleaseObject<'a>,
    options: &ClientOptions<'_>,
) -> Vec<Candidate<'a>> {
    let live = object.live;
    let entries: Vec<_> = list_all_entries(live)
        .enumerate()
        .filter(|(_, entry)| entry.subresource == options.subresource)
        .filter_map(|(index, entry)| Some((index, RawEntry { manager: get_writer_name(live, &entry)?, ..entry })))
        .collect();
    let is_tracked = |manager| find_preset(manager).is_some_and(|it| get_tool(it).has_tracking_metadata(live, manager));
    // Decoding is needless if the options name the writer, or if the only entry is a tool's by its metadata or its name.
    let is_named = options.manager.is_some() || options.preset.is_some_and(|preset| preset != Preset::None);
    let counts = match entries[..] {
        _ if is_named => Vec::new(),
        [] => Vec::new(),
        [(_, entry)] if is_tracked(entry.manager) || !entry.is_apply => Vec::new(),
        _ => count_shared_fields(arena, catalog, object),
    };
    let get_count = |index: usize| counts.get(index).copied().unwrap_or_default();
    let is_replaced = |own_index: usize, own: &RawEntry<'a>| {
        entries.iter().any(|(index, other)| {
            let is_major_applier =
                other.is_apply && other.manager != KUBECTL && 2 * get_count(*index) > get_count(own_index);
            other.time > own.time && (is_tracked(other.manager) || (!own.is_apply && is_major_applier))
        })
    };
    let to_candidate = |&(index, entry): &(usize, RawEntry<'a>)| Candidate {
        manager: entry.manager,
        is_apply: entry.is_apply,
        is_tracked: is_tracked(entry.manager) && !is_replaced(index, &entry),
        shared_field_count: get_count(index),
    };
    // To assume an applier of other fields would report the deletion of all that it owns.
    let is_related = |it: &Candidate<'a>| is_named || it.is_tracked || !it.is_apply || it.shared_field_count > 0;
    let mut candidates: Vec<_> = entries.iter().map(to_candidate).filter(is_related).collect();
    candidates.sort_by_key(|it| std::cmp::Reverse((it.is_tracked, it.is_apply, it.shared_field_count)));
    candidates
}

/// Returns the name under which the author of `entry` deploys, or `None` if it does not deploy manifests.
fn get_writer_name<'a>(live: Value<'a>, entry: &RawEntry<'a>) -> Option<&'a str> {
    let manager = entry.manager;
    if manager == KUBECTL_LAST_APPLIED
        || manager.starts_with(HANDOVER_MANAGER)
        || BUILT_IN_CONTROLLERS.iter().any(|prefix| manager.starts_with(prefix))
    {
        return None;
    }
    if entry.is_apply || (find_preset(manager).is_some() && manager != KUBECTL) {
        return Some(manager);
    }
    // `kubectl create --save-config` and `kubectl edit` write the annotation too.
    let is_client_side = find_client_side_manager(live) == Some(manager);
    is_client_side.then_some(if manager.starts_with("kubectl-") { CLIENT_SIDE_APPLY } else { manager })
}

/// Returns, for each managedFields entry of `object.live`, how many of the manifest's fields it owns.
fn count_shared_fields(arena: &Arena, catalog: Catalog<'_>, object: &ReleaseObject<'_>) -> Vec<usize> {
    let Ok(live) = LiveObject::decode(arena, catalog, object.live) else { return Vec::new() };
    let sent = typed::to_field_set(arena, live.kind.root, object.manifest);
    live.entries.iter().map(|entry| entry.fields.intersection(arena, sent).count()).collect()
}

/// Returns the field managers in `candidates`, which has one list for each object, the most likely writer first.
pub fn rank_managers<'a>(candidates: &[Vec<Candidate<'a>>]) -> Vec<(&'a str, ManagerSource)> {
    #[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
    struct Score {
        is_deployer: bool,
        first_rank_count: usize,
        tracked_count: usize,
        shared_field_count: usize,
        has_applied: bool,
    }
    let mut scores: BTreeMap<&str, Score> = BTreeMap::new();
    for (rank, candidate) in candidates.iter().flat_map(|list| list.iter().enumerate()) {
        let score = scores.entry(candidate.manager).or_default();
        score.is_deployer = find_known_manager(candidate.manager).is_none_or(|it| it.role != ManagerRole::Controller);
        score.first_rank_count += usize::from(rank == 0);
        score.tracked_count += usize::from(candidate.is_tracked);
        score.shared_field_count += candidate.shared_field_count;
        score.has_applied |= candidate.is_apply;
    }
    let mut ranked: Vec<_> = scores.into_iter().collect();
    ranked.sort_by(|a, b| b.1.cmp(&a.1));
    let get_source = |score: &Score| match score {
        Score { tracked_count: 1.., .. } => ManagerSource::TrackingMetadata,
        Score { has_applied: true, .. } => ManagerSource::OwnedFields,
        _ => ManagerSource::ClientSideEntry,
    };
    ranked.iter().map(|(manager, score)| (*manager, get_source(score))).collect()
}

/// Returns the managers among one object's `candidates` that are as plausible as `assumed`.
pub fn list_plausible_managers<'a>(candidates: &[Candidate<'a>], assumed: WriterId<'_>) -> Vec<&'a str> {
    let is_assumed = |candidate: &&Candidate<'a>| {
        candidate.manager == assumed.manager
            || (matches!(assumed.preset, Preset::ArgoCd | Preset::Pulumi)
                && find_preset(candidate.manager) == Some(assumed.preset))
    };
    let own = candidates.iter().find(is_assumed);
    let is_plausible = |other: &&Candidate<'a>| match own {
        None => other.manager == candidates[0].manager,
        // On an object that a deploy tool tracks, an apply under kubectl's default name is a manual edit.
        Some(own) if own.is_tracked && other.manager == KUBECTL => false,
        Some(own) => {
            other.is_tracked
                || (other.is_apply && other.shared_field_count * PLAUSIBLE_SHARE_DIVISOR >= own.shared_field_count)
        }
    };
    candidates
        .iter()
        .filter(|it| !is_assumed(it))
        .filter(is_plausible)
        .take(MAX_ALTERNATIVE_COUNT)
        .map(|other| other.manager)
        .collect()
}

/// Returns the tool that writes as `manager` to the live objects of `objects`.
pub fn infer_preset(manager: &str, objects: &[ReleaseObject<'_>]) -> Preset {
    let live_objects = || objects.iter().map(|object| object.live).filter(|live| !live.is_null());
    if let Some(preset) = find_preset(manager) {
        // Any client can use a tool's name, so the name counts only together with that tool's tracking metadata.
        let is_tracked = live_objects().any(|live| get_tool(preset).has_tracking_metadata(live, manager));
        let is_evident = preset == Preset::Kubectl || is_tracked || live_objects().next().is_none();
        return if is_evident { preset } else { Preset::None };
    }
    // kubectl migrates a client-side object under any name, so an Apply entry next to a client-side one is not its.
    let client_side_objects = || live_objects().filter(|live| find_client_side_manager(live).is_some());
    let has_applied = |live| list_entries(live).any(|entry| entry.manager == manager && entry.is_apply);
    let is_kubectl = live_objects().any(|live| get_tool(Preset::Kubectl).has_tracking_metadata(live, manager))
        || (client_side_objects().next().is_some() && !client_side_objects().any(has_applied));
    if is_kubectl && find_known_manager(manager).is_none() { Preset::Kubectl } else { Preset::None }
}
