//! Helm charts: the template line and the value that produce a rendered field. No template is executed here.

mod actions;
mod outline;
mod trace;
mod values;

pub use trace::Chart;
