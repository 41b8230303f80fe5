//! The `apiextensions.k8s.io` API group.

mod custom_resource_definition;
mod extensions;
mod schema_validation;
mod validation;

use super::strategy::KindStrategies;

pub const KINDS: KindStrategies =
    &[("CustomResourceDefinition", &custom_resource_definition::CustomResourceDefinitionStrategy)];
