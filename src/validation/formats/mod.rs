//! The formats of strings in built-in kinds. Each is a predicate that compiles nothing.

mod names;
mod network;
mod paths;
mod schedule;

pub use names::*;
pub use network::*;
pub use paths::*;
pub use schedule::*;
pub use string_format::StringFormat;

mod string_format;
#[cfg(test)]
mod tests;
