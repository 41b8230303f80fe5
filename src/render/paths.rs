//! File names as strings with `/` separators. `std::path` follows the host's rules, and wasm has no host.

/// Returns `path` resolved against `directory`, without `.` components and with `..` components collapsed.
pub fn join(directory: &str, path: &str) -> String {
    let directory = if path.starts_with('/') { "" } else { directory };
    let mut components = Vec::new();
    for component in directory.split('/').chain(path.split('/')) {
        match component {
            "" | "." => {}
            ".." if components.last().is_some_and(|&last| last != "..") => drop(components.pop()),
            _ => components.push(component),
        }
    }
    let root = if directory.starts_with('/') || path.starts_with('/') { "/" } else { "" };
    format!("{root}{}", components.join("/"))
}

/// Returns the directory of `path`, or "" if `path` has one component.
pub fn get_directory(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(directory, _)| directory)
}

/// Returns the last component of `path`.
pub fn get_base_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// Returns `path` relative to `directory`, or `None` if it is not below `directory`.
pub fn strip_directory<'p>(path: &'p str, directory: &str) -> Option<&'p str> {
    if directory.is_empty() { Some(path) } else { path.strip_prefix(directory)?.strip_prefix('/') }
}

pub fn is_yaml(path: &str) -> bool {
    path.ends_with(".yaml") || path.ends_with(".yml")
}
