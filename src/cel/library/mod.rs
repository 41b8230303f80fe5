//! The functions of Kubernetes' CEL environment: the `cel` crate's extensions, and Kubernetes' own libraries.

mod declaration;
mod format;
pub mod internal;
mod lists;
mod quantity;
mod regex;
mod semver;
mod time;
mod url;

pub use regex::CelPattern;
pub use time::{CelDuration, CelTimestamp};

use cel::{DeclarationError, Env, extensions};
use std::sync::{Arc, LazyLock};

/// Built when the first rule is compiled. It is the same for every release: a server rejects a CRD that calls a
/// function which it lacks.
pub static ENVIRONMENT: LazyLock<Arc<Env>> =
    LazyLock::new(|| Arc::new(create_environment().expect("no overload is declared twice")));

fn create_environment() -> Result<Env, DeclarationError> {
    let mut environment = Env::stdlib();
    environment.set_error_on_duplicate_map_keys(false);

    let libraries = [
        extensions::lists,
        extensions::network,
        extensions::sets,
        extensions::strings,
        extensions::two_var_comprehensions,
        format::register,
        lists::register,
        quantity::register,
        regex::register,
        semver::register,
        time::register,
        url::register,
    ];
    libraries.into_iter().try_for_each(|register| register(&mut environment))?;
    internal::register(&mut environment, |arguments| internal::call_with_cost(&ENVIRONMENT, arguments))?;
    Ok(environment)
}
