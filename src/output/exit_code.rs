//! Maps verdicts to the exit code of `fieldlens diff`.

use crate::diagnostic::Verdict;

/// Returns 0 for no change, 1 for changes, 2 for a conflict or a rejection, and 3 if an object could not be checked.
///
/// With `fail_on`, a write that succeeds gives 1 only if its verdict is listed. `delete` includes `recreate` and `prune`.
pub fn get_exit_code(verdicts: impl IntoIterator<Item = Verdict>, fail_on: Option<&[Verdict]>) -> u8 {
    let get_code = |verdict| match (verdict, fail_on) {
        (Verdict::Error | Verdict::Unknown, _) => 3,
        (Verdict::Refused | Verdict::Conflict, _) => 2,
        (Verdict::Recreate | Verdict::Prune, Some(listed)) if listed.contains(&Verdict::Delete) => 1,
        (_, Some(listed)) => u8::from(listed.contains(&verdict)),
        (_, None) => u8::from(!matches!(verdict, Verdict::Unchanged | Verdict::Skipped)),
    };
    verdicts.into_iter().map(get_code).max().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use Verdict::*;

    #[test]
    fn fail_on_selects_changes_but_never_hides_a_failed_deploy() {
        let verdicts = [Unchanged, Ownership, Create, Change, Delete, Recreate, Prune, Conflict, Refused, Unknown];
        let list_codes = |fail_on| verdicts.map(|verdict| get_exit_code([Skipped, verdict], fail_on));
        assert_eq!(list_codes(None), [0, 1, 1, 1, 1, 1, 1, 2, 2, 3]);
        assert_eq!(list_codes(Some(&[Delete])), [0, 0, 0, 0, 1, 1, 1, 2, 2, 3]);
        assert_eq!(list_codes(Some(&[Create, Prune])), [0, 0, 1, 0, 0, 0, 1, 2, 2, 3]);
    }
}
