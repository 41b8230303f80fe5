//! The error of a patch that cannot be applied.

/// The HTTP status and message with which the API server rejects a patch.
pub struct PatchError {
    pub code: u16,
    pub message: String,
}

impl PatchError {
    pub(super) fn new(code: u16, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }
}
