//! The prices of models, from `LiteLLM`'s file.

use std::collections::HashMap;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use guestwire_protocol::Json;

use crate::model::Usage;

/// The key of each kind of token's price, in the order of [`Usage::counts`].
const KEYS: [&str; 4] = [
    "input_cost_per_token",
    "output_cost_per_token",
    "cache_read_input_token_cost",
    "cache_creation_input_token_cost",
];

/// What a token of each model costs. Parse it from `LiteLLM`'s `model_prices_and_context_window.json`.
#[derive(Debug, Clone)]
pub struct Prices(Arc<HashMap<String, Tariff>>);

/// The text is no JSON object, or has no model with a price for tokens.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct InvalidPrices(String);

/// For each kind of token, its prices, each with the size of prompt that it holds from.
#[derive(Debug, Default)]
pub struct Tariff([Vec<(u64, f64)>; 4]);

impl Prices {
    pub(super) fn tariff(&self, provider: Option<&str>, model: &str) -> Option<&Tariff> {
        let of_provider = provider.and_then(|provider| self.0.get(&format!("{provider}/{model}")));
        of_provider.or_else(|| self.0.get(model))
    }
}

impl Tariff {
    /// The cost of a call whose prompt had `prompt` tokens, unless a price is missing.
    pub fn cost(&self, usage: Usage, prompt: u64) -> Option<f64> {
        let [input, output, cache_read, cache_write] = self.0.each_ref().map(|tiers| {
            let reached = tiers.iter().filter(|(from, _)| prompt >= *from);
            reached.max_by_key(|(from, _)| from).map(|(_, price)| *price)
        });
        // Where the cache has no price of its own, its tokens are billed like any other input.
        let prices = [input, output, cache_read.or(input), cache_write.or(input)];
        let costs = usage.counts().into_iter().zip(prices).map(|(count, price)| match count {
            None | Some(0) => Some(0.0),
            Some(count) => Some(count as f64 * price?),
        });
        costs.sum()
    }

    fn of(entry: &Json) -> Option<Self> {
        let mut tariff = Self::default();
        for (key, value) in entry.members() {
            for (name, tiers) in KEYS.iter().zip(&mut tariff.0) {
                if let Some(from) = key.strip_prefix(name).and_then(tier_start)
                    && let Ok(price @ 0.0..=f64::MAX) = value.as_str().parse()
                {
                    tiers.push((from, price));
                }
            }
        }
        tariff.0.iter().any(|tiers| !tiers.is_empty()).then_some(tariff)
    }
}

/// The least prompt that a key's ending, such as `_above_200k_tokens`, applies to.
fn tier_start(ending: &str) -> Option<u64> {
    if ending.is_empty() {
        return Some(0);
    }
    let thousands: u32 = ending.strip_prefix("_above_")?.strip_suffix("k_tokens")?.parse().ok()?;
    Some(u64::from(thousands) * 1000 + 1)
}

impl FromStr for Prices {
    type Err = InvalidPrices;

    fn from_str(text: &str) -> Result<Self, InvalidPrices> {
        let file = Json::from_json(text.trim_start_matches('\u{FEFF}'));
        let file = file.map_err(|error| InvalidPrices(error.to_string()))?;
        let tariffs: HashMap<_, _> = file
            .members()
            .filter_map(|(model, entry)| Some((model.to_string(), Tariff::of(&entry)?)))
            .collect();
        if tariffs.is_empty() {
            return Err(InvalidPrices(format!("no model in it has an `{}`", KEYS[0])));
        }
        Ok(Self(Arc::new(tariffs)))
    }
}

impl fmt::Display for InvalidPrices {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "not a price file of LiteLLM's: {}", self.0)
    }
}

impl std::error::Error for InvalidPrices {}
