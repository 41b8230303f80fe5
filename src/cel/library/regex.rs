//! `matches`, and Kubernetes' `find` and `findAll`. Lowering turns their pattern argument into a [`CelPattern`].

use super::declaration::{Registration, declare_overloads, impl_val, to_cel_string, to_string_list};
use crate::cel::budget::{ELEMENT_COST, abort, charge};
use crate::formats::Pattern;
use cel::common::types::{CelBool, CelInt, CelList, CelString, Kind, Type};
use cel::{Env, ExecutionError};
use regex_lite::Regex;
use std::sync::Arc;

const SEARCH_STEPS_PER_UNIT: u64 = 16;
const COMPILATION_COST: u64 = 2_000;

#[derive(Clone, Debug)]
pub struct CelPattern(Arc<Pattern>);

impl_val!(CelPattern, Type::simple_type(Kind::Opaque, "pattern"));

impl PartialEq for CelPattern {
    fn eq(&self, other: &Self) -> bool {
        self.0.source() == other.0.source()
    }
}

impl CelPattern {
    pub fn new(source: &str) -> Self {
        Self(Arc::new(Pattern::new(source)))
    }

    /// Charges for one search of `input`, and returns the expression to search with.
    fn prepare_search(&self, input: &str) -> Result<&Regex, ExecutionError> {
        charge(self.0.estimate_steps(input) / SEARCH_STEPS_PER_UNIT)?;
        self.0.get_regex_for(input).map_err(|_| abort("a regular expression is not supported for its input"))
    }

    /// A negative `limit` returns all matches.
    fn find_all(&self, input: &str, limit: i64) -> Result<CelList<'static>, ExecutionError> {
        let mut matches = Vec::new();
        for found in self.prepare_search(input)?.find_iter(input).take(usize::try_from(limit).unwrap_or(usize::MAX)) {
            // Each search can scan to the end of the input.
            charge(ELEMENT_COST + (input.len() - found.start()) as u64 / SEARCH_STEPS_PER_UNIT)?;
            matches.push(found.as_str().to_owned());
        }
        Ok(to_string_list(matches))
    }
}

pub fn register(environment: &mut Env) -> Registration {
    declare_overloads! { environment;
        global "@compilePattern"(source: CelString) => {
            charge(COMPILATION_COST + source.len() as u64)?;
            CelPattern::new(source)
        };
        global "matches"(input: CelString, pattern: CelPattern) => {
            CelBool::from(pattern.prepare_search(input)?.is_match(input))
        };
        member "matches"(input: CelString, pattern: CelPattern) => {
            CelBool::from(pattern.prepare_search(input)?.is_match(input))
        };
        member "find"(input: CelString, pattern: CelPattern) => {
            to_cel_string(pattern.prepare_search(input)?.find(input).map_or("", |found| found.as_str()))
        };
        member "findAll"(input: CelString, pattern: CelPattern) => pattern.find_all(input, -1)?;
        member "findAll"(input: CelString, pattern: CelPattern, limit: CelInt) => pattern.find_all(input, **limit)?;
    }
    Ok(())
}
