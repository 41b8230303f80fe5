//! The index of all strategies, and the schemes that are built from their type rules.

use super::strategy::{KindStrategies, Strategy};
use super::{
    admissionregistration, apiextensions, apiregistration, apps, autoscaling, batch, certificates, coordination, core,
    discovery, flowcontrol, networking, node, object_meta, policy, rbac, resource, scheduling, storage,
};
use crate::cluster::{ClusterConfig, ReleaseRange};
use crate::schema::{builtin, parse_group};
use crate::scheme::{Scheme, TypeRule};
use crate::value::Value;
use std::sync::{Mutex, PoisonError};

const GROUPS: &[(&str, KindStrategies)] = &[
    ("", core::KINDS),
    ("admissionregistration.k8s.io", admissionregistration::KINDS),
    ("apiextensions.k8s.io", apiextensions::KINDS),
    ("apiregistration.k8s.io", apiregistration::KINDS),
    ("apps", apps::KINDS),
    ("autoscaling", autoscaling::KINDS),
    ("batch", batch::KINDS),
    ("certificates.k8s.io", certificates::KINDS),
    ("coordination.k8s.io", coordination::KINDS),
    ("discovery.k8s.io", discovery::KINDS),
    ("events.k8s.io", core::EVENT_KINDS),
    ("flowcontrol.apiserver.k8s.io", flowcontrol::KINDS),
    ("networking.k8s.io", networking::KINDS),
    ("node.k8s.io", node::KINDS),
    ("policy", policy::KINDS),
    ("rbac.authorization.k8s.io", rbac::KINDS),
    ("resource.k8s.io", resource::KINDS),
    ("scheduling.k8s.io", scheduling::KINDS),
    ("storage.k8s.io", storage::KINDS),
];

/// The strategy of a built-in kind that has no rules of its own.
struct DefaultStrategy;

impl Strategy for DefaultStrategy {}

pub fn find_strategy(group: &str, kind: &str) -> &'static dyn Strategy {
    let mut strategies = GROUPS.iter().filter(|(name, _)| *name == group).flat_map(|(_, kinds)| *kinds);
    strategies.find(|(name, _)| *name == kind).map_or(&DefaultStrategy, |(_, strategy)| *strategy)
}

fn list_type_rules() -> impl Iterator<Item = &'static TypeRule> {
    let strategies = GROUPS.iter().flat_map(|(_, kinds)| *kinds);
    strategies
        .flat_map(|(_, strategy)| strategy.type_rules())
        .chain(object_meta::TYPE_RULES)
        .flat_map(TypeRule::flatten)
}

/// The releases that can have returned `live`. A custom resource is no evidence.
pub fn infer_releases(live: Value<'_>) -> ReleaseRange {
    let (api_version, name) = (live.field("apiVersion").text(), live.field("kind").text());
    let Some(kind) = builtin::kind(api_version, name) else { return ReleaseRange::ALL };
    let evidence = [
        object_meta::infer_releases_from_template(live),
        find_strategy(parse_group(api_version), name).infer_releases(live),
    ];
    evidence.into_iter().fold(kind.releases, |releases, evidence| releases.intersect(evidence).unwrap_or(releases))
}

/// The scheme for `cluster`. Each distinct configuration builds one, which lasts as long as the process.
pub fn get_scheme(cluster: &ClusterConfig) -> &'static Scheme {
    static SCHEMES: Mutex<Vec<&Scheme>> = Mutex::new(Vec::new());
    let mut schemes = SCHEMES.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(scheme) = schemes.iter().find(|scheme| scheme.cluster == *cluster) {
        return scheme;
    }
    let scheme = Box::leak(Box::new(Scheme::new(*cluster, list_type_rules())));
    schemes.push(scheme);
    scheme
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::builtin::{all_types, list_kinds};

    #[test]
    fn every_type_rule_names_existing_types_and_fields() {
        let types = all_types();
        for (type_name, fields) in list_type_rules().flat_map(TypeRule::list_references) {
            let declaration = types.iter().map(|id| id.get()).find(|ty| ty.name == type_name).expect(type_name);
            for field in fields {
                assert!(declaration.field(field).is_some(), "{type_name}.{field}");
            }
        }
    }

    #[test]
    fn every_strategy_names_a_builtin_kind() {
        for &(group, kinds) in GROUPS {
            for &(kind, _) in kinds {
                let exists = list_kinds().any(|(api_version, name)| (parse_group(api_version), name) == (group, kind));
                assert!(exists, "{kind}.{group}");
            }
        }
    }
}
