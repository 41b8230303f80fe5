//! The status that FlowSchema and PriorityLevelConfiguration share.

use crate::validation::prelude::*;

pub const STATUS: Rules = &[Optional("conditions", &[Items(&[Required("type", &[])]), Unique(&["type"], "type")])];
