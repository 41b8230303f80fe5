//! Undoes what terminals, loggers and CI systems do to an error message.

/// Terraform draws this in front of every line of a message, and wraps the message at spaces.
const GUTTER: char = '│';
/// A message may be quoted by a tool, then by its logger, then by a log collector.
const MAX_ESCAPE_DEPTH: usize = 3;

/// Returns `log` without color codes and string escapes. Each wrapped message is one line.
pub fn normalize_log(log: &str) -> String {
    let mut text = join_wrapped_lines(log.trim_start_matches('\u{feff}'));
    for _ in 0..MAX_ESCAPE_DEPTH {
        if !text.contains("\\\"") {
            break;
        }
        text = join_wrapped_lines(&unescape(&text));
    }
    text
}

fn join_wrapped_lines(log: &str) -> String {
    let mut text = String::with_capacity(log.len());
    let plain = anstream::adapter::strip_str(log).to_string();
    for line in plain.split(['\n', '\r']).filter(|line| !line.is_empty()) {
        let line = strip_timestamp(line);
        let (separator, content) = match line.split_once(GUTTER).filter(|(prefix, _)| !prefix.contains('"')) {
            Some((_, content)) => (' ', content),
            None if line.starts_with([' ', '\t']) => (' ', line),
            None => ('\n', line),
        };
        text.push(separator);
        text += content.trim();
    }
    text
}

/// Removes the RFC 3339 time that a CI system puts before every line, and the tab-separated job names before that.
fn strip_timestamp(line: &str) -> &str {
    let is_timestamp = |word: &str| word.trim_matches(['[', ']']).parse::<jiff::Timestamp>().is_ok();
    let columns = line.splitn(3, '\t').last().unwrap_or(line);
    [line, columns]
        .into_iter()
        .find_map(|text| text.split_once(' ').filter(|(word, _)| is_timestamp(word)))
        .map_or(line, |(_, rest)| rest)
}

/// Removes one level of the escapes that Go and JSON strings share. Any other backslash stays.
fn unescape(text: &str) -> String {
    let (mut output, mut rest) = (String::with_capacity(text.len()), text);
    while let Some((before, after)) = rest.split_once('\\') {
        output += before;
        let (replacement, length) = match after.as_bytes().first() {
            Some(b'"') => ('"', 1),
            Some(b'\\') => ('\\', 1),
            Some(b'n') => ('\n', 1),
            Some(b't') => (' ', 1),
            Some(b'r') => ('\r', 1),
            Some(b'u') if let Some(character) = parse_code_point(after) => (character, 5),
            _ => ('\\', 0),
        };
        output.push(replacement);
        rest = &after[length..];
    }
    output + rest
}

/// Parses the `uXXXX` at the start of `text`.
fn parse_code_point(text: &str) -> Option<char> {
    char::from_u32(u32::from_str_radix(text.get(1..5)?, 16).ok()?)
}
