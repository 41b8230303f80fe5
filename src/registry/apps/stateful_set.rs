//! The rules of StatefulSet.

use crate::cluster::{FeatureGate, KubernetesVersion, ReleaseRange};
use crate::registry::strategy::{Generation, Strategy, Write};
use crate::scheme::{RequestContext, TypeRule};
use crate::validation::pod::*;
use crate::validation::prelude::*;
use crate::validation::volume_sources::PERSISTENT_VOLUME_CLAIM_SPEC;
use crate::validation::workload::*;
use crate::value::{Value, literal};

const TYPE_RULES: &[TypeRule] = &[
    TypeRule::defaults(
        &["StatefulSetSpec"],
        literal!({
            "replicas": 1,
            "revisionHistoryLimit": 10,
            "podManagementPolicy": "OrderedReady",
            "persistentVolumeClaimRetentionPolicy": {},
        }),
    ),
    TypeRule::defaults(
        &["StatefulSetPersistentVolumeClaimRetentionPolicy"],
        literal!({ "whenDeleted": "Retain", "whenScaled": "Retain" }),
    ),
    TypeRule::defaults(&["RollingUpdateStatefulSetStrategy"], literal!({ "partition": 0 })),
    TypeRule::defaults_if(
        &["StatefulSetUpdateStrategy"],
        ("type", ""),
        literal!({ "type": "RollingUpdate", "rollingUpdate": { "partition": 0 } }),
    ),
    TypeRule::hook(&["StatefulSetSpec"], set_claim_template_types),
    TypeRule::gated(&["RollingUpdateStatefulSetStrategy"], FeatureGate::MaxUnavailableStatefulSet, &["maxUnavailable"]),
    TypeRule::hook(&["StatefulSetUpdateStrategy"], default_max_unavailable)
        .if_enabled(FeatureGate::MaxUnavailableStatefulSet),
];

const RULES: KindRules =
    KindRules::new(&[Optional("spec", SPEC), Optional("status", STATUS)]).with_name(DNS_LABEL).with_immutable(&[
        immutable_in_spec("spec.podManagementPolicy"),
        immutable_in_spec("spec.selector"),
        immutable_in_spec("spec.serviceName"),
        immutable_in_spec("spec.volumeClaimTemplates"),
    ]);

const fn immutable_in_spec(path: &'static str) -> Immutable {
    Immutable::at(path).reported_as(ErrorType::Forbidden, "spec").until(KubernetesVersion::V1_37)
}

const SPEC: Rules = &[
    Required("selector", &[]),
    All(WORKLOAD_SPEC),
    Optional("template", POD_TEMPLATE_METADATA),
    Optional("replicas", NON_NEGATIVE),
    Optional("ordinals", &[Optional("start", NON_NEGATIVE)]),
    Optional("podManagementPolicy", &[Reason(Invalid, &[Enum(declared::POD_MANAGEMENT_POLICY_TYPE)])]),
    Optional("updateStrategy", UPDATE_STRATEGY),
    Optional(
        "persistentVolumeClaimRetentionPolicy",
        &[Optional("whenDeleted", RETENTION_POLICY), Optional("whenScaled", RETENTION_POLICY)],
    ),
    If(Since(KubernetesVersion::V1_33), &[Optional("serviceName", &[Format(EMPTY_OR_DNS_LABEL)])]),
    If(Since(KubernetesVersion::V1_34), TEMPLATES),
];

const TEMPLATES: Rules = &[
    Optional("volumeClaimTemplates", &[Items(&[Optional("spec", PERSISTENT_VOLUME_CLAIM_SPEC)])]),
    Ratcheted(
        Ratchet::StatefulSetTemplate,
        &[
            Optional("template", &[All(POD_TEMPLATE_PROFILES), Optional("spec", POD_SPEC_WITHOUT_IDENTITY)]),
            Select(select_volumes, VOLUME),
            Check(check_volume_names),
        ],
    ),
];

const RETENTION_POLICY: Rules = &[Enum(&["Retain", "Delete"])];

const UPDATE_STRATEGY: Rules = &[
    Reason(
        Invalid,
        &[
            Renamed(
                "type",
                "",
                &[
                    UnlessEnabled(FeatureGate::StatefulSetRecreateStrategy, &[Enum(&["RollingUpdate", "OnDelete"])]),
                    Enum(declared::STATEFUL_SET_UPDATE_STRATEGY_TYPE),
                ],
            ),
            When(Is("type", &["OnDelete", "Recreate"]), &[Forbidden(&["rollingUpdate"])]),
        ],
    ),
    Optional("rollingUpdate", &[Optional("partition", NON_NEGATIVE), Optional("maxUnavailable", MAX_UNAVAILABLE)]),
];

