//! What an answer could not know offline.

use serde::{Deserialize, Serialize};
use std::cell::RefCell;

/// The kind of thing that an answer could not know.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum CaveatCode {
    /// No schema covers the kind, or some of its fields, so list keys and atomicity were inferred.
    GuessedSchema,
    /// The server would call a conversion webhook, or convert in a way that is not modelled.
    Conversion,
    /// The server chooses a value, such as a cluster IP or a generated name.
    Allocated,
    /// Admission, or validation that depends on the server's flags or allocations, may still change or refuse the write.
    Admission,
    /// The live object has no `managedFields`.
    NoManagedFields,
    /// The answer depends on the server's version or feature gates, or on chance.
    ServerDependent,
    /// The tool that applies decides by state of its own, such as a Helm release's history.
    Tool,
    /// A CEL rule or a `pattern` of a CRD could not be evaluated, so the server may still refuse the write.
    UncheckedRule,
}

/// Something that an answer could not know offline.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Caveat {
    /// The kind of thing.
    pub code: CaveatCode,
    /// What is not known and, where there is a way, how to find out.
    pub message: String,
}

impl Caveat {
    pub(crate) fn new(code: CaveatCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    pub(crate) fn admission() -> Self {
        let message = "Admission webhooks, policies and plugins can still change or refuse the write.";
        Self::new(CaveatCode::Admission, message)
    }

    pub(crate) fn no_managed_fields() -> Self {
        let message = "The live object has no managedFields: was `--show-managed-fields` forgotten?";
        Self::new(CaveatCode::NoManagedFields, message)
    }
}

/// The caveats of one answer, each once.
#[derive(Default)]
pub struct Caveats {
    collected: RefCell<Vec<Caveat>>,
    is_discarding: bool,
}

impl Caveats {
    /// For a write whose caveats are not reported. Work that could only add one is skipped.
    pub fn discarding() -> Self {
        Self { is_discarding: true, ..Self::default() }
    }

    pub fn is_discarding(&self) -> bool {
        self.is_discarding
    }

    pub fn add(&self, caveat: Caveat) {
        let mut all = self.collected.borrow_mut();
        if !self.is_discarding && !all.contains(&caveat) {
            all.push(caveat);
        }
    }

    pub fn take(&self) -> Vec<Caveat> {
        self.collected.take()
    }
}
