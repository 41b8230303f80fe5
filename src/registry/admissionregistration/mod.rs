//! The `admissionregistration.k8s.io` API group.

mod matching;
mod mutating_admission_policy;
mod mutating_admission_policy_binding;
mod validating_admission_policy;
mod validating_admission_policy_binding;
mod webhook_configuration;

pub use webhook_configuration::CLIENT_CONFIG;

use super::strategy::KindStrategies;

pub const KINDS: KindStrategies = &[
    ("MutatingAdmissionPolicy", &mutating_admission_policy::MutatingAdmissionPolicyStrategy),
    ("MutatingAdmissionPolicyBinding", &mutating_admission_policy_binding::MutatingAdmissionPolicyBindingStrategy),
    ("MutatingWebhookConfiguration", &webhook_configuration::WebhookConfigurationStrategy),
    ("ValidatingAdmissionPolicy", &validating_admission_policy::ValidatingAdmissionPolicyStrategy),
    (
        "ValidatingAdmissionPolicyBinding",
        &validating_admission_policy_binding::ValidatingAdmissionPolicyBindingStrategy,
    ),
    ("ValidatingWebhookConfiguration", &webhook_configuration::WebhookConfigurationStrategy),
];
