//! The `certificates.k8s.io` API group.

mod certificate_signing_request;

use super::strategy::KindStrategies;

pub const KINDS: KindStrategies =
    &[("CertificateSigningRequest", &certificate_signing_request::CertificateSigningRequestStrategy)];
