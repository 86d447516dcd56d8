//! One model's prices, as an entry of `LiteLLM`'s file gives them.

use guestwire_protocol::Json;

use crate::model::{Billing, Usage};

/// How each kind of token's key starts. The longer of two that start alike comes first.
const KEYS: [(Token, &str); 5] = [
    (Token::Input, "input_cost_per_token"),
    (Token::Output, "output_cost_per_token"),
    (Token::CacheRead, "cache_read_input_token_cost"),
    (Token::CacheWriteForAnHour, "cache_creation_input_token_cost_above_1hr"),
    (Token::CacheWrite, "cache_creation_input_token_cost"),
];

#[derive(Debug, Clone, Copy, PartialEq)]
enum Token {
    Input,
    Output,
    CacheRead,
    CacheWrite,
    CacheWriteForAnHour,
}

#[derive(Debug, Default)]
pub struct Tariff {
    /// Of two that hold for a call, the later one is the more specific.
    prices: Vec<Price>,
    /// What a region, or Anthropic's fast mode, multiplies the price of every token by.
    factors: Vec<(String, f64)>,
    web_search: Option<f64>,
}

#[derive(Debug)]
struct Price {
    token: Token,
    /// The least prompt that it holds for.
    from: u64,
    /// `None` for the standard tier.
    tier: Option<String>,
    per_token: f64,
}

/// The prices that hold for one call.
#[derive(Debug, Clone, Copy)]
pub struct Rates {
    /// In the order of [`Usage::counts`].
    per_token: [Option<f64>; 4],
    cache_write_for_an_hour: Option<f64>,
    web_search: Option<f64>,
}

impl Tariff {
    /// `None` if `entry` has no price for tokens.
    pub fn of(entry: &Json) -> Option<Self> {
        let mut tariff = Self::default();
        for (key, value) in entry.members() {
            if let Some(region) = key.strip_prefix("regional_processing_uplift_multiplier_") {
                tariff.factors.extend(number(&value).map(|factor| (region.into(), factor)));
            } else if key == "provider_specific_entry" {
                let factors =
                    value.members().filter_map(|(name, it)| Some((name.into(), number(&it)?)));
                tariff.factors.extend(factors);
            } else if key == "search_context_cost_per_query" {
                tariff.web_search =
                    value.get("search_context_size_medium").as_ref().and_then(number);
            } else {
                tariff.prices.extend(Price::of(&key, &value));
            }
        }
        tariff.prices.sort_by_key(|price| (price.tier.is_some(), price.from));
        (!tariff.prices.is_empty()).then_some(tariff)
    }

    /// The rates of a call whose prompt had `prompt` tokens. `None` for a fast mode that has no price here.
    pub fn rates(&self, billing: &Billing, prompt: u64) -> Option<Rates> {
        let factor = |name: &str| self.factors.iter().find(|(it, _)| it == name).map(|(_, it)| *it);
        let (tier, speed) = match billing.tier.as_deref() {
            Some("fast") => (None, factor("fast")?),
            tier => (tier, 1.0),
        };
        let factor = speed * billing.region.as_deref().and_then(factor).unwrap_or(1.0);
        // A tier that has no price of its own, as Anthropic's `priority`, costs the standard one.
        let mut best = [None; KEYS.len()];
        for price in &self.prices {
            if price.from <= prompt && price.tier.as_deref().is_none_or(|it| Some(it) == tier) {
                best[price.token as usize] = Some(price.per_token * factor);
            }
        }
        let price = |token: Token| best[token as usize];
        // Where the cache has no price of its own, its tokens are billed like any other input.
        let input = price(Token::Input);
        let cache_write = price(Token::CacheWrite).or(input);
        Some(Rates {
            per_token: [
                input,
                price(Token::Output),
                price(Token::CacheRead).or(input),
                cache_write,
            ],
            cache_write_for_an_hour: price(Token::CacheWriteForAnHour).or(cache_write),
            web_search: self.web_search,
        })
    }
}

impl Price {
    /// Reads a key such as `input_cost_per_token_above_200k_tokens_priority`.
    fn of(key: &str, value: &Json) -> Option<Self> {
        let (token, rest) =
            KEYS.iter().find_map(|(token, it)| Some((*token, key.strip_prefix(it)?)))?;
        let (from, rest) = match rest.strip_prefix("_above_") {
            Some(size) => {
                let (thousands, rest) = size.split_once("k_tokens")?;
                (u64::from(thousands.parse::<u32>().ok()?) * 1000 + 1, rest)
            }
            None => (0, rest),
        };
        let tier = if rest.is_empty() { None } else { Some(rest.strip_prefix('_')?.into()) };
        Some(Self { token, from, tier, per_token: number(value)? })
    }
}

fn number(value: &Json) -> Option<f64> {
    value.as_str().parse().ok().filter(|number| (0.0..=f64::MAX).contains(number))
}

impl Rates {
    /// What `usage` costs, unless it has tokens of a kind that has no price.
    pub fn cost(&self, usage: Usage, billing: &Billing) -> Option<f64> {
        let written = usage.cache_write.unwrap_or(0);
        let for_an_hour = billing.cache_write_1h.unwrap_or(0).min(written);
        let usage = Usage { cache_write: Some(written - for_an_hour), ..usage };
        let others = [
            (Some(for_an_hour), self.cache_write_for_an_hour),
            (billing.web_searches, self.web_search.or(Some(0.0))),
        ];
        let parts = usage.counts().into_iter().zip(self.per_token).chain(others);
        let costs = parts.map(|(count, price)| match count {
            None | Some(0) => Some(0.0),
            Some(count) => Some(count as f64 * price?),
        });
        costs.sum::<Option<f64>>().filter(|cost| cost.is_finite())
    }
}
