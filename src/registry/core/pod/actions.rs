//! The `binding` and `eviction` subresources of a Pod.

use crate::caveat::{Caveat, CaveatCode};
use crate::cluster::FeatureGate;
use crate::registry::action::{Action, ActionError};
use crate::scheme::RequestContext;
use crate::timestamp;
use crate::validation::{ErrorList, ErrorType};
use crate::value::{Json, Value, literal};

pub const BINDING: Action = Action { body_kind: "Binding", requires_name: true, handle: bind_pod };
pub const EVICTION: Action = Action { body_kind: "Eviction", requires_name: true, handle: evict_pod };

const SCHEDULED: Value = literal!({ "status": "True", "type": "PodScheduled" });
const DISRUPTION_TARGET: Value = literal!({
    "message": "Eviction API: evicting",
    "reason": "EvictionByEvictionAPI",
    "status": "True",
    "type": "DisruptionTarget"
});

fn bind_pod<'a>(
    context: &RequestContext<'a, '_>,
    pod: Value<'a>,
    binding: Value<'a>,
) -> Result<Value<'a>, ActionError<'a>> {
    let arena = context.arena;
    let (node_name, mut errors) = (binding.at("target.name"), ErrorList::new(arena));
    if !matches!(binding.at("target.kind").text(), "" | "Node") {
        errors.add(ErrorType::NotSupported, "target.kind", "must be \"Node\"");
    }
    if node_name.text().is_empty() {
        errors.required("target.name", "is required");
    }
    if !errors.is_empty() {
        // The server does not convert these errors to a status of their own.
        return Err(ActionError::Invalid { code: 500, causes: errors.into_errors() });
    }
    ActionError::check_preconditions(binding.field("metadata"), pod)?;
    let obstacles = [
        ("metadata.deletionTimestamp", "is being deleted"),
        ("spec.nodeName", "is already assigned to a node"),
        ("spec.schedulingGates", "has scheduling gates"),
    ];
    if let Some((_, state)) = obstacles.into_iter().find(|(path, _)| !pod.at(path).is_null()) {
        return Err(ActionError::Conflict(format!("the Pod {state}, so it cannot be bound")));
    }

    let copy_entries = |pod: Value<'a>, path| {
        binding.at(path).entries().iter().fold(pod, |pod, &(key, value)| pod.with_key_at(arena, path, key, value))
    };
    let mut bound = copy_entries(pod, "metadata.annotations").with_at(arena, "spec.nodeName", node_name);
    if context.is_enabled(FeatureGate::PodTopologyLabelsAdmission) {
        bound = copy_entries(bound, "metadata.labels");
    }
    if context.is_enabled(FeatureGate::ClearingNominatedNodeNameAfterBinding) {
        bound = bound.without_at(arena, "status.nominatedNodeName");
    }
    Ok(set_condition(context, bound, SCHEDULED))
}

/// Starts the graceful deletion of `pod`.
fn evict_pod<'a>(
    context: &RequestContext<'a, '_>,
    pod: Value<'a>,
    eviction: Value<'a>,
) -> Result<Value<'a>, ActionError<'a>> {
    let options = eviction.field("deleteOptions");
    ActionError::check_preconditions(options.field("preconditions"), pod)?;
    let add_caveat = |message: &str| context.caveats.add(Caveat::new(CaveatCode::Admission, message));
    add_caveat("A PodDisruptionBudget can refuse the eviction with status 429.");
    if !options.field("dryRun").items().is_empty() {
        return Ok(pod);
    }

    let is_running =
        !pod.at("spec.nodeName").is_null() && !matches!(pod.at("status.phase").text(), "Failed" | "Succeeded");
    let requested =
        options.field("gracePeriodSeconds").as_int().or(pod.at("spec.terminationGracePeriodSeconds").as_int());
    let grace_period = requested.filter(|_| is_running).map_or(0, |seconds| if seconds < 0 { 1 } else { seconds });
    if grace_period == 0 && pod.at("metadata.finalizers").items().is_empty() {
        add_caveat("The Pod is deleted immediately. The result is its last state.");
    }
    Ok(mark_deleted(context, set_condition(context, pod, DISRUPTION_TARGET), grace_period))
}

/// A deletion in progress can only be shortened.
fn mark_deleted<'a>(context: &RequestContext<'a, '_>, pod: Value<'a>, grace_period: i64) -> Value<'a> {
    let (arena, metadata) = (context.arena, pod.field("metadata"));
    let (start, offset, generation) = match metadata.field("deletionTimestamp").as_str() {
        Some(deadline) => {
            let previous_period = metadata.field("deletionGracePeriodSeconds").as_int().unwrap_or(0);
            if grace_period >= previous_period {
                return pod;
            }
            (deadline, grace_period - previous_period, metadata.field("generation"))
        }
        None => {
            let next_generation =
                metadata.field("generation").as_int().map(|current| Json::int(arena, current.saturating_add(1)));
            (context.now, grace_period, next_generation.unwrap_or_default())
        }
    };
    pod.with_text(arena, "metadata.deletionTimestamp", timestamp::add_seconds(arena, start, offset).unwrap_or(start))
        .with_at(arena, "metadata.deletionGracePeriodSeconds", Json::int(arena, grace_period))
        .with_at(arena, "metadata.generation", generation)
}

/// Adds `condition`, or replaces the one of its type. The transition time changes only with the status.
fn set_condition<'a>(context: &RequestContext<'a, '_>, pod: Value<'a>, condition: Value<'a>) -> Value<'a> {
    let arena = context.arena;
    let has_same_type = |other: Value<'a>| other.field("type") == condition.field("type");
    let previous = pod.at("status.conditions").items().iter().find(|other| has_same_type(other));
    let transition_time = match previous {
        Some(previous) if previous.field("status") == condition.field("status") => previous.field("lastTransitionTime"),
        _ => Json::from_str(arena, context.now),
    };
    let condition =
        condition.with(arena, "lastProbeTime", &Json::Null).with(arena, "lastTransitionTime", transition_time);
    match previous {
        Some(_) => {
            pod.map_items_at(arena, "status.conditions", |other| if has_same_type(other) { condition } else { other })
        }
        None => pod.with_item_at(arena, "status.conditions", condition),
    }
}
