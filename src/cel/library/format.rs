//! Kubernetes' library of named string formats.

use super::declaration::{Registration, declare_overloads, impl_val, to_string_list};
use crate::formats::StringFormat;
use cel::Env;
use cel::common::types::{CelOptional, CelString, Kind, Type};
use cel::common::value::CowVal;

const NAMED_FORMATS: &[NamedFormat] = &[
    NamedFormat { name: "byte", accepts: |text| StringFormat::Base64.accepts(text) },
    NamedFormat { name: "date", accepts: |text| StringFormat::Date.accepts(text) },
    NamedFormat { name: "datetime", accepts: |text| StringFormat::DateTime.accepts(text) },
    NamedFormat { name: "dns1035Label", accepts: is_dns1035_label },
    NamedFormat { name: "dns1035LabelPrefix", accepts: |text| is_dns1035_label(&complete_prefix(text)) },
    NamedFormat { name: "dns1123Label", accepts: |text| StringFormat::ShortName.accepts(text) },
    NamedFormat { name: "dns1123LabelPrefix", accepts: |text| StringFormat::ShortName.accepts(&complete_prefix(text)) },
    NamedFormat { name: "dns1123Subdomain", accepts: |text| StringFormat::LongName.accepts(text) },
    NamedFormat {
        name: "dns1123SubdomainPrefix",
        accepts: |text| StringFormat::LongName.accepts(&complete_prefix(text)),
    },
    NamedFormat { name: "labelValue", accepts: is_label_value },
    NamedFormat { name: "qualifiedName", accepts: is_qualified_name },
    NamedFormat { name: "uri", accepts: |text| StringFormat::Uri.accepts(text) },
    NamedFormat { name: "uuid", accepts: |text| StringFormat::Uuid(None).accepts(text) },
];

#[derive(Clone, Copy, Debug)]
struct NamedFormat {
    name: &'static str,
    accepts: fn(&str) -> bool,
}

impl_val!(NamedFormat, Type::simple_type(Kind::Opaque, "kubernetes.NamedFormat"));

impl PartialEq for NamedFormat {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl NamedFormat {
    /// Returns a list of messages, or none if `text` is valid.
    fn validate(&self, text: &str) -> CelOptional<'static> {
        if (self.accepts)(text) {
            return CelOptional::none();
        }
        CelOptional::of(Box::new(to_string_list([format!("must match the format {}", self.name)])))
    }
}

fn is_dns1035_label(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_lowercase()) && StringFormat::ShortName.accepts(text)
}

fn is_label_value(text: &str) -> bool {
    text.is_empty() || StringFormat::ShortName.accepts(&text.to_ascii_lowercase().replace(['_', '.'], "-"))
}

fn is_qualified_name(text: &str) -> bool {
    let (prefix, name) = text.split_once('/').unwrap_or(("a", text));
    StringFormat::LongName.accepts(prefix) && !name.is_empty() && is_label_value(name)
}

/// A prefix may end in a hyphen. The server replaces that and the character before it with a letter.
fn complete_prefix(prefix: &str) -> String {
    let stem = prefix.strip_suffix('-').and_then(|stem| stem.get(..stem.len().checked_sub(1)?));
    stem.map_or_else(|| prefix.to_owned(), |stem| format!("{stem}a"))
}

pub fn register(environment: &mut Env) -> Registration {
    for format in NAMED_FORMATS {
        let name = format!("format.{}", format.name);
        environment.add_overload_with(&name, &name, Vec::new(), move |_| Ok(CowVal::Borrowed(format)))?;
    }
    declare_overloads! { environment;
        global "format.named"(name: CelString) => {
            let format = NAMED_FORMATS.iter().find(|format| format.name == name.inner());
            format.map_or_else(CelOptional::none, |format| CelOptional::of(Box::new(*format)))
        };
        member "validate"(format: NamedFormat, text: CelString) => format.validate(text);
    }
    Ok(())
}
