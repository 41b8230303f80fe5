//! The rules that produce diagnostics.

pub mod apply;
pub mod managed_fields;
pub mod manifest;
