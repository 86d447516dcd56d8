//! What the exporters of activities share.

mod calls;
mod ids;

pub(super) use calls::{Answered, OpenCalls};
pub(super) use ids::{Ids, digest};

use crate::model::Usage;

/// Input tokens as AG-UI and OpenTelemetry both count them: with the cached ones.
pub(super) fn all_input(usage: &Usage) -> Option<u64> {
    [usage.input, usage.cache_read, usage.cache_write]
        .into_iter()
        .flatten()
        .reduce(u64::saturating_add)
}
