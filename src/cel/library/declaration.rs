//! Helpers that declare types and overloads.
//!
//! The crate's own macros expand to much more code for each overload, and need a named function for each.

use cel::common::functions::Function;
use cel::common::types::{CelList, CelString, Type};
use cel::common::value::{CowVal, FromVal, Val};
use cel::{DeclarationError, Env, ExecutionError};

pub type Registration = Result<(), DeclarationError>;
pub type CallResult<'b, 'v> = Result<CowVal<'b, 'v>, ExecutionError>;

/// Declares overloads, each as `global "name"(a: A) => value;` or `member "name"(receiver: A, b: B) => value;`.
/// An expression can use `?` to fail with an `ExecutionError`.
macro_rules! declare_overloads {
    ($environment:expr; $($style:ident $name:literal($($parameter:ident: $type:ty),*) => $body:expr;)+) => {$(
        $crate::cel::library::declaration::$style(
            $environment,
            $name,
            &[$(<$type as cel::common::value::Val>::cel_type()),*],
            |arguments| {
                let [$($parameter),*] = arguments.as_slice() else { unreachable!("the overload has this arity") };
                $(let $parameter = $crate::cel::library::declaration::downcast::<$type>($parameter.as_ref())?;)*
                Ok(cel::common::value::CowVal::owned($body))
            },
        )?;
    )+};
}

/// Implements `Val` for a `'static` type that is `Clone` and `PartialEq`, with any further methods.
macro_rules! impl_val {
    ($type:ty, $cel_type:expr $(, $($method:item)+)?) => {
        impl cel::common::value::StaticVal for $type {}

        impl cel::common::value::Val for $type {
            fn get_type(&self) -> &cel::common::types::Type {
                Self::cel_type()
            }

            fn cel_type() -> &'static cel::common::types::Type {
                static TYPE: cel::common::types::Type = $cel_type;
                &TYPE
            }

            fn equals(&self, other: &dyn cel::common::value::Val) -> bool {
                other.downcast_ref::<Self>() == Some(self)
            }

            fn clone_as_boxed<'v>(&self) -> Box<dyn cel::common::value::Val + 'v> {
                Box::new(self.clone())
            }

            fn as_any(&self) -> Option<&dyn std::any::Any> {
                Some(self)
            }

            $($($method)+)?
        }
    };
}

pub(super) use {declare_overloads, impl_val};

pub fn global(environment: &mut Env, name: &str, parameters: &[&Type], function: Function) -> Registration {
    environment.add_overload(name, &format_id("global", parameters), to_owned_types(parameters), function)
}

/// The first of `parameters` is the receiver.
pub fn member(environment: &mut Env, name: &str, parameters: &[&Type], function: Function) -> Registration {
    let (receiver, arguments) = (parameters[0].to_owned(), to_owned_types(&parameters[1..]));
    environment.add_member_overload(name, &format_id("member", parameters), receiver, arguments, function)
}

fn format_id(style: &str, parameters: &[&Type]) -> String {
    parameters.iter().fold(style.to_owned(), |id, parameter| id + " " + parameter.name())
}

fn to_owned_types(types: &[&Type]) -> Vec<Type> {
    types.iter().map(|&parameter| parameter.to_owned()).collect()
}

pub fn downcast<'b, 'v, T: FromVal<'b, 'v>>(value: &'b (dyn Val + 'v)) -> Result<&'b T, ExecutionError> {
    value
        .downcast_ref()
        .ok_or_else(|| ExecutionError::no_such_overload("argument", vec![value.get_type().name().to_owned()]))
}

/// An error that the server's function returns too.
pub fn create_error(message: &str) -> ExecutionError {
    ExecutionError::function_error("", message)
}

pub fn to_cel_string(text: &str) -> CelString<'static> {
    CelString::from(text.to_owned())
}

pub fn to_string_list(strings: impl IntoIterator<Item = String>) -> CelList<'static> {
    CelList::from(Vec::from_iter(strings.into_iter().map(|text| Box::new(CelString::from(text)) as Box<dyn Val>)))
}
