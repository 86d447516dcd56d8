//! Tokens as AG-UI and OpenTelemetry both count them.

use crate::model::Usage;

/// The input tokens, with the cached ones.
pub fn all_input(usage: &Usage) -> Option<u64> {
    [usage.input, usage.cache_read, usage.cache_write]
        .into_iter()
        .flatten()
        .reduce(u64::saturating_add)
}
