//! The rules of CSIDriver.

use crate::cluster::FeatureGate;
use crate::registry::strategy::{Generation, Strategy};
use crate::scheme::{RequestContext, TypeRule};
use crate::validation::prelude::*;
use crate::value::literal;

const TYPE_RULES: &[TypeRule] = &[
    TypeRule::defaults(
        &["CSIDriverSpec"],
        literal!({
            "attachRequired": true,
            "podInfoOnMount": false,
            "storageCapacity": false,
            "requiresRepublish": false,
            "seLinuxMount": false,
            "fsGroupPolicy": "ReadWriteOnceWithFSType",
            "volumeLifecycleModes": ["Persistent"],
        }),
    ),
    TypeRule::gated(
        &["CSIDriverSpec"],
        FeatureGate::MutableCSINodeAllocatableCount,
        &["nodeAllocatableUpdatePeriodSeconds"],
    ),
    TypeRule::defaults(&["CSIDriverSpec"], literal!({ "preventPodSchedulingIfMissing": false }))
        .if_enabled(FeatureGate::VolumeLimitScaling),
    TypeRule::gated(&["CSIDriverSpec"], FeatureGate::VolumeLimitScaling, &["preventPodSchedulingIfMissing"]),
    TypeRule::gated(&["CSIDriverSpec"], FeatureGate::CSIServiceAccountTokenSecrets, &["serviceAccountTokenInSecrets"]),
];

const RULES: KindRules = KindRules::new(&[Optional("spec", SPEC)]).with_immutable(&[
    Immutable::at("spec.attachRequired").reported_as(Invalid, "spec.attachedRequired"),
    Immutable::at("spec.volumeLifecycleModes"),
]);

const SPEC: Rules = &[
    Optional("fsGroupPolicy", &[Enum(&["ReadWriteOnceWithFSType", "File", "None"])]),
    Optional("volumeLifecycleModes", &[UnindexedItems(&[Enum(&["Persistent", "Ephemeral"])])]),
    Optional(
        "tokenRequests",
        &[Items(&[Optional("expirationSeconds", TOKEN_EXPIRATION_SECONDS)]), Unique(&["audience"], "audience")],
    ),
    Optional("nodeAllocatableUpdatePeriodSeconds", &[Minimum(10)]),
    When(Unset("tokenRequests"), &[Reason(Invalid, &[Forbidden(&["serviceAccountTokenInSecrets"])])]),
];

pub struct CsiDriverStrategy;

impl Strategy for CsiDriverStrategy {
    fn type_rules(&self) -> &'static [TypeRule] {
        TYPE_RULES
    }

    fn generation(&self, _: &RequestContext<'_, '_>) -> Generation {
        Generation::TracksUpdates(&["spec"])
    }

    fn allows_unconditional_update(&self) -> bool {
        false
    }

    fn validation_rules(&self) -> &'static KindRules {
        &RULES
    }
}
