//! The fields that each manager gains and loses in a write.

use super::field_sets::visit_leaf_paths;
use super::write_analysis::WriteAnalysis;
use crate::fieldpath::{FieldSet, print_path};
use crate::merge::Manager;
use serde::{Deserialize, Serialize};

/// How the fields of one manager change. A path includes everything below it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Transfer {
    /// The manager.
    pub manager: Manager,
    /// The paths that it owns only after the write.
    pub gains: Vec<String>,
    /// The paths that it owns only before the write.
    pub loses: Vec<String>,
}

pub fn compute_transfers<'a>(analysis: &WriteAnalysis<'a, '_>) -> Vec<Transfer> {
    let arena = analysis.context.arena;
    let print_difference = |set: FieldSet<'a>, other: FieldSet<'a>| {
        let mut paths = Vec::new();
        if !set.shallow_eq(other) {
            visit_leaf_paths(set.difference(arena, other), other, &mut |path| paths.push(print_path(path)));
        }
        paths
    };
    (analysis.managers.entries().iter().zip(analysis.list_field_sets()))
        .filter_map(|(entry, [before, after])| {
            let (gains, loses) = (print_difference(after, before), print_difference(before, after));
            (gains.len() + loses.len() > 0).then(|| Transfer { manager: entry.manager(), gains, loses })
        })
        .collect()
}
