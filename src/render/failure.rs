//! Locates the error message of Helm or Kustomize in the sources.

use super::kustomize::find_kustomization;
use super::paths;
use super::sources::Sources;
use super::types::RenderFailure;
use itertools::Itertools;

/// Delimiters of the source text that a message may quote, which can contain Secret values. The closing delimiter is
/// the last of its kind, and `None` stands for the end of the message.
const QUOTED_SOURCES: [(&str, Option<&str>); 6] = [
    ("with config: `", Some("`:")),
    ("[patch: ", None),
    ("map[", Some("]")),
    ("in object {", None),
    ("literal source", None),
    ("unmarshal !!", None),
];

/// Returns the failure that `stderr` describes. `default_file` is used if it names no file of `sources`.
pub fn locate_failure(sources: &Sources<'_>, directory: &str, default_file: String, stderr: &str) -> RenderFailure {
    let lines = stderr.lines().map(str::trim).filter(|line| !line.is_empty() && !is_advice(line));
    let full_message = lines.map(|line| line.trim_start_matches("Error: ").trim_start_matches("error: ")).join(" ");

    // Kustomize wraps the cause in the paths that led to it, so the last file that is named is the one at fault.
    let mut directories = vec![directory];
    let mut located = (default_file, None);
    for word in
        full_message.split(|it: char| it.is_whitespace() || "'\"`()[],".contains(it)).filter(|it| !it.is_empty())
    {
        let (path, position) = split_position(word);
        // Helm names a template by the chart's name, not by its directory.
        let in_chart = path.split_once('/').and_then(|(_, rest)| sources.find_file(directory, rest));
        let in_directory = directories.iter().rev().chain(&[""]).find_map(|it| sources.find_file(it, path));
        if let Some(file) = in_directory.or(in_chart) {
            located = (file.to_owned(), position.or(located.1.filter(|_| located.0 == file)));
        } else if let Some(file) = find_kustomization(sources, path).filter(|_| path.contains('/')) {
            directories.push(paths::get_directory(file));
            located = (file.to_owned(), None);
        }
    }
    let (file, line) = located;
    // The line of a YAML error in a template counts lines of its output.
    let yaml_line = full_message.rsplit_once("yaml: line ").filter(|_| !sources.get_text(&file).contains("{{"));
    let line = line.or_else(|| yaml_line?.1.split(':').next()?.parse().ok());
    RenderFailure { message: remove_quoted_sources(full_message.clone()), file, line }
}

fn is_advice(line: &str) -> bool {
    ["Use --debug", "level=WARN", "level=INFO", "# Warning", "WARNING"].iter().any(|prefix| line.starts_with(prefix))
}

/// Splits `path:line:column` into the path and the line.
fn split_position(word: &str) -> (&str, Option<u32>) {
    let path = word.trim_end_matches(|it: char| it == ':' || it.is_ascii_digit());
    match word[path.len()..].strip_prefix(':') {
        Some(position) => (path, position.split(':').next().and_then(|line| line.parse().ok())),
        None => (word.trim_end_matches(':'), None),
    }
}

fn remove_quoted_sources(mut message: String) -> String {
    for (opening, closing) in QUOTED_SOURCES {
        let Some(start) = message.find(opening).map(|index| index + opening.len()) else { continue };
        let length = closing.and_then(|closing| message[start..].rfind(closing));
        message.replace_range(start..length.map_or(message.len(), |length| start + length), "…");
    }
    message
}
