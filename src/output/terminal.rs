//! Writes lines for a terminal. All text passes through `escape_controls` here.

use super::labels::escape_controls;
use super::options::OutputOptions;
use anstyle::{AnsiColor, Style};

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const CYAN: Style = AnsiColor::Cyan.on_default();

pub struct Terminal {
    lines: Vec<String>,
    has_color: bool,
    width: usize,
}

impl Terminal {
    pub fn new(options: &OutputOptions) -> Self {
        Self { lines: Vec::new(), has_color: options.color, width: options.width.map_or(usize::MAX, |it| it as usize) }
    }

    pub fn finish(self) -> String {
        self.lines.join("\n")
    }

    /// Writes an empty line, except at the start.
    pub fn write_separator(&mut self) {
        if self.lines.last().is_some_and(|line| !line.is_empty()) {
            self.lines.push(String::new());
        }
    }

    /// Writes `text` on one line, however long it is.
    pub fn write_line(&mut self, indent: usize, style: Style, text: &str) {
        self.lines.push(format!("{:indent$}{}", "", self.colorize(style, &escape_controls(text))));
    }

    /// Writes the non-empty `labels`, and then `message`, which is wrapped and has its code spans colored.
    pub fn write_message(&mut self, indent: usize, labels: &[(Style, &str)], message: &str) {
        let (mut line, mut column, mut separator) = (" ".repeat(indent), indent, "");
        for &(style, label) in labels.iter().filter(|(_, label)| !label.is_empty()) {
            let label = escape_controls(label);
            line.extend([separator, &self.colorize(style, &label)]);
            column += separator.len() + label.chars().count();
            separator = if label.ends_with(':') { " " } else { "  " };
        }
        let hanging_indent = if labels.is_empty() { indent } else { indent + 2 };
        for word in split_words(&escape_controls(message)) {
            let length = word.chars().count();
            if column + separator.len() + length > self.width && column > hanging_indent {
                self.lines.push(std::mem::replace(&mut line, " ".repeat(hanging_indent)));
                (column, separator) = (hanging_indent, "");
            }
            line.extend([separator, &self.colorize_code(word)]);
            (column, separator) = (column + separator.len() + length, " ");
        }
        self.lines.push(line);
    }

    fn colorize(&self, style: Style, text: &str) -> String {
        if self.has_color { format!("{style}{text}{style:#}") } else { text.to_owned() }
    }

    fn colorize_code(&self, word: &str) -> String {
        if !self.has_color {
            return word.to_owned();
        }
        word.split('`').zip([PLAIN, CYAN].into_iter().cycle()).map(|(text, style)| self.colorize(style, text)).collect()
    }
}

/// Splits `message` at the spaces outside code spans, so that code can be copied in one piece.
fn split_words(message: &str) -> impl Iterator<Item = &str> {
    let mut is_in_code = false;
    let words = message.split(move |character| {
        is_in_code ^= character == '`';
        character == ' ' && !is_in_code
    });
    words.filter(|word| !word.is_empty())
}