const MAX_UNAVAILABLE: Rules = &[If(
    Enabled(FeatureGate::MaxUnavailableStatefulSet),
    &[
        All(COUNT_OR_PERCENTAGE_UP_TO_100),
        If(Holds(is_zero_count), &[Check(|_, errors| _ = errors.invalid("", "must not be 0"))]),
    ],
)];

const STATUS: Rules =
    &[All(REPLICA_COUNTS), NotAbove("currentReplicas", "replicas"), NotAbove("updatedReplicas", "replicas")];

pub struct StatefulSetStrategy;

impl Strategy for StatefulSetStrategy {
    fn type_rules(&self) -> &'static [TypeRule] {
        TYPE_RULES
    }

    fn generation(&self, _: &RequestContext<'_, '_>) -> Generation {
        Generation::SPEC
    }

    fn legacy_scale_versions(&self) -> &'static [&'static str] {
        &["apps/v1beta1", "apps/v1beta2"]
    }

    /// A server with `MaxUnavailableStatefulSet` adds the default to every read.
    fn infer_releases(&self, live: Value<'_>) -> ReleaseRange {
        let strategy = live.at("spec.updateStrategy");
        let lacks_default = has_rolling_update(strategy) && strategy.at("rollingUpdate.maxUnavailable").is_null();
        if lacks_default { ReleaseRange::until(KubernetesVersion::V1_36) } else { ReleaseRange::ALL }
    }

    fn is_partial(&self, manifest: Value<'_>) -> bool {
        manifest.at("spec.selector").is_null()
    }

    fn validation_rules(&self) -> &'static KindRules {
        &RULES
    }

    fn validate_update<'a>(&self, write: &Write<'a, '_>, new: Value<'a>, errors: &mut ErrorList<'a>) {
        forbid_collision_count_decrease(write.old, new, errors);
        if write.context.version() < KubernetesVersion::V1_33 {
            write.forbid_change(new, &immutable_in_spec("spec.revisionHistoryLimit"), errors);
        }
    }
}

fn set_claim_template_types<'a>(context: &RequestContext<'a, '_>, spec: Value<'a>, _: Value<'a>) -> Value<'a> {
    let arena = context.arena;
    spec.map_items_at(arena, "volumeClaimTemplates", |claim| {
        claim.with(arena, "apiVersion", literal!("v1")).with(arena, "kind", literal!("PersistentVolumeClaim"))
    })
}

fn default_max_unavailable<'a>(context: &RequestContext<'a, '_>, strategy: Value<'a>, _: Value<'a>) -> Value<'a> {
    if has_rolling_update(strategy) {
        strategy.with_default(context.arena, "rollingUpdate.maxUnavailable", literal!(1))
    } else {
        strategy
    }
}

fn has_rolling_update(strategy: Value<'_>) -> bool {
    strategy.field("type").text() == "RollingUpdate" && strategy.field("rollingUpdate").is_map()
}

fn get_claim_name<'a>(claim: Value<'a>) -> &'a str {
    claim.field("metadata").field("name").text()
}

fn collect_claim_names<'a>(spec: Value<'a>) -> BTreeSet<&'a str> {
    spec.field("volumeClaimTemplates").items().iter().copied().map(get_claim_name).collect()
}

/// The server validates a pod with a volume for each claim template, followed by the template's other volumes.
fn select_volumes<'a>(spec: Value<'a>, visit: &mut dyn FnMut(&[Step<'a>], Value<'a>)) {
    let claim_names = collect_claim_names(spec);
    let volumes = spec.at("template.spec.volumes").items().iter().enumerate();
    let kept = volumes.filter(|(_, volume)| !claim_names.contains(volume.field("name").text()));
    for (printed, (index, volume)) in (claim_names.len()..).zip(kept) {
        let item = Step::MovedIndex { index, printed };
        visit(&[Step::Field("template"), Step::Field("spec"), Step::Field("volumes"), item], volume);
    }
}

fn check_volume_names<'a>(spec: Value<'a>, errors: &mut ErrorList<'a>) {
    for (index, claim) in spec.field("volumeClaimTemplates").items().iter().enumerate() {
        let (start, path) = (errors.len(), ("volumeClaimTemplates", index, "metadata.name"));
        match get_claim_name(claim) {
            "" => _ = errors.required(path, "is required"),
            name => DNS_LABEL.check(path, name, errors),
        }
        if errors.len() > start {
            errors.added_since(start).reported_at(("template.spec.volumes", index, "name"));
        }
    }
    let claim_names = collect_claim_names(spec);
    errors.within("template.spec", |errors| {
        check_volume_references(spec.at("template.spec"), |name| claim_names.contains(name), errors);
    });
}
