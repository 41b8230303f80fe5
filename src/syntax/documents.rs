//! Finds the documents of a YAML stream by its marker lines, before any parsing, as kubectl does.

use std::ops::Range;

const BOM: char = '\u{feff}';

/// One line of a text.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub start: usize,
    /// Just past the line break.
    pub end: usize,
    pub indent: usize,
    /// What follows the indentation, line break included.
    pub rest: &'a str,
}

impl Line<'_> {
    pub fn has_content(&self) -> bool {
        has_content(self.rest)
    }

    /// Whether the line opens with `word`, as a token of its own.
    pub fn opens_with(&self, word: &str) -> bool {
        self.rest.strip_prefix(word).is_some_and(|rest| rest.bytes().next().is_none_or(|next| next <= b' '))
    }
}

fn has_content(text: &str) -> bool {
    text.trim_ascii_start().bytes().next().is_some_and(|first| first != b'#')
}

pub fn lines(text: &str, mut start: usize) -> impl Iterator<Item = Line<'_>> {
    std::iter::from_fn(move || {
        let rest = text.get(start..).filter(|rest| !rest.is_empty())?;
        let length = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).map_or(rest.len(), |offset| {
            offset + 1 + usize::from(rest.as_bytes().get(offset..offset + 2) == Some(b"\r\n"))
        });
        let indent = rest.bytes().take_while(|&byte| byte == b' ').count();
        let line = Line { start, end: start + length, indent, rest: &rest[indent..length] };
        start = line.end;
        Some(line)
    })
}

/// Skips byte order marks, and what Helm and kubectl print ahead of a manifest.
pub fn skip_preamble(text: &str, start: usize) -> usize {
    let start = text.len() - text[start..].trim_start_matches(BOM).len();
    let is_banner =
        |rest: &str| ["Pulled: ", "Digest: ", "WARNING: ", "Warning: "].iter().any(|it| rest.starts_with(it));
    if !is_banner(text[start..].trim_ascii_start()) {
        return start;
    }
    // These could be an object's own keys, unless a document visibly starts after them, and not inside their values.
    let mut content = lines(text, start).filter(Line::has_content);
    let margin = content.next().map_or(0, |line| line.indent);
    let after = content.find(|line| line.indent > margin || !is_banner(line.rest)).filter(|line| line.indent <= margin);
    let is_deprecation = |end| {
        text[start..end].trim_ascii_start().starts_with("Warning: ")
            && text[start..end].split(' ').any(|word| word == "deprecated")
    };
    after
        .filter(|line| line.rest.starts_with("---") || line.rest.starts_with('{') || is_deprecation(line.start))
        .map_or(start, |line| line.start)
}

/// The text of one document.
#[non_exhaustive]
pub struct Section {
    /// Empty where there are only comments.
    pub body: Range<usize>,
    /// The first line of what follows a `...`, which kubectl never reads.
    pub lost: Option<Range<usize>>,
    /// Where the next section starts; `None` where no marker ends this one.
    pub next: Option<usize>,
}

pub fn section_at(text: &str, start: usize) -> Section {
    // A snippet may be indented as a whole, markers and all. No scalar can hold a line at its document's margin.
    let mut margin = usize::MAX;
    let (mut in_directives, mut end, mut lost, mut next) = (false, None, None, None);
    for line in lines(text, start) {
        let empty = margin == usize::MAX;
        if line.indent > margin || !line.has_content() {
            continue;
        }
        let unmarked = line.rest.trim_start_matches(BOM);
        let separates = unmarked.strip_prefix("---").is_some_and(|rest| !has_content(rest));
        if (separates || (line.opens_with("---") && !empty)) && !std::mem::take(&mut in_directives) {
            end = end.or(Some(line.start));
            next = Some(if separates { line.end } else { line.start });
            break;
        } else if line.opens_with("...") {
            end = end.or(Some(line.start));
        } else if end.is_none() {
            in_directives = (empty || in_directives) && line.rest.starts_with('%');
            margin = line.indent;
        } else if line.rest.starts_with('%') && lost.is_none() {
            next = Some(line.start);
            break;
        } else {
            let first = line.start + line.indent;
            lost = lost.or(Some(first..first + line.rest.trim_ascii_end().len()));
        }
    }
    let end = if margin == usize::MAX { start } else { end.unwrap_or(text.len()) };
    Section { body: start..end, lost, next }
}

/// Splits `text` after each document marker. The ranges cover all of it.
pub fn split_sections(text: &str) -> impl Iterator<Item = Range<usize>> {
    let section_from = |start: usize| start..section_at(text, start).next.unwrap_or(text.len());
    std::iter::successors(Some(section_from(0)), move |last| (last.end < text.len()).then(|| section_from(last.end)))
}

/// Returns the offsets in `text[start..]` at which an object follows another without `---`, as when the outputs of
/// several `kubectl get -o yaml` are appended: each line that repeats its document's top-level `apiVersion` or `kind`.
pub fn find_appended_objects(text: &str, start: usize) -> impl Iterator<Item = usize> {
    let is_json = text[start..].trim_ascii_start().starts_with(['{', '[']);
    let (mut margin, mut seen_keys) = (usize::MAX, [false; 2]);
    lines(if is_json { "" } else { text }, start).filter_map(move |mut line| {
        if line.indent > margin || !line.has_content() {
            return None;
        }
        line.rest = line.rest.trim_start_matches(BOM);
        if line.rest.starts_with("---") {
            (margin, seen_keys) = (usize::MAX, [false; 2]);
            return None;
        }
        margin = line.indent;
        let key_index = ["apiVersion:", "kind:"].iter().position(|key| line.opens_with(key))?;
        let is_repeated = seen_keys[key_index];
        if is_repeated {
            seen_keys = [false; 2];
        }
        seen_keys[key_index] = true;
        is_repeated.then_some(line.start)
    })
}

/// Splits `part` of `text` before each object that [`find_appended_objects`] finds.
pub fn split_appended_objects(text: &str, part: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let ends = find_appended_objects(&text[..part.end], part.start).chain([part.end]);
    ends.scan(part.start, |start, end| Some(std::mem::replace(start, end)..end))
}
