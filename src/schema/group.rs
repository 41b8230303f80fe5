//! API groups.

/// "apps" for "apps/v1", and "" for "v1".
pub fn parse_group(api_version: &str) -> &str {
    api_version.rsplit_once('/').map_or("", |(group, _)| group)
}
