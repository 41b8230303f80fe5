//! Validation when the cluster's release is only assumed.

use super::kinds;
use crate::caveat::Caveats;
use crate::cluster::{KubernetesVersion, ReleaseRange};
use crate::scheme::RequestContext;
use crate::validation::FieldError;

/// Returns `errors`, which are those of the release of `context`, unless another candidate release has none.
pub fn reconcile_with_older_releases<'a>(
    context: &RequestContext<'a, '_>,
    errors: Vec<FieldError<'a>>,
    find_errors: impl Fn(&RequestContext<'a, '_>) -> Vec<FieldError<'a>>,
) -> Result<(), Vec<FieldError<'a>>> {
    let Some(first_error) = errors.first() else { return Ok(()) };
    let mut older = context.scheme.cluster.candidates().list_modeled().rev().skip(1);
    let Some(accepting) = older.find(|&version| find_errors_in(context, version, &find_errors).is_empty()) else {
        return Err(errors);
    };
    warn_releases_disagree(context, accepting, context.version(), first_error);
    Ok(())
}

/// Adds a caveat if the release of `context` accepts the write, and the oldest that the cluster may run rejects it.
pub fn warn_if_older_release_rejects<'a>(
    context: &RequestContext<'a, '_>,
    find_errors: impl Fn(&RequestContext<'a, '_>) -> Vec<FieldError<'a>>,
) {
    let (candidates, assumed) = (context.scheme.cluster.candidates(), context.version());
    let find_error = |version| Some((version, find_errors_in(context, version, &find_errors).into_iter().next()?));
    if candidates.since != assumed
        && !context.caveats.is_discarding()
        && find_error(candidates.since).is_some()
        && let Some((rejecting, error)) = candidates.list_modeled().rev().find_map(find_error)
        && rejecting != assumed
    {
        warn_releases_disagree(context, assumed, rejecting, &error);
    }
}

fn find_errors_in<'a>(
    context: &RequestContext<'a, '_>,
    version: KubernetesVersion,
    find_errors: impl Fn(&RequestContext<'a, '_>) -> Vec<FieldError<'a>>,
) -> Vec<FieldError<'a>> {
    let scheme = kinds::get_scheme(&context.scheme.cluster.narrow(ReleaseRange::only(version)));
    find_errors(&RequestContext { scheme, caveats: &Caveats::discarding(), ..*context })
}

fn warn_releases_disagree(
    context: &RequestContext<'_, '_>,
    accepting: KubernetesVersion,
    rejecting: KubernetesVersion,
    error: &FieldError<'_>,
) {
    let cause = error.format_message();
    context.warn_server_dependent(format!(
        "Kubernetes {accepting} accepts this write, and {rejecting} rejects it: {cause}"
    ));
}
