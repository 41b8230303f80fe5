//! Argo CD's resource hooks and sync waves, including the Helm hooks that it maps to its own.

use crate::client::helm::{HOOK as HELM_HOOK, HOOK_DELETE_POLICY as HELM_DELETE_POLICY};
use crate::client::metadata::MetadataKey;
use crate::value::Value;

const HOOK: MetadataKey = MetadataKey::annotation("argocd.argoproj.io/hook");
const DELETE_POLICY: MetadataKey = MetadataKey::annotation("argocd.argoproj.io/hook-delete-policy");
const SYNC_WAVE: MetadataKey = MetadataKey::annotation("argocd.argoproj.io/sync-wave");
const HELM_WEIGHT: MetadataKey = MetadataKey::annotation("helm.sh/hook-weight");

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Phase {
    Before,
    During,
    After,
}

pub fn is_hook(object: Value<'_>) -> bool {
    HOOK.get(object).is_some() || HELM_HOOK.get(object).is_some_and(|events| events != "crd-install")
}

/// Returns the first phase of a successful sync that applies `object`.
fn find_phase(object: Value<'_>) -> Option<Phase> {
    if !is_hook(object) {
        return Some(Phase::During);
    }
    let events = if HOOK.get(object).is_some() { HOOK } else { HELM_HOOK };
    let phases = events.split(object).filter_map(|event| match event {
        "PreSync" | "pre-install" | "pre-upgrade" => Some(Phase::Before),
        "Sync" => Some(Phase::During),
        "PostSync" | "post-install" | "post-upgrade" => Some(Phase::After),
        _ => None,
    });
    phases.min()
}

pub fn find_skip_reason(manifest: Value<'_>) -> Option<&'static str> {
    find_phase(manifest).is_none().then_some("This is a hook that a successful Argo CD sync does not apply.")
}

pub fn is_deleted_before_creation(hook: Value<'_>) -> bool {
    let mut policies = DELETE_POLICY.split(hook).chain(HELM_DELETE_POLICY.split(hook)).peekable();
    policies.peek().is_none() || policies.any(|policy| ["BeforeHookCreation", "before-hook-creation"].contains(&policy))
}

/// Returns a number that orders objects by phase, and then by sync wave.
pub fn get_stage(object: Value<'_>) -> i64 {
    let wave: i32 = SYNC_WAVE.get(object).or(HELM_WEIGHT.get(object)).and_then(|wave| wave.parse().ok()).unwrap_or(0);
    ((find_phase(object).unwrap_or(Phase::During) as i64) << i32::BITS) + i64::from(wave)
}
