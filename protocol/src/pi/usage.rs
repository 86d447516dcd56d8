//! Tokens and their price.

use crate::wire::wire;

/// The tokens of one model call. They stay zero until the provider reports them.
#[wire]
pub struct Usage {
    /// Input tokens, without the cached ones.
    #[wire(new)]
    pub input: Option<u64>,
    /// Output tokens.
    #[wire(new)]
    pub output: Option<u64>,
    /// Input tokens read from the cache.
    pub cache_read: Option<u64>,
    /// Input tokens written to the cache.
    pub cache_write: Option<u64>,
    /// The part of `output` that was reasoning.
    pub reasoning: Option<u64>,
    /// The sum of `input`, `output`, `cacheRead` and `cacheWrite`.
    pub total_tokens: Option<u64>,
    /// The price.
    pub cost: Option<Cost>,
    /// Cache writes that are kept for an hour.
    pub cache_write_1h: Option<u64>,
    /// Output tokens of images.
    pub image_output: Option<u64>,
}

/// The price of one model call.
#[wire]
pub struct Cost {
    /// Of input tokens.
    pub input: Option<f64>,
    /// Of output tokens.
    pub output: Option<f64>,
    /// Of cache reads.
    pub cache_read: Option<f64>,
    /// Of cache writes.
    pub cache_write: Option<f64>,
    /// Of the whole call.
    pub total: Option<f64>,
    /// Whether the provider named the total, rather than Pi's price list.
    pub total_from_provider: Option<bool>,
}
