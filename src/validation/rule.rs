//! The language of the rule tables.
//!
//! A table describes one Go type and names the tables of its fields, so a field that no table names is not validated.
//! Values are in stored form: decoded, defaulted, and without the zero values that Go omits.
//!
//! A rule reads only the value that it is applied to. A rule that relates two fields therefore belongs to a type that
//! contains both, which lets the walk skip every subtree that an update shares with the live object.

use super::error_list::ErrorList;
use super::field_error::ErrorType;
use super::formats::StringFormat;
use super::path::Step;
use crate::cluster::{FeatureGate, KubernetesVersion};
use crate::value::Value;

pub type Rules = &'static [Rule];
type Name = &'static str;
type Selector = for<'a> fn(Value<'a>, &mut dyn FnMut(&[Step<'a>], Value<'a>));

#[derive(Clone, Copy)]
pub enum Rule {
    /// Includes another table.
    All(Rules),

    /// If the field is set, its value follows the rules.
    Optional(Name, Rules),
    /// The field is set, is not `""`, and follows the rules.
    Required(Name, Rules),
    /// The field is set and follows the rules, which also decide about `""`.
    NonNull(Name, Rules),
    /// As `Optional`, for a field that the server reports under the second name, or under none if that is `""`.
    Renamed(Name, Name, Rules),
    /// None of the fields is set.
    Forbidden(&'static [Name]),
    /// At least one of the fields is set.
    AnyOf(&'static [Name]),
    /// At most one of the fields is set. The server blames all but the first in this order.
    Exclusive(&'static [Name]),
    /// The first integer field does not exceed the second. An unset field counts as 0.
    NotAbove(Name, Name),

    /// Each item of a list follows the rules.
    Items(Rules),
    /// As `Items`, where the server leaves the index out of the error's `field`.
    UnindexedItems(Rules),
    /// No two items that have the first of these fields agree in all of them, or are equal if no field is named. The
    /// second argument is the error's path in the item.
    Unique(&'static [Name], Name),
    /// A list or a map has at most this many items.
    MaxItems(usize),
    /// Each key of a map has the format.
    Keys(&'static StringFormat),
    /// Each value of a map follows the rules.
    Values(Rules),

    /// A scalar is not `""` or 0.
    NonEmpty,
    /// A string has the format. An integer in an int-or-string field passes.
    Format(&'static StringFormat),
    /// A string is one of these.
    Enum(&'static [&'static str]),
    /// A string has at most this many bytes.
    MaxLength(usize),
    /// An integer is within these inclusive bounds. A string in an int-or-string field passes.
    Range(i64, i64),
    /// An integer is at least this.
    Minimum(i64),
    Maximum(i64),

    /// The rules apply if the condition holds.
    If(Condition, Rules),
    /// As `If`, and each error names the condition and relates to its field.
    When(Condition, Rules),
    /// The rules apply if the gate is disabled, and the live object does not already violate them.
    UnlessEnabled(FeatureGate, Rules),
    /// The rules reject `""`. Since Kubernetes 1.37, a `+k8s:required` tag reports that value as required instead.
    DeclaredRequired(Rules),
    /// The server reports violations of the rules with this type.
    Reason(ErrorType, Rules),
    /// The server reports violations of the rules with this type, at this relative path.
    ReportedAs(ErrorType, Name, Rules),
    /// In violations of the rules, the server spells the first name of each pair as the second.
    Respelled(&'static [(Name, Name)], Rules),
    /// An update may violate the rules if the live object violates a rule with the same [`Ratchet`].
    Ratcheted(Ratchet, Rules),

    /// The rules apply to each value that the function passes to its callback, with the value's relative path.
    Select(Selector, Rules),
    /// A rule that needs code.
    Check(for<'a> fn(Value<'a>, &mut ErrorList<'a>)),
}

/// A condition on a struct or on the cluster.
#[derive(Clone, Copy)]
pub enum Condition {
    /// The string field has one of these values. Unset counts as `""`.
    Is(Name, &'static [&'static str]),
    IsNot(Name, &'static [&'static str]),
    Set(Name),
    Unset(Name),
    True(Name),
    Holds(fn(Value<'_>) -> bool),
    Enabled(FeatureGate),
    Disabled(FeatureGate),
    /// This release or a later one.
    Since(KubernetesVersion),
    Before(KubernetesVersion),
}

/// A group of rules that the server does not enforce on an object that already violates one of them.
#[derive(Clone, Copy, PartialEq)]
pub enum Ratchet {
    ApiVersionReference,
    DataSourceApiGroup,
    /// A value that only a feature gate allows.
    GatedValue(FeatureGate),
    HostNamespaceSysctl,
    HugePageMultiple,
    ImageVolumeReference,
    InitContainerResizePolicy,
    IngressSecretName,
    IngressWildcardRule,
    IpAddress,
    JobStatus,
    MatchLabelKeys,
    NodeSelectorValue,
    PodDeletionCost,
    ProjectedTokenPath,
    ScheduleTimeZone,
    SelectorValue,
    StatefulSetTemplate,
    SysAdminCapability,
    TopologySpreadSelector,
    UserNamespaceDevices,
    WebhookName,
    WebhookReviewVersion,
    WebhookSideEffects,
}
