//! Kubernetes' feature gates, with their default in each modeled release.

use super::version::KubernetesVersion;

macro_rules! feature_gates {
    ($($name:ident: [$($minor:literal),*],)*) => {
        /// A feature gate, by its upstream name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum FeatureGate {
            $($name,)*
        }

        /// Sorted by name, which is also the order of the variants.
        const DEFINITIONS: &[Definition] =
            &[$(Definition { gate: FeatureGate::$name, name: stringify!($name), enabled_minors: &[$($minor),*] },)*];
    };
}

struct Definition {
    gate: FeatureGate,
    name: &'static str,
    enabled_minors: &'static [u16],
}

include!("feature_gate_defaults.rs");

impl FeatureGate {
    pub fn from_name(name: &str) -> Option<Self> {
        DEFINITIONS.binary_search_by_key(&name, |definition| definition.name).ok().map(|index| DEFINITIONS[index].gate)
    }

    pub fn name(self) -> &'static str {
        DEFINITIONS[self as usize].name
    }

    /// The release since which the gate is enabled by default, up to the newest modeled one.
    pub fn find_first_default_release(self) -> Option<KubernetesVersion> {
        KubernetesVersion::MODELED
            .iter()
            .rev()
            .copied()
            .take_while(|&version| self.is_enabled_by_default(version))
            .last()
    }

    /// A gate that `version` has removed keeps its last default.
    pub fn is_enabled_by_default(self, version: KubernetesVersion) -> bool {
        DEFINITIONS[self as usize].enabled_minors.contains(&version.minor())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FeatureGateSet([u64; DEFINITIONS.len().div_ceil(64)]);

impl FeatureGateSet {
    pub const EMPTY: Self = Self([0; _]);

    pub fn contains(&self, gate: FeatureGate) -> bool {
        self.0[gate as usize / 64] >> (gate as usize % 64) & 1 == 1
    }

    pub fn set(&mut self, gate: FeatureGate, is_member: bool) {
        let (word, bit) = (&mut self.0[gate as usize / 64], gate as usize % 64);
        *word = *word & !(1 << bit) | u64::from(is_member) << bit;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_every_gate_by_name() {
        for definition in DEFINITIONS {
            assert_eq!(FeatureGate::from_name(definition.gate.name()), Some(definition.gate));
        }
        assert_eq!(FeatureGate::from_name("imagevolume"), None);
    }
}
