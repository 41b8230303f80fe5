//! A range of Kubernetes releases.

use super::version::KubernetesVersion;
use std::fmt;

/// An inclusive range of releases, which may be open at either end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ReleaseRange {
    pub since: KubernetesVersion,
    pub until: KubernetesVersion,
}

impl ReleaseRange {
    pub const ALL: Self =
        Self { since: KubernetesVersion::from_minor(0), until: KubernetesVersion::from_minor(u16::MAX) };

    pub const fn since(since: KubernetesVersion) -> Self {
        Self { since, ..Self::ALL }
    }

    pub const fn until(until: KubernetesVersion) -> Self {
        Self { until, ..Self::ALL }
    }

    pub const fn only(version: KubernetesVersion) -> Self {
        Self { since: version, until: version }
    }

    pub fn contains(self, version: KubernetesVersion) -> bool {
        (self.since..=self.until).contains(&version)
    }

    pub fn covers(self, other: Self) -> bool {
        self.contains(other.since) && self.contains(other.until)
    }

    /// `None` if the ranges have no release in common.
    pub fn intersect(self, other: Self) -> Option<Self> {
        let (since, until) = (self.since.max(other.since), self.until.min(other.until));
        (since <= until).then_some(Self { since, until })
    }

    /// The modeled releases in the range, oldest first.
    pub fn list_modeled(self) -> impl DoubleEndedIterator<Item = KubernetesVersion> {
        KubernetesVersion::MODELED.iter().copied().filter(move |&version| self.contains(version))
    }
}

impl fmt::Display for ReleaseRange {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { since, until } = *self;
        match (since == Self::ALL.since, until == Self::ALL.until) {
            (true, true) => write!(formatter, "1.x"),
            (true, false) => write!(formatter, "{until} or earlier"),
            (false, true) => write!(formatter, "{since} or later"),
            (false, false) if since == until => write!(formatter, "{since}"),
            (false, false) => write!(formatter, "{since} to {until}"),
        }
    }
}
