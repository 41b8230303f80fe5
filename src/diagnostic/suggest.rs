//! Suggests the name that a misspelled name stands for.

/// Longer names are never misspellings, which bounds the cost of the edit distance.
const MAX_NAME_BYTES: usize = 64;

/// Returns the one of `names` that differs from `name` in case, or by at most two edits.
pub fn find_similar_name<'n>(name: &str, names: &[&'n str]) -> Option<&'n str> {
    let max_distance = match name.len() {
        length if length > MAX_NAME_BYTES => return None,
        ..3 => 0,
        3..6 => 1,
        _ => 2,
    };
    let lowercase_name = name.to_ascii_lowercase();
    (names.iter().copied())
        .filter(|candidate| candidate.len().abs_diff(name.len()) <= max_distance)
        .map(|candidate| (strsim::osa_distance(&lowercase_name, &candidate.to_ascii_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= max_distance)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_names_within_edit_distance() {
        let suggest = |name| find_similar_name(name, &["image", "imagePullPolicy", "ports", "env"]);
        let suggestions = ["imgae", "imagepullpolicy", "port", "ENV", "name", "e"].map(suggest);
        assert_eq!(suggestions, [Some("image"), Some("imagePullPolicy"), Some("ports"), Some("env"), None, None]);
    }
}
