//! The rules of PodTemplate.

use crate::registry::strategy::{Generation, Strategy};
use crate::scheme::RequestContext;
use crate::validation::pod::POD_TEMPLATE;
use crate::validation::prelude::*;

const RULES: KindRules = KindRules::new(&[Optional("template", POD_TEMPLATE)]);

pub struct PodTemplateStrategy;

impl Strategy for PodTemplateStrategy {
    fn generation(&self, _: &RequestContext<'_, '_>) -> Generation {
        Generation::Tracks(&["template"])
    }

    fn validation_rules(&self) -> &'static KindRules {
        &RULES
    }
}
