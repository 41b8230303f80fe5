//! Selects the fact about an owner that a message adds.

use crate::analysis::WriteAnalysis;
use crate::apiserver::BEFORE_FIRST_APPLY;
use crate::diagnostic::violation::OwnerNote;

/// Returns the note for the first of `owners`.
pub fn find_owner_note(analysis: &WriteAnalysis<'_, '_>, owners: &[u32]) -> Option<OwnerNote> {
    let (tool, index) = (&analysis.context.tool, *owners.first()?);
    let owner = analysis.managers.entry(index);
    if owner.name == tool.manager && tool.is_legacy_entry(owner) {
        Some(OwnerNote::SameNameUpdate)
    } else if owner.name == BEFORE_FIRST_APPLY {
        Some(OwnerNote::BeforeFirstApply)
    } else if tool.force && analysis.managers.is_controller(index) {
        Some(OwnerNote::Controller)
    } else {
        None
    }
}
