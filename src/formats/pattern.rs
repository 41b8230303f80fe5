//! Regular expressions in Go's RE2 syntax, matched by `regex-lite`.
//!
//! `regex-lite` has no Unicode tables. Unicode classes and case folding are therefore exact on ASCII input only, and
//! matching any other input against them is reported as unsupported.

use regex_lite::{Regex, RegexBuilder};
use std::fmt::Write;
use std::sync::OnceLock;

const MAX_COMPILED_BYTES: usize = 512 << 10;
/// The limit on [`Pattern::estimate_steps`] for one search.
const MAX_SEARCH_STEPS: u64 = 200_000_000;

/// The ASCII characters of each Unicode general category that has any, in the syntax of a bracketed class.
const ASCII_CATEGORIES: [(&str, &str); 13] = [
    ("Cc", r"\x00-\x1F\x7F"),
    ("Ll", "a-z"),
    ("Lu", "A-Z"),
    ("Nd", "0-9"),
    ("Pc", "_"),
    ("Pd", r"\-"),
    ("Pe", r"\)\]\}"),
    ("Po", r##"!"#%\&'*,./:;?@\\"##),
    ("Ps", r"\(\[\{"),
    ("Sc", r"\$"),
    ("Sk", r"\^`"),
    ("Sm", r"+<=>|\~"),
    ("Zs", " "),
];

/// Why a pattern cannot be matched against an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UnsupportedPattern(pub &'static str);

/// A regular expression that is compiled on first use.
#[derive(Debug)]
pub struct Pattern {
    source: String,
    compiled: OnceLock<Option<CompiledPattern>>,
}

#[derive(Debug)]
struct CompiledPattern {
    regex: Regex,
    needs_unicode_tables: bool,
    /// An estimate of the automaton's state count.
    state_count: u64,
}

impl Pattern {
    pub fn new(source: &str) -> Self {
        Self { source: source.to_owned(), compiled: OnceLock::new() }
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    /// Returns true if the pattern matches anywhere in `input`.
    pub fn is_match(&self, input: &str) -> Result<bool, UnsupportedPattern> {
        Ok(self.get_regex_for(input)?.is_match(input))
    }

    /// Returns the compiled expression, if searching `input` with it gives the server's result in bounded time.
    pub fn get_regex_for(&self, input: &str) -> Result<&Regex, UnsupportedPattern> {
        let compiled = self.compile().ok_or(UnsupportedPattern("its syntax or size is not supported"))?;
        if compiled.needs_unicode_tables && !input.is_ascii() {
            return Err(UnsupportedPattern("Unicode classes and case folding are supported for ASCII values only"));
        }
        if self.estimate_steps(input) > MAX_SEARCH_STEPS {
            return Err(UnsupportedPattern("the value is too long to match"));
        }
        Ok(&compiled.regex)
    }

    /// Estimates the worst-case number of state transitions in a search of `input`.
    pub fn estimate_steps(&self, input: &str) -> u64 {
        self.compile().map_or(0, |compiled| compiled.state_count * (input.len() as u64 + 1))
    }

    fn compile(&self) -> Option<&CompiledPattern> {
        self.compiled.get_or_init(|| Translator::new(&self.source).compile()).as_ref()
    }
}

/// Returns true if `source` has a lookaround, or an unbalanced parenthesis or bracket. Other errors are not detected.
pub fn has_invalid_re2_syntax(source: &str) -> bool {
    let mut translator = Translator::new(source);
    let is_translated = translator.translate().is_some();
    translator.is_invalid || (is_translated && translator.open_group_count > 0)
}

/// Rewrites the constructs that RE2 and `regex-lite` read differently.
#[derive(Default)]
struct Translator<'s> {
    rest: &'s str,
    output: String,
    needs_unicode_tables: bool,
    state_count: u64,
    open_group_count: isize,
    is_invalid: bool,
}

impl<'s> Translator<'s> {
    fn new(source: &'s str) -> Self {
        Self { rest: source, ..Self::default() }
    }

    fn compile(mut self) -> Option<CompiledPattern> {
        self.translate()?;
        let regex = RegexBuilder::new(&self.output).size_limit(MAX_COMPILED_BYTES).build().ok()?;
        Some(CompiledPattern { regex, needs_unicode_tables: self.needs_unicode_tables, state_count: self.state_count })
    }

    /// Returns `None` at a construct that is invalid or not supported.
    fn translate(&mut self) -> Option<()> {
        while let Some(character) = self.take_char() {
            self.state_count += 1;
            match character {
                '\\' => self.translate_escape()?,
                '[' => self.translate_class()?,
                '{' => self.translate_repetition(),
                '(' => {
                    let flags = self.rest.strip_prefix('?').unwrap_or_default().chars();
                    self.needs_unicode_tables |= flags.take_while(char::is_ascii_alphabetic).any(|flag| flag == 'i');
                    self.is_invalid |=
                        ["?=", "?!", "?<=", "?<!"].into_iter().any(|prefix| self.rest.starts_with(prefix));
                    self.open_group_count += 1;
                    self.output.push('(');
                }
                ')' => {
                    self.open_group_count -= 1;
                    self.is_invalid |= self.open_group_count < 0;
                    self.output.push(')');
                }
                other => self.output.push(other),
            }
        }
        Some(())
    }

    fn take_char(&mut self) -> Option<char> {
        let character = self.rest.chars().next()?;
        self.rest = &self.rest[character.len_utf8()..];
        Some(character)
    }

    fn take_prefix(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn take_until(&mut self, terminator: &str) -> Option<&'s str> {
        let (taken, rest) = self.rest.split_once(terminator)?;
        self.rest = rest;
        Some(taken)
    }

    fn push_literal(&mut self, character: char) {
        // With case folding, `regex-lite` does not accept an escaped letter as the bound of a range.
        if character.is_ascii_alphabetic() {
            self.output.push(character);
        } else {
            _ = write!(self.output, r"\x{{{:X}}}", u32::from(character));
        }
    }

    /// In RE2, a brace that does not start `{n}`, `{n,}` or `{n,m}` is a literal.
    fn translate_repetition(&mut self) {
        let length = self.rest.bytes().take_while(|&byte| byte.is_ascii_digit() || byte == b',').count();
        let (bounds, rest) = self.rest.split_at(length);
        let (minimum, maximum) = bounds.split_once(',').unwrap_or((bounds, ""));
        let count = if maximum.is_empty() { minimum } else { maximum };
        match count.parse::<u16>() {
            Ok(count) if rest.starts_with('}') && !minimum.is_empty() => {
                self.state_count += u64::from(count);
                self.output.push('{');
            }
            _ => self.push_literal('{'),
        }
    }

    fn translate_escape(&mut self) -> Option<()> {
        if self.take_prefix("Q") {
            let literal = self.take_until(r"\E").unwrap_or_else(|| std::mem::take(&mut self.rest));
            literal.chars().for_each(|character| self.push_literal(character));
        } else if self.rest.starts_with(['A', 'z', 'b', 'B']) {
            let assertion = self.take_char()?;
            self.output.extend(['\\', assertion]);
        } else if self.starts_with_class_escape() {
            self.output.push('[');
            self.translate_class_escape()?;
            self.output.push(']');
        } else {
            let character = self.take_escaped_char()?;
            self.push_literal(character);
        }
        Some(())
    }

    /// RE2 has no nested classes or set operations, so every other member is written as a literal.
    fn translate_class(&mut self) -> Option<()> {
        let opening = if self.take_prefix("^") { "[^" } else { "[" };
        self.output.push_str(opening);
        loop {
            self.is_invalid |= self.rest.is_empty();
            if self.take_prefix("[:") {
                let name = self.take_until(":]")?;
                self.output.extend(["[:", name, ":]"]);
            } else {
                self.translate_class_member()?;
            }
            if self.take_prefix("]") {
                self.output.push(']');
                return Some(());
            }
        }
    }

    fn translate_class_member(&mut self) -> Option<()> {
        let start = match self.take_char()? {
            '\\' if self.starts_with_class_escape() => return self.translate_class_escape(),
            '\\' => self.take_escaped_char()?,
            other => other,
        };
        self.push_literal(start);
        if !self.rest.starts_with("-]") && self.take_prefix("-") {
            let end = if self.take_prefix(r"\") { self.take_escaped_char()? } else { self.take_char()? };
            self.output.push('-');
            self.push_literal(end);
        }
        Some(())
    }

    fn starts_with_class_escape(&self) -> bool {
        self.rest.starts_with(['d', 'D', 'w', 'W', 's', 'S', 'p', 'P'])
    }

    /// Writes the members of a class such as `\d` or `\p{L}`, without brackets.
    fn translate_class_escape(&mut self) -> Option<()> {
        match self.take_char()? {
            // RE2 does not count the vertical tab as white space.
            's' => self.output.push_str(r"\t\n\f\r "),
            'S' => self.output.push_str(r"\S\v"),
            'p' => self.translate_unicode_class(false)?,
            'P' => self.translate_unicode_class(true)?,
            other => self.output.extend(['\\', other]),
        }
        Some(())
    }

    fn translate_unicode_class(&mut self, is_negated: bool) -> Option<()> {
        let name = if self.take_prefix("{") { self.take_until("}")?.to_owned() } else { self.take_char()?.to_string() };
        let (name, is_negated) = name.strip_prefix('^').map_or((name.as_str(), is_negated), |name| (name, !is_negated));
        let category = match name {
            "Any" => "",
            "Latin" | "LC" => "L",
            _ if (1..=2).contains(&name.len()) && name.starts_with(char::is_uppercase) => name,
            _ => return None,
        };
        self.needs_unicode_tables = true;
        // A class may not be empty, and this member matches no ASCII input.
        self.push_literal(char::MAX);
        let members = ASCII_CATEGORIES.iter().filter(|(name, _)| name.starts_with(category) != is_negated);
        self.output.extend(members.map(|&(_, members)| members));
        Some(())
    }

    fn take_escaped_char(&mut self) -> Option<char> {
        let (digits, radix) = match self.rest.chars().next()? {
            '0'..='7' => {
                let length = self.rest.chars().take(3).take_while(|digit| digit.is_digit(8)).count();
                (self.take_bytes(length)?, 8)
            }
            _ => match self.take_char()? {
                'x' if self.take_prefix("{") => (self.take_until("}")?, 16),
                'x' => (self.take_bytes(2)?, 16),
                'a' => return Some('\x07'),
                'f' => return Some('\x0C'),
                'n' => return Some('\n'),
                'r' => return Some('\r'),
                't' => return Some('\t'),
                'v' => return Some('\x0B'),
                other => return (!other.is_alphanumeric()).then_some(other),
            },
        };
        char::from_u32(u32::from_str_radix(digits, radix).ok()?)
    }

    fn take_bytes(&mut self, length: usize) -> Option<&'s str> {
        let (taken, rest) = self.rest.split_at_checked(length)?;
        self.rest = rest;
        Some(taken)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_re2_syntax() {
        let cases = [
            (r"^[\w-.]+$", "a-b.c", "a,b"),
            (r"^[[a&&b]+$", "[&", "]"),
            (r"^[]a-]+$", "]-", "b"),
            (r"^[+--]$", ",", "."),
            (r"^[[:alpha:]_]+$", "a_", "1"),
            (r"^{{.+}}$", "{{a}}", "a"),
            (r"^a{,2}b{2,}$", "a{,2}bb", "abb"),
            (r"^\<\Qa.b\E\>$", "<a.b>", "<axb>"),
            (r"^\101\x42\x{43}$", "ABC", "abc"),
            (r"^\s\S$", " \x0B", "\x0Ba"),
            (r"^[\p{L}\p{Z}\pN_]*$", "a 1_", "a-"),
            (r"^\P{Lu}\p{^P}$", "a+", "a-"),
            (r"^(?i)a[b-c_]+$", "aBC_", "abd"),
            (r"^[^a]é$", "üé", "aé"),
        ];
        for (source, matching, other) in cases {
            let pattern = Pattern::new(source);
            assert_eq!((pattern.is_match(matching), pattern.is_match(other)), (Ok(true), Ok(false)), "{source}");
        }
    }

    #[test]
    fn detects_invalid_syntax() {
        for source in ["^(?!-)", "(?<=a)b", "(a", "a)", "[a"] {
            assert!(has_invalid_re2_syntax(source), "{source}");
        }
        for source in ["", r"[(]\(?!", "(?P<name>a)", r"(\p{Greek})", r"\Q(\E"] {
            assert!(!has_invalid_re2_syntax(source), "{source}");
        }
    }

    #[test]
    fn ascii_categories_partition_ascii() {
        let classes = ASCII_CATEGORIES.map(|(_, members)| Regex::new(&format!("[{members}]")).unwrap());
        for character in ('\0'..='\x7F').map(String::from) {
            assert_eq!(classes.iter().filter(|class| class.is_match(&character)).count(), 1, "{character:?}");
        }
    }

    #[test]
    fn reports_unsupported_patterns_and_inputs() {
        let long_input = "a".repeat(1 << 20);
        let cases = [(r"\p{L}", "é"), ("(?i)é", "É"), (r"\p{Greek}", "a"), ("(", "a"), ("a{1000}b", &long_input)];
        for (source, input) in cases {
            assert!(Pattern::new(source).is_match(input).is_err(), "{source}");
        }
    }
}
