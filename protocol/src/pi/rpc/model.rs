//! A model in Pi's catalogue.

use crate::wire::wire;
use crate::{Json, Map, Nullable, Text};

/// A model that Pi can call.
#[wire]
pub struct Model {
    /// The provider's id for it.
    pub id: Text,
    /// A name to show.
    pub name: Option<Text>,
    /// The API that it speaks, an open set.
    pub api: Option<Text>,
    /// Its provider, an open set.
    pub provider: Option<Text>,
    /// Where requests go.
    pub base_url: Option<Text>,
    /// Whether it can think.
    pub reasoning: Option<bool>,
    /// What it takes as input.
    pub input: Option<Vec<Modality>>,
    /// Its prices.
    pub cost: Option<ModelCost>,
    /// Tokens that fit in its context.
    pub context_window: Option<u64>,
    /// The most tokens in one reply.
    pub max_tokens: Option<u64>,
    /// The provider's word for each of Pi's thinking levels; `null` where it has none.
    pub thinking_level_map: Option<Map<Nullable<Text>>>,
    /// HTTP headers for its requests.
    pub headers: Option<Map<Text>>,
    /// Provider-specific switches.
    pub compat: Option<Json>,
    /// What kind of model it is.
    #[wire("type")]
    pub kind: Option<Text>,
    /// Provider-specific limits on input.
    pub input_limits: Option<Json>,
    /// Provider-specific cache settings.
    pub prompt_cache: Option<Json>,
    /// Sampling parameters, passed to the provider.
    pub sampling_params: Option<Json>,
    /// Sampling parameters for each thinking level.
    pub sampling_params_by_thinking_level: Option<Json>,
    /// Its place in a list of models.
    pub rank: Option<f64>,
    /// A short tag to show beside it.
    pub label: Option<Text>,
}

/// A kind of input.
#[wire]
pub enum Modality {
    /// Text.
    #[wire("text")]
    Text,
    /// Images.
    #[wire("image")]
    Image,
}

/// A model's prices for a million tokens.
#[wire]
pub struct ModelCost {
    /// Of input.
    pub input: Option<f64>,
    /// Of output.
    pub output: Option<f64>,
    /// Of cache reads.
    pub cache_read: Option<f64>,
    /// Of cache writes.
    pub cache_write: Option<f64>,
    /// Other prices for calls with much input.
    pub tiers: Option<Vec<CostTier>>,
}

/// A model's prices for a million tokens, in calls whose input passes a threshold.
#[wire]
pub struct CostTier {
    /// The threshold, in tokens.
    #[wire(new)]
    pub input_tokens_above: Option<u64>,
    /// Of input.
    pub input: Option<f64>,
    /// Of output.
    pub output: Option<f64>,
    /// Of cache reads.
    pub cache_read: Option<f64>,
    /// Of cache writes.
    pub cache_write: Option<f64>,
}
