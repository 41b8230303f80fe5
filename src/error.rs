//! Input that cannot be used. A write that the server would reject is an outcome, not an error.

use crate::source::{LineIndex, Range, Span};
use serde::{Deserialize, Serialize};
use std::fmt;

/// Why an input cannot be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ErrorCode {
    /// The bytes are not text.
    Encoding,
    /// The text is neither YAML nor JSON.
    Syntax,
    /// The text does not hold the Kubernetes object or objects that the call needs.
    NotAnObject,
    /// `managedFields` cannot be decoded.
    ManagedFields,
    /// A CRD or an OpenAPI document cannot be used as a schema.
    Schema,
    /// The input is past a stated limit.
    Limit,
    /// A file could not be read.
    Unreadable,
    /// An option is missing or wrong.
    Option,
    /// A fault in fieldlens itself.
    Internal,
}

/// Which argument an error or a range belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Input {
    /// The object as the cluster has it.
    Live,
    /// The manifest, body or patch.
    Desired,
    /// The manifests of the previous revision.
    Previous,
    /// A document given as a schema.
    Schema,
}

/// Input that cannot be used, with its cause and location.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields, rename = "InputError"))]
#[non_exhaustive]
pub struct Error {
    /// The kind of fault.
    pub code: ErrorCode,
    /// The cause, in one sentence.
    pub message: String,
    /// The argument at fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<Input>,
    /// The name of the file, if the argument was a set of named files.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// Where in that argument's text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<Range>,
}

impl Error {
    pub(crate) fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), input: None, file: None, range: None }
    }

    /// Indexes the whole text, so it suits the one error that ends a call.
    pub(crate) fn at(self, text: &str, span: Span) -> Self {
        self.with_range(LineIndex::new(text).range(span))
    }

    pub(crate) fn with_range(mut self, range: Range) -> Self {
        self.range = Some(range);
        self
    }

    pub(crate) fn with_file(mut self, file: Option<&str>) -> Self {
        self.file = file.map(str::to_owned);
        self
    }

    pub(crate) fn with_input(mut self, input: Input) -> Self {
        self.input = Some(input);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.input {
            Some(Input::Live) => f.write_str("live object: ")?,
            Some(Input::Desired) => f.write_str("desired manifest: ")?,
            Some(Input::Previous) => f.write_str("previous revision: ")?,
            Some(Input::Schema) => f.write_str("schema: ")?,
            None => {}
        }
        if let Some(file) = &self.file {
            write!(f, "{file}: ")?;
        }
        if let Some(Range { start, .. }) = self.range {
            write!(f, "line {}, column {}: ", start.line, start.column)?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// The result of a call that reads input.
pub type Result<T, E = Error> = std::result::Result<T, E>;
