//! The audit findings of one object.

use crate::apiserver::LiveObject;
use crate::caveat::Caveats;
use crate::diagnostic::{AuditFinding, MessageContext};
use crate::managed_fields::create_query_server;
use crate::rules::managed_fields::check_entries;
use crate::schema::Catalog;
use crate::value::Arena;

/// Returns the findings of `live`, worst first. `labels` has the label of each of its entries.
pub fn check_object<'a>(
    arena: &'a Arena,
    catalog: Catalog<'a>,
    live: &LiveObject<'a>,
    labels: &[String],
) -> Vec<AuditFinding> {
    let ignored_caveats = Caveats::discarding();
    let endpoint = create_query_server(arena, catalog, &ignored_caveats).endpoint(live.kind, "");
    let context = MessageContext::without_write(arena, labels);
    check_entries(endpoint, live).iter().filter_map(|diagnostic| AuditFinding::new(context, diagnostic)).collect()
}
