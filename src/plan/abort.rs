//! Determines which steps a tool omits after one has failed.

use crate::client::{DeployStep, Preset, Release};

/// A step of a deploy, with the index of its object in the report.
pub struct StepOutcome<'a> {
    pub index: usize,
    pub step: DeployStep<'a>,
    pub has_failed: bool,
}

pub struct Abort {
    /// The index of the object whose failure aborts the deploy.
    pub cause: usize,
    /// The indexes of the objects that are neither written nor deleted as a result.
    pub blocked: Vec<usize>,
}

/// Returns `None` if no step fails, or if the tool treats each object independently.
pub fn find_abort(release: &Release<'_>, steps: &[StepOutcome<'_>]) -> Option<Abort> {
    let tool = release.tool();
    let failure = steps.iter().filter(|it| it.has_failed).min_by_key(|it| tool.get_stage(it.step))?;
    let first_blocked_stage = tool.get_stage(failure.step) + i64::from(!tool.has_atomic_stages());
    let is_blocked = |it: &&StepOutcome<'_>| !it.has_failed && tool.get_stage(it.step) >= first_blocked_stage;
    let blocked: Vec<_> = steps.iter().filter(is_blocked).map(|it| it.index).collect();
    let has_release_status = !matches!(release.writer.preset, Preset::None | Preset::Kubectl);
    (has_release_status || !blocked.is_empty()).then_some(Abort { cause: failure.index, blocked })
}
