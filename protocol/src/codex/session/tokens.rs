//! The counts that both entries and events hold.

use crate::wire::wire;

/// Tokens as a rollout file counts them.
#[wire(snake_case)]
pub struct Tokens {
    /// Input tokens, those read from the cache and written to it included.
    pub input_tokens: Option<u64>,
    /// Input tokens read from the cache.
    pub cached_input_tokens: Option<u64>,
    /// Input tokens written to the cache.
    pub cache_write_input_tokens: Option<u64>,
    /// Output tokens, reasoning included.
    pub output_tokens: Option<u64>,
    /// Output tokens that were reasoning.
    pub reasoning_output_tokens: Option<u64>,
    /// Input plus output; but an estimate after a compaction, and the window's size after an overflow.
    pub total_tokens: Option<u64>,
}
