//! What a model call used, and what changes its price.

use crate::wire::wire;
use crate::{Nullable, Text};

/// Tokens, as the API counts them. Its other keys are free-form.
#[wire(snake_case, open)]
pub struct Usage {
    /// Input tokens, without the cached ones.
    #[wire(new)]
    pub input_tokens: Option<u64>,
    /// Input tokens written to the cache.
    pub cache_creation_input_tokens: Option<u64>,
    /// Input tokens read from the cache.
    pub cache_read_input_tokens: Option<u64>,
    /// The cache writes, by lifetime.
    pub cache_creation: Option<Nullable<CacheCreation>>,
    /// Output tokens, reasoning included.
    #[wire(new)]
    pub output_tokens: Option<u64>,
    /// How often the API ran tools of its own.
    pub server_tool_use: Option<Nullable<ServerToolUsage>>,
    /// The tier that served the call.
    pub service_tier: Option<Nullable<Text>>,
    /// The region that served it, such as `us`. It can be empty, or `not_available`.
    pub inference_geo: Option<Nullable<Text>>,
    /// The passes of the call. The counts above are those of the `message` passes alone.
    pub iterations: Option<Nullable<Vec<Iteration>>>,
    /// `standard`, or `fast` in fast mode.
    pub speed: Option<Nullable<Text>>,
}

/// The tokens written to the cache, by how long they stay. Its other keys are free-form.
#[wire(snake_case, open)]
pub struct CacheCreation {
    /// Those that stay for an hour.
    pub ephemeral_1h_input_tokens: Option<u64>,
    /// Those that stay for five minutes.
    pub ephemeral_5m_input_tokens: Option<u64>,
}

/// How often the API ran tools of its own. Its other keys are free-form.
#[wire(snake_case, open)]
pub struct ServerToolUsage {
    /// Searches of the web.
    pub web_search_requests: Option<u64>,
    /// Pages fetched.
    pub web_fetch_requests: Option<u64>,
}

/// One pass of a model within a call. Its other keys are free-form.
#[wire(snake_case, open)]
pub struct Iteration {
    /// Input tokens, without the cached ones.
    pub input_tokens: Option<u64>,
    /// Output tokens, reasoning included.
    pub output_tokens: Option<u64>,
    /// Input tokens read from the cache.
    pub cache_read_input_tokens: Option<u64>,
    /// Input tokens written to the cache.
    pub cache_creation_input_tokens: Option<u64>,
    /// The cache writes, by lifetime.
    pub cache_creation: Option<Nullable<CacheCreation>>,
    /// Whose pass it is.
    #[wire("type", new)]
    pub kind: Option<IterationKind>,
    /// The model, if it is not the reply's.
    pub model: Option<Nullable<Text>>,
}

/// The `type` of an iteration.
#[wire(open)]
pub enum IterationKind {
    /// The model that replies.
    #[wire("message")]
    Message,
    /// A model that was asked for advice. Its tokens are counted nowhere else in the reply.
    #[wire("advisor_message")]
    Advisor,
}
