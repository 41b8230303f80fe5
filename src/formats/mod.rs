//! String syntaxes that OpenAPI schemas and CEL rules refer to, as the server's Go libraries parse them.

mod duration;
mod email;
mod pattern;
mod string_format;
mod url;

pub use duration::{parse_go_duration, parse_openapi_duration};
pub use pattern::{Pattern, UnsupportedPattern, has_invalid_re2_syntax};
pub use string_format::StringFormat;
pub use url::Url;
