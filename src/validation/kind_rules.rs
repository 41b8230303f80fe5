//! The declarative part of one kind's validation.

use super::error_list::ErrorList;
use super::field_error::ErrorType;
use super::formats::{DNS_SUBDOMAIN, PATH_SEGMENT, StringFormat};
use super::metadata::{OBJECT_META, PREFIXED_FINALIZERS, validate_metadata_update, validate_name};
use super::path::Step;
use super::rule::Rules;
use super::walk::apply_rules;
use crate::cluster::{ClusterConfig, KubernetesVersion};
use crate::value::Value;

#[derive(Clone, Copy)]
pub struct KindRules {
    pub name: &'static StringFormat,
    pub requires_prefixed_finalizers: bool,
    /// The table of the whole object, apart from its metadata. It applies to every endpoint.
    pub object: Rules,
    /// Whether the rules that the kind's Go types declare in `+k8s:` tags apply as well.
    pub includes_declared_rules: bool,
    /// What an update of the main resource cannot change.
    pub immutable: &'static [Immutable],
}

impl KindRules {
    /// For a kind without a table: only what the server requires of every object, and what the types declare.
    pub const GENERIC: Self =
        Self { name: PATH_SEGMENT, ..Self::new(&[]).allow_unprefixed_finalizers().include_declared_rules() };

    /// Most kinds have a DNS subdomain as their name.
    pub const fn new(object: Rules) -> Self {
        Self {
            name: DNS_SUBDOMAIN,
            requires_prefixed_finalizers: true,
            object,
            includes_declared_rules: false,
            immutable: &[],
        }
    }

    pub const fn with_name(self, name: &'static StringFormat) -> Self {
        Self { name, ..self }
    }

    pub const fn with_immutable(self, immutable: &'static [Immutable]) -> Self {
        Self { immutable, ..self }
    }

    pub const fn allow_unprefixed_finalizers(self) -> Self {
        Self { requires_prefixed_finalizers: false, ..self }
    }

    pub const fn include_declared_rules(self) -> Self {
        Self { includes_declared_rules: true, ..self }
    }

    /// Validates the metadata of the object `new`. `old` is `None` for a create.
    pub fn validate_metadata<'a>(
        &self,
        cluster: &ClusterConfig,
        old: Option<Value<'a>>,
        new: Value<'a>,
        errors: &mut ErrorList<'a>,
    ) {
        let (old, new) = (old.map(|old| old.field("metadata")), new.field("metadata"));
        errors.within(Step::Field("metadata"), |errors| {
            match old {
                Some(old) => validate_metadata_update(old, new, errors),
                None => validate_name(new, self.name, errors),
            }
            apply_rules(OBJECT_META, cluster, old, new, errors);
            if self.requires_prefixed_finalizers {
                apply_rules(PREFIXED_FINALIZERS, cluster, old, new, errors);
            }
        });
    }
}

/// A field that an update cannot change.
#[derive(Clone, Copy)]
pub struct Immutable {
    /// A dotted path from the root.
    pub path: &'static str,
    /// The paths below `path` that can change, without list indexes.
    pub exceptions: &'static [&'static str],
    /// Whether the rule applies to this old and new object.
    pub condition: fn(Value<'_>, Value<'_>) -> bool,
    report: Option<(ErrorType, &'static str)>,
    report_until: Option<KubernetesVersion>,
}

impl Immutable {
    pub const fn at(path: &'static str) -> Self {
        Self { path, exceptions: &[], condition: |_, _| true, report: None, report_until: None }
    }

    pub const fn except(self, exceptions: &'static [&'static str]) -> Self {
        Self { exceptions, ..self }
    }

    pub const fn when(self, condition: fn(Value<'_>, Value<'_>) -> bool) -> Self {
        Self { condition, ..self }
    }

    /// The server reports a change with this type and `field`, instead of as `Invalid` at the path.
    pub const fn reported_as(self, error_type: ErrorType, field: &'static str) -> Self {
        Self { report: Some((error_type, field)), ..self }
    }

    pub const fn reported_as_forbidden(self) -> Self {
        self.reported_as(ErrorType::Forbidden, self.path)
    }

    /// From `version` on, the server reports a change in the regular way.
    pub const fn until(self, version: KubernetesVersion) -> Self {
        Self { report_until: Some(version), ..self }
    }

    /// The type and `field` of the error in `version`.
    pub fn get_report(&self, version: KubernetesVersion) -> (ErrorType, &'static str) {
        let report = self.report.filter(|_| self.report_until.is_none_or(|until| version < until));
        report.unwrap_or((ErrorType::Invalid, self.path))
    }
}
