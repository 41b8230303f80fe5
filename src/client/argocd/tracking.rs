//! The annotation or label with which Argo CD assigns an object to an Application.

use crate::client::metadata::{MetadataKey, get_group_kind, get_text, list_entries};
use crate::client::model::{Client, Release, ReleaseId};
use crate::client::requests::set_namespace;
use crate::client::tool::Target;
use crate::schema::is_crd;
use crate::value::Value;

const TRACKING_ID: MetadataKey = MetadataKey::annotation("argocd.argoproj.io/tracking-id");
const INSTALLATION_ID: MetadataKey = MetadataKey::annotation("argocd.argoproj.io/installation-id");
/// The labels of the tracking methods `label` and `annotation+label`.
const INSTANCE_LABELS: [MetadataKey; 2] =
    [MetadataKey::label("argocd.argoproj.io/instance"), MetadataKey::label("app.kubernetes.io/instance")];

/// The parts of `APPLICATION:GROUP/KIND:NAMESPACE/NAME`.
struct TrackingId<'a> {
    application: &'a str,
    group_kind: (&'a str, &'a str),
    namespace: &'a str,
    name: &'a str,
}

impl<'a> TrackingId<'a> {
    /// Parses the annotation of `live`. An annotation that refers to another object was copied by a controller, and
    /// Argo CD ignores it.
    fn read(live: Value<'a>) -> Option<Self> {
        let (application, rest) = TRACKING_ID.get(live)?.split_once(':')?;
        let (group_kind, namespaced_name) = rest.split_once(':')?;
        let (namespace, name) = namespaced_name.split_once('/')?;
        let id = Self { application, group_kind: group_kind.split_once('/')?, namespace, name };
        let is_own = id.group_kind == get_group_kind(live)
            && id.name == live.at("metadata.name").text()
            && get_text(live, "metadata.namespace").is_none_or(|own| own == namespace);
        is_own.then_some(id)
    }
}

/// Removes the `NAMESPACE_` prefix of an Application outside the control plane's namespace.
fn strip_application_namespace(instance: &str) -> &str {
    instance.rsplit('_').next().unwrap_or(instance)
}

pub fn has_tracking_metadata(live: Value<'_>, manager: &str) -> bool {
    [TRACKING_ID].iter().chain(&INSTANCE_LABELS).any(|key| key.is_owned_by(live, manager))
}

/// Returns the instance label that Argo CD wrote to `live`, if it tracks the object without the annotation.
fn find_tracking_label(live: Value<'_>) -> Option<MetadataKey<'static>> {
    let is_written =
        |label: &MetadataKey| list_entries(live).any(|it| it.manager.starts_with("argocd-") && it.owns(*label));
    INSTANCE_LABELS.into_iter().find(is_written).filter(|_| TRACKING_ID.get(live).is_none() && !is_crd(live))
}

/// The namespace of the result is the Application's destination, which only a cluster-scoped object shows.
pub fn read_release_id(live: Value<'_>) -> ReleaseId<'_> {
    let id = TrackingId::read(live);
    let instance = id.as_ref().map(|id| id.application).or_else(|| find_tracking_label(live)?.get(live));
    let is_cluster_scoped = get_text(live, "metadata.namespace").is_none();
    let namespace = id.map(|id| id.namespace).filter(|namespace| is_cluster_scoped && !namespace.is_empty());
    ReleaseId { name: instance.map(strip_application_namespace), namespace }
}

pub fn is_tracked_by(release: &Release<'_>, live: Value<'_>) -> bool {
    release.id.name.is_some() && read_release_id(live).name == release.id.name.map(strip_application_namespace)
}

pub fn add_tracking_metadata<'a>(client: &Client<'a>, target: Target<'_, 'a>, manifest: Value<'a>) -> Value<'a> {
    let (arena, release, live) = (target.server.arena, client.release, client.object.live);
    // Whether Argo CD sets these depends on its configuration, so they are sent only if it set them before.
    let body = [INSTALLATION_ID].into_iter().chain(INSTANCE_LABELS).fold(manifest, |body, key| {
        let is_retained = key.get(body).is_none() && key.is_owned_by(live, release.writer.manager);
        key.set(arena, body, key.get(live).filter(|_| is_retained))
    });
    if is_crd(manifest) {
        let is_retained = TRACKING_ID.is_owned_by(live, release.writer.manager);
        return TRACKING_ID.set(arena, body, TRACKING_ID.get(live).filter(|_| is_retained));
    }
    let live_id = TrackingId::read(live);
    let live_application = live_id.as_ref().map(|id| id.application);
    let configured = release.options.release.or(get_text(release.settings, "metadata.name"));
    let application = match (configured, live_application) {
        (Some(configured), Some(own)) if strip_application_namespace(own) == configured => Some(own),
        _ => configured.or(live_application).or(release.id.name),
    };
    let label_value = find_tracking_label(live).and_then(|label| label.get(live));
    let is_tracked_by_label = label_value.is_some() && (configured.is_none() || label_value == configured);
    let Some(application) = application.filter(|_| !is_tracked_by_label) else { return body };

    let destination = get_text(release.settings, "spec.destination.namespace").or(live_id.map(|id| id.namespace));
    let namespace = get_text(set_namespace(target, client.namespace, manifest), "metadata.namespace");
    let namespace = namespace.or(destination).or(release.id.namespace).unwrap_or_default();
    let ((group, kind), name) = (get_group_kind(manifest), manifest.at("metadata.name").text());
    let id = format!("{application}:{group}/{kind}:{namespace}/{name}");
    TRACKING_ID.set(arena, body, Some(arena.alloc_str(&id)))
}
