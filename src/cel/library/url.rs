//! Kubernetes' URL library.

use super::declaration::{Registration, create_error, declare_overloads, impl_val, to_cel_string, to_string_list};
use crate::cel::budget::charge;
use crate::formats::Url;
use cel::common::types::{CelBool, CelMap, CelMapKey, CelString, Kind, Type};
use cel::common::value::Val;
use cel::{Env, ExecutionError};
use itertools::Itertools;
use std::collections::HashMap;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
struct CelUrl(Arc<str>);

impl_val!(CelUrl, Type::simple_type(Kind::Opaque, "kubernetes.URL"));

impl CelUrl {
    fn parse(&self) -> Result<Url<'_>, ExecutionError> {
        charge(self.0.len() as u64)?;
        Url::parse(&self.0).ok_or_else(|| create_error("the string is not a URL"))
    }

    fn get_query(&self) -> Result<CelMap<'static>, ExecutionError> {
        let to_entry = |(key, values): (String, Vec<String>)| {
            (CelMapKey::from(key), Box::new(to_string_list(values)) as Box<dyn Val>)
        };
        Ok(CelMap::from(HashMap::from_iter(self.parse()?.decode_query().into_group_map().into_iter().map(to_entry))))
    }
}

pub fn register(environment: &mut Env) -> Registration {
    declare_overloads! { environment;
        global "isURL"(text: CelString) => CelBool::from(Url::parse_request_uri(text).is_some());
        global "url"(text: CelString) => {
            let url = CelUrl(text.inner().into());
            url.parse()?;
            url
        };
        member "getScheme"(url: CelUrl) => CelString::from(url.parse()?.scheme.to_ascii_lowercase());
        member "getHost"(url: CelUrl) => to_cel_string(url.parse()?.host);
        member "getHostname"(url: CelUrl) => to_cel_string(url.parse()?.split_host().0);
        member "getPort"(url: CelUrl) => to_cel_string(url.parse()?.split_host().1);
        member "getEscapedPath"(url: CelUrl) => CelString::from(url.parse()?.escape_path());
        member "getQuery"(url: CelUrl) => url.get_query()?;
    }
    Ok(())
}
