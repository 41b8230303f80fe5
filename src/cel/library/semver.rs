//! Kubernetes' semantic version library.

use super::declaration::{Registration, create_error, declare_overloads, impl_val};
use crate::cel::budget::abort;
use cel::common::types::{CelBool, CelInt, CelString, Kind, Type};
use cel::{Env, ExecutionError};
use itertools::Itertools;
use semver::{BuildMetadata, Version};

/// A version has no copy cost, so its size is limited.
const MAX_VERSION_BYTES: usize = 1_024;

/// A version without its build metadata, which does not affect comparisons.
#[derive(Clone, Debug, PartialEq)]
struct CelSemver(Version);

impl_val!(CelSemver, Type::simple_type(Kind::Opaque, "kubernetes.Semver"));

fn parse_version(text: &str, should_normalize: bool) -> Result<CelSemver, ExecutionError> {
    if text.len() > MAX_VERSION_BYTES {
        return Err(abort("a semantic version is too long"));
    }
    let parsed = if should_normalize { Version::parse(&normalize_version(text)) } else { Version::parse(text) };
    let version = parsed.map_err(|_| create_error("the string is not a semantic version"))?;
    Ok(CelSemver(Version { build: BuildMetadata::EMPTY, ..version }))
}

/// Removes a `v` prefix and leading zeros, and adds a missing minor or patch number.
fn normalize_version(text: &str) -> String {
    let normalize_part = |part: &str| match part.trim_start_matches('0') {
        _ if part.len() <= 1 => part.to_owned(),
        trimmed if trimmed.starts_with(|first: char| first.is_ascii_digit()) => trimmed.to_owned(),
        trimmed => format!("0{trimmed}"),
    };
    text.strip_prefix('v').unwrap_or(text).splitn(3, '.').map(normalize_part).pad_using(3, |_| "0".to_owned()).join(".")
}

pub fn register(environment: &mut Env) -> Registration {
    declare_overloads! { environment;
        global "semver"(text: CelString) => parse_version(text, false)?;
        global "semver"(text: CelString, normalize: CelBool) => parse_version(text, **normalize)?;
        global "isSemver"(text: CelString) => CelBool::from(parse_version(text, false).is_ok());
        global "isSemver"(text: CelString, normalize: CelBool) => CelBool::from(parse_version(text, **normalize).is_ok());
        member "major"(version: CelSemver) => CelInt::from(version.0.major.cast_signed());
        member "minor"(version: CelSemver) => CelInt::from(version.0.minor.cast_signed());
        member "patch"(version: CelSemver) => CelInt::from(version.0.patch.cast_signed());
        member "isGreaterThan"(left: CelSemver, right: CelSemver) => CelBool::from(left.0 > right.0);
        member "isLessThan"(left: CelSemver, right: CelSemver) => CelBool::from(left.0 < right.0);
        member "compareTo"(left: CelSemver, right: CelSemver) => CelInt::from(left.0.cmp(&right.0) as i64);
    }
    Ok(())
}
