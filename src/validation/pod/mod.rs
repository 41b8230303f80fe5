//! Pod specs and pod templates, which Pods and all workload kinds share.

mod annotations;
mod container;
mod containers;
mod environment;
mod references;
mod scheduling;
mod security;
mod spec;
mod volumes;

pub use annotations::{APP_ARMOR_ANNOTATION_PREFIX, MIRROR_ANNOTATION, POD_ANNOTATIONS};
pub use references::check_volume_references;
pub use scheduling::TOLERATION;
pub use spec::{POD_SPEC, POD_SPEC_WITHOUT_IDENTITY, POD_TEMPLATE, POD_TEMPLATE_METADATA, POD_TEMPLATE_PROFILES};
pub use volumes::VOLUME;
