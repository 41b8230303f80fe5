//! The rules of Ingress.

use crate::registry::strategy::{Generation, Strategy, Write};
use crate::scheme::RequestContext;
use crate::validation::prelude::*;

const CLASS_ANNOTATION: &str = "kubernetes.io/ingress.class";

const RULES: KindRules = KindRules::new(&[
    Optional("spec", SPEC),
    Optional("status", &[Optional("loadBalancer", &[Optional("ingress", &[Items(LOAD_BALANCER_INGRESS)])])]),
]);

const SPEC: Rules = &[
    Reason(Invalid, &[AnyOf(&["defaultBackend", "rules"])]),
    Optional("ingressClassName", &[Format(DNS_SUBDOMAIN)]),
    Optional("defaultBackend", BACKEND),
    Optional("rules", &[Items(RULE)]),
    Optional("tls", &[Items(TLS)]),
];

const TLS: Rules = &[
    Optional("hosts", &[Items(&[Format(WILDCARD_DNS_SUBDOMAIN)])]),
    Optional("secretName", &[Ratcheted(Ratchet::IngressSecretName, &[Format(DNS_SUBDOMAIN)])]),
];

const HTTP: Rules = &[Optional("http", &[Required("paths", &[Items(PATH)])])];

const RULE: Rules = &[
    Optional("host", &[Format(WILDCARD_HOSTNAME)]),
    If(Holds(|rule| !rule.field("host").text().contains('*')), HTTP),
    If(Holds(|rule| rule.field("host").text().contains('*')), &[Ratcheted(Ratchet::IngressWildcardRule, HTTP)]),
];

const NORMALIZED_PATH: &StringFormat = &StringFormat {
    description: "a path that starts with '/', and has no '//', '%2f', '.' segment or '..' segment",
    matches: |path| {
        path.starts_with('/')
            && !["//", "%2f", "%2F"].iter().any(|part| path.contains(part))
            && !path.split('/').any(|segment| matches!(segment, "." | ".."))
    },
};

const PATH: Rules = &[
    NonNull("pathType", &[Enum(declared::PATH_TYPE)]),
    When(Is("pathType", &["Exact", "Prefix"]), &[Reason(Invalid, &[Required("path", &[Format(NORMALIZED_PATH)])])]),
    If(Is("pathType", &["ImplementationSpecific"]), &[Optional("path", &[Format(ABSOLUTE_PATH)])]),
    Optional("backend", BACKEND),
];

const BACKEND: Rules = &[
    ReportedAs(Invalid, "", &[AnyOf(&["resource", "service"]), Exclusive(&["resource", "service"])]),
    Optional("resource", TYPED_REFERENCE),
    Optional("service", SERVICE_BACKEND),
    Renamed(
        "service",
        "",
        &[Renamed(
            "port",
            "",
            &[AnyOf(&["name", "number"]), ReportedAs(Invalid, "", &[Exclusive(&["name", "number"])])],
        )],
    ),
];

const SERVICE_BACKEND: Rules = &[
    Required(
        "name",
        &[UnlessEnabled(FeatureGate::RelaxedServiceNameValidation, &[Format(DNS_1035_LABEL)]), Format(DNS_LABEL)],
    ),
    Optional("port", &[Optional("name", &[Format(PORT_NAME)]), Optional("number", PORT_NUMBER)]),
];

pub struct IngressStrategy;

impl Strategy for IngressStrategy {
    fn generation(&self, _: &RequestContext<'_, '_>) -> Generation {
        Generation::SPEC
    }

    fn validation_rules(&self) -> &'static KindRules {
        &RULES
    }

    fn validate<'a>(&self, write: &Write<'a, '_>, new: Value<'a>, errors: &mut ErrorList<'a>) {
        let annotated = new.at("metadata.annotations").get(CLASS_ANNOTATION).filter(|_| write.is_create());
        if annotated.zip(new.field("spec").get("ingressClassName")).is_some_and(|(annotated, name)| annotated != name) {
            let path = (Step::UnprintedField("metadata"), "annotations", Step::Field(CLASS_ANNOTATION));
            errors.invalid(path, "must equal spec.ingressClassName").related_to("spec.ingressClassName");
        }
    }
}
