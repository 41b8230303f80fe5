//! What the server stores for an object: all that happens to its values outside the field manager.
//!
//! Each built-in kind has a file, `<group>/<kind>.rs`, that implements [`strategy::Strategy`]. docs/schemas.md says
//! where to add a rule. No function here sees `metadata.managedFields`, which the write path removes first.

mod action;
mod admissionregistration;
mod apiextensions;
mod apiregistration;
mod apps;
mod assumed_release;
mod autoscaling;
mod batch;
mod builtin_endpoint;
mod certificates;
mod coordination;
mod core;
mod custom_resource;
mod discovery;
mod endpoint;
mod flowcontrol;
mod kind_properties;
mod kinds;
mod networking;
mod node;
mod object_meta;
mod policy;
mod rbac;
mod resource;
#[cfg(test)]
mod rule_table_tests;
mod scheduling;
mod storage;
mod strategy;

pub use action::{Action, ActionError};
pub use core::{NAMESPACE_KIND, is_namespace, merge_string_data, to_secret_alias_path};
pub use endpoint::{Conversion, Endpoint};
pub use kind_properties::{find_dependents, has_string_data, is_partial, is_set_by_cluster};
pub use kinds::{get_scheme, infer_releases};
pub use strategy::Dependents;

use crate::schema::SchemaSource;
use crate::scheme::RequestContext;
use builtin_endpoint::BuiltinEndpoint;
use custom_resource::CustomResourceEndpoint;

/// The endpoint that serves the kind and subresource of `context`.
pub fn create_endpoint<'a: 'c, 'c>(context: RequestContext<'a, 'c>) -> &'c dyn Endpoint<'a> {
    match context.kind.origin {
        SchemaSource::Builtin(kind) => {
            let strategy = kinds::find_strategy(context.kind.group(), context.kind.name);
            context.arena.alloc(BuiltinEndpoint { context, kind, strategy })
        }
        _ => context.arena.alloc(CustomResourceEndpoint { context }),
    }
}
