//! The names that a rule table uses.

pub use super::common::*;
pub(crate) use super::declared;
pub use super::duplicates::{ListIndex, for_each_duplicate};
pub use super::error_list::ErrorList;
pub use super::expressions::*;
pub use super::field_error::ErrorType::{self, Invalid, NotFound, NotSupported, TooLong};
pub use super::field_error::Origin;
pub use super::formats::*;
pub use super::kind_rules::{Immutable, KindRules};
pub use super::metadata::{LABELS, check_name_prefix};
pub use super::path::Step;
pub use super::rule::{Condition, Condition::*, Ratchet, Rule::*, Rules};
pub use super::selectors::LABEL_SELECTOR;
pub use super::walk::{get_int, is_set};
pub use crate::cluster::{FeatureGate, KubernetesVersion};
pub use crate::fieldpath::quote;
pub use crate::value::{Json, Value};
pub use std::collections::BTreeSet;
