//! A minor release of Kubernetes.

use crate::error::{Error, ErrorCode};
use std::fmt;
use std::str::FromStr;

/// A minor release of Kubernetes 1.x.
///
/// It parses from `1.34`, and from the `gitVersion` of a server, such as `v1.34.3-eks-4f2d1a`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct KubernetesVersion(u16);

impl KubernetesVersion {
    pub(crate) const V1_32: Self = Self(32);
    pub(crate) const V1_33: Self = Self(33);
    pub(crate) const V1_34: Self = Self(34);
    pub(crate) const V1_35: Self = Self(35);
    pub(crate) const V1_36: Self = Self(36);
    pub(crate) const V1_37: Self = Self(37);

    /// The releases whose behavior is modeled, oldest first.
    pub const MODELED: &[Self] = &[Self::V1_32, Self::V1_33, Self::V1_34, Self::V1_35, Self::V1_36, Self::V1_37];

    pub(crate) const OLDEST: Self = Self::MODELED[0];
    pub(crate) const NEWEST: Self = Self::MODELED[Self::MODELED.len() - 1];

    /// The release 1.`minor`.
    pub const fn from_minor(minor: u16) -> Self {
        Self(minor)
    }

    /// 34 for Kubernetes 1.34.
    pub const fn minor(self) -> u16 {
        self.0
    }
}

impl FromStr for KubernetesVersion {
    type Err = Error;

    fn from_str(version: &str) -> Result<Self, Error> {
        let after_major = version.strip_prefix('v').unwrap_or(version).strip_prefix("1.");
        let minor = after_major.and_then(|rest| rest.split(['.', '-', '+']).next()?.parse().ok());
        minor.map(Self).ok_or_else(|| {
            let message = format!("invalid Kubernetes version {version:?}: expected a version such as 1.34 or v1.34.3");
            Error::new(ErrorCode::Option, message)
        })
    }
}

impl fmt::Display for KubernetesVersion {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "1.{}", self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_provider_suffixes() {
        for version in ["1.34", "v1.34", "1.34+", "v1.34.3", "v1.34.3-eks-4f2d1a", "v1.34.1-gke.1000", "v1.34.2+k3s1"] {
            assert_eq!(version.parse().ok(), Some(KubernetesVersion::V1_34), "{version}");
        }
    }

    #[test]
    fn rejects_other_strings() {
        for version in ["", "34", "1", "1.", "2.34", "1.34x", "1.-1", "latest", "1.99999999"] {
            assert!(version.parse::<KubernetesVersion>().is_err(), "{version}");
        }
    }
}
