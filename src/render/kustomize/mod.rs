//! Kustomize overlays: their structure, and the entries that set a rendered field.

mod generate;
mod overlay;
mod trace;

pub use generate::generate_kustomization;
pub use overlay::{Overlay, ResourceSource, find_kustomization, is_kustomization};
pub use trace::trace_field;
