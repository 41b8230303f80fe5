//! The view of a diagnostic in the result of `audit`.

use super::messages::{MessageArguments, MessageContext, format_message};
use super::model::Diagnostic;
use super::rule_code::RuleCode;
use super::violation::Violation;
use crate::fieldpath::print_path;
use serde::Serialize;

/// The rule that produced an audit finding, most severe first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum AuditCode {
    /// An entry names a version that its CRD no longer lists, so every apply fails.
    RemovedVersion,
    /// An entry names a version whose schema lacks a field of the object, so every apply fails.
    IncompatibleVersion,
    /// An entry names a built-in version that the API server no longer serves, so it causes no conflicts.
    RetiredVersion,
    /// A client-side manager still owns fields of an object that is now applied server-side.
    ClientSideLeftover,
    /// `before-first-apply` owns fields.
    BeforeFirstApply,
    /// Several appliers own one field.
    SeveralAppliers,
    /// The object has no `managedFields`.
    NoManagedFields,
}

/// A problem in the `managedFields` of an object.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct AuditFinding {
    /// The rule that produced it.
    pub code: AuditCode,
    /// One sentence, which names the managers.
    pub message: String,
    /// The number of affected fields.
    pub fields: u32,
    /// The paths of the first few.
    pub paths: Vec<String>,
}

impl AuditCode {
    /// Returns `None` for a rule that is not about managedFields entries.
    fn from_rule(code: RuleCode) -> Option<Self> {
        Some(match code {
            RuleCode::RemovedVersion => Self::RemovedVersion,
            RuleCode::IncompatibleVersion => Self::IncompatibleVersion,
            RuleCode::RetiredVersion => Self::RetiredVersion,
            RuleCode::ClientSideManager => Self::ClientSideLeftover,
            RuleCode::BeforeFirstApply => Self::BeforeFirstApply,
            RuleCode::SeveralAppliers => Self::SeveralAppliers,
            RuleCode::NoManagedFields => Self::NoManagedFields,
            _ => return None,
        })
    }
}

impl AuditFinding {
    /// Returns `None` if `audit` does not report the rule of `diagnostic`.
    pub(crate) fn new<'a>(context: MessageContext<'_, 'a>, diagnostic: &Diagnostic<'a>) -> Option<Self> {
        let Violation::Entry(violation) = &diagnostic.violation else { return None };
        Some(Self {
            code: AuditCode::from_rule(diagnostic.code)?,
            message: format_message(&MessageArguments::new(context, diagnostic)),
            fields: violation.fields.count,
            paths: violation.fields.paths.iter().map(|path| print_path(path)).collect(),
        })
    }
}
