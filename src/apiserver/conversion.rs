//! Version conversion and reset fields, in the form that the merge needs them.

use super::releases::find_schema_errors;
use crate::fieldpath::FieldSet;
use crate::merge::{Converter, VersionedObject};
use crate::registry::{Conversion, Endpoint};
use crate::typed::DuplicateKeys;
use crate::value::Arena;

pub struct EndpointConverter<'a, 'e>(pub &'e dyn Endpoint<'a>);

impl<'a> Converter<'a> for EndpointConverter<'a, '_> {
    fn arena(&self) -> &'a Arena {
        self.0.context().arena
    }

    fn convert(
        &self,
        object: VersionedObject<'a>,
        api_version: &'a str,
    ) -> Result<Option<VersionedObject<'a>>, String> {
        if object.kind.api_version == api_version {
            return Ok(Some(object));
        }
        let request_kind = self.0.context().kind;
        let (kind, value) = match self.0.convert(object.kind, object.value, api_version) {
            Conversion::Converted(_, value) if api_version == request_kind.api_version => (request_kind, value),
            Conversion::Converted(kind, value) => (kind, value),
            Conversion::Retired => return Ok(None),
            Conversion::Failed(message) => return Err(message),
        };
        let errors = find_schema_errors(self.0.context(), kind.root, value, DuplicateKeys::Rejected);
        match errors.iter().find(|error| !(request_kind.is_inferred && error.is_unknown_field())) {
            Some(error) => {
                Err(format!("a manager uses {api_version}, which the object does not fit: {}", error.message()))
            }
            None => Ok(Some(VersionedObject { kind, value })),
        }
    }

    fn filter_ownable(&self, api_version: &str, set: FieldSet<'a>) -> FieldSet<'a> {
        set.recursive_difference(self.arena(), self.0.get_reset_fields(api_version))
    }
}
