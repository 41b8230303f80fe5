//! Splits an endless stream into documents as soon as each is complete.

use super::decode::StreamDecoder;
use super::limits::{Limit, MAX_BYTES};
use crate::error::Result;

/// Splits the output of `kubectl get --watch`, in JSON or YAML. Each byte is scanned once.
#[derive(Clone, Debug, Default)]
pub struct EventSplitter {
    decoder: StreamDecoder,
    /// The text of the incomplete document.
    pending: String,
    /// Present while `pending` is JSON.
    json: Option<JsonScanner>,
}

#[derive(Clone, Copy, Debug, Default)]
struct JsonScanner {
    depth: usize,
    is_in_string: bool,
    is_escaped: bool,
}

impl JsonScanner {
    /// Returns the offset in `text` after the bracket that closes the document.
    fn find_end(&mut self, text: &str) -> Option<usize> {
        let closes_document = |byte| {
            match byte {
                _ if self.is_escaped => self.is_escaped = false,
                b'\\' if self.is_in_string => self.is_escaped = true,
                b'"' => self.is_in_string = !self.is_in_string,
                b'{' | b'[' if !self.is_in_string => self.depth += 1,
                b'}' | b']' if !self.is_in_string => self.depth -= 1,
                _ => {}
            }
            self.depth == 0
        };
        text.bytes().position(closes_document).map(|index| index + 1)
    }
}

impl EventSplitter {
    /// Returns the documents that `chunk` completes. A YAML document is complete when the next `---` arrives.
    pub fn feed(&mut self, chunk: &[u8]) -> Result<Vec<String>> {
        let text = self.decoder.decode(chunk);
        let (mut rest, mut documents) = (text.as_str(), Vec::new());
        while !rest.is_empty() {
            if self.pending.is_empty() {
                rest = rest.trim_start_matches(['\u{feff}', '\r', '\n']);
                self.json = rest.starts_with(['{', '[']).then(JsonScanner::default);
            }
            let end = match &mut self.json {
                Some(scanner) => scanner.find_end(rest),
                None => rest.find('\n').map(|index| index + 1),
            };
            let (part, remainder) = rest.split_at(end.unwrap_or(rest.len()));
            self.pending += part;
            rest = remainder;
            if end.is_some() && (self.json.is_some() || self.ends_with_marker()) {
                documents.push(std::mem::take(&mut self.pending));
            }
        }
        self.decoder.check()?;
        if self.pending.len() > MAX_BYTES { Err(Limit::Bytes.into()) } else { Ok(documents) }
    }

    fn ends_with_marker(&self) -> bool {
        let line = self.pending.strip_suffix('\n').and_then(|text| text.rsplit('\n').next());
        line.is_some_and(|line| line.trim_end() == "---")
    }

    /// Returns the pending YAML document if it ends with a whole line. Call it when the input is idle.
    pub fn flush(&mut self) -> Option<String> {
        (self.json.is_none() && self.pending.ends_with('\n')).then(|| std::mem::take(&mut self.pending))
    }

    /// Returns the remaining text, once the input has ended.
    pub fn finish(&mut self) -> Result<String> {
        Ok(std::mem::take(&mut self.pending) + &self.decoder.finish()?)
    }
}
