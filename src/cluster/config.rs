//! A release, with the feature gates that differ from its defaults.

use super::feature_gate::{FeatureGate, FeatureGateSet};
use super::release_range::ReleaseRange;
use super::version::KubernetesVersion;
use crate::error::{Error, ErrorCode, Result};

/// The release and feature gates of the cluster that predictions are for.
///
/// The default names no release. A prediction then uses what the live objects show, or else the newest modeled
/// release, and neither rejects a write nor drops a field only because of that assumption.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ClusterConfig {
    /// The release that the caller named, which need not be modeled.
    requested_version: Option<KubernetesVersion>,
    /// The modeled releases that the cluster may run. Predictions follow the newest.
    candidates: ReleaseRange,
    enabled_overrides: FeatureGateSet,
    disabled_overrides: FeatureGateSet,
}

impl Default for ClusterConfig {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl ClusterConfig {
    pub(crate) const DEFAULT: Self = Self {
        requested_version: None,
        candidates: ReleaseRange { since: KubernetesVersion::OLDEST, until: KubernetesVersion::NEWEST },
        enabled_overrides: FeatureGateSet::EMPTY,
        disabled_overrides: FeatureGateSet::EMPTY,
    };

    /// Sets the release. One that is not in [`KubernetesVersion::MODELED`] gets the nearest model, and a caveat.
    #[must_use]
    pub fn with_version(self, version: KubernetesVersion) -> Self {
        let nearest = version.clamp(KubernetesVersion::OLDEST, KubernetesVersion::NEWEST);
        Self { requested_version: Some(version), candidates: ReleaseRange::only(nearest), ..self }
    }

    /// Overrides the release's default for the feature gate `name`, such as `ImageVolume`.
    ///
    /// # Errors
    ///
    /// Returns an error if no modeled release has a feature gate of that name.
    pub fn with_feature_gate(mut self, name: &str, is_enabled: bool) -> Result<Self> {
        let gate = FeatureGate::from_name(name).ok_or_else(|| {
            let releases = Self::DEFAULT.candidates;
            Error::new(ErrorCode::Option, format!("unknown feature gate {name:?}: it is not in Kubernetes {releases}"))
        })?;
        self.enabled_overrides.set(gate, is_enabled);
        self.disabled_overrides.set(gate, !is_enabled);
        Ok(self)
    }

    /// The release that was given to [`Self::with_version`].
    pub fn requested_version(&self) -> Option<KubernetesVersion> {
        self.requested_version
    }

    /// Keeps only the candidate releases within `evidence`. Evidence that contradicts all of them is ignored.
    pub(crate) fn narrow(self, evidence: ReleaseRange) -> Self {
        Self { candidates: self.candidates.intersect(evidence).unwrap_or(self.candidates), ..self }
    }

    /// The modeled release that predictions follow.
    pub(crate) fn version(&self) -> KubernetesVersion {
        self.candidates.until
    }

    /// The modeled releases that the cluster may run: several only if no release is requested.
    pub(crate) fn candidates(&self) -> ReleaseRange {
        self.candidates
    }

    /// The release whose kinds and fields the cluster has, if it is known. Those of a release that is newer than the
    /// modeled ones are known as far as the bundled table goes.
    pub(crate) fn api_release(&self) -> Option<KubernetesVersion> {
        self.requested_version.map(|version| version.max(KubernetesVersion::OLDEST))
    }

    /// Whether any field can be known to be absent or disabled, which an assumed release never shows.
    pub(crate) fn can_rule_out_fields(&self) -> bool {
        self.requested_version.is_some() || self.disabled_overrides != FeatureGateSet::EMPTY
    }

    pub(crate) fn is_enabled(&self, gate: FeatureGate) -> bool {
        self.is_enabled_in(gate, self.version())
    }

    fn is_enabled_in(&self, gate: FeatureGate, version: KubernetesVersion) -> bool {
        self.enabled_overrides.contains(gate)
            || !self.disabled_overrides.contains(gate) && gate.is_enabled_by_default(version)
    }

    /// The state of `gate`, if it does not rest on an assumption about the release.
    pub(crate) fn find_known_state(&self, gate: FeatureGate) -> Option<bool> {
        if self.candidates.list_modeled().all(|version| self.is_enabled_in(gate, version)) {
            return Some(true);
        }
        let has_known_defaults = self.requested_version.is_some_and(|version| version <= KubernetesVersion::NEWEST);
        (has_known_defaults || self.disabled_overrides.contains(gate)).then_some(false)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use FeatureGate::{ImageVolume, SidecarContainers};

    fn create_config(minor: u16) -> ClusterConfig {
        ClusterConfig::default().with_version(KubernetesVersion::from_minor(minor))
    }

    #[test]
    fn gates_follow_the_release_unless_overridden() -> Result<()> {
        assert_eq!([34, 35].map(|minor| create_config(minor).is_enabled(ImageVolume)), [false, true]);
        assert!(create_config(34).with_feature_gate("ImageVolume", true)?.is_enabled(ImageVolume));
        assert!(!create_config(35).with_feature_gate("ImageVolume", false)?.is_enabled(ImageVolume));
        Ok(())
    }

    #[test]
    fn a_gate_is_known_only_if_no_assumption_decides_it() -> Result<()> {
        let assumed = ClusterConfig::default();
        assert_eq!(assumed.find_known_state(SidecarContainers), Some(true));
        assert_eq!(assumed.find_known_state(ImageVolume), None);
        assert_eq!(assumed.narrow(ReleaseRange::until(KubernetesVersion::V1_33)).find_known_state(ImageVolume), None);
        assert_eq!(assumed.with_feature_gate("ImageVolume", false)?.find_known_state(ImageVolume), Some(false));
        assert_eq!(create_config(30).find_known_state(ImageVolume), Some(false));
        assert_eq!(create_config(38).find_known_state(FeatureGate::ContainerStopSignals), None);
        Ok(())
    }

    #[test]
    fn evidence_never_overrides_a_requested_release() {
        let evidence = ReleaseRange::until(KubernetesVersion::V1_33);
        assert_eq!(ClusterConfig::default().narrow(evidence).version(), KubernetesVersion::V1_33);
        assert_eq!(create_config(36).narrow(evidence).version(), KubernetesVersion::V1_36);
    }
}
