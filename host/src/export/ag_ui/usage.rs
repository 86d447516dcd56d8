//! A run's tokens, with one entry for each provider and model.

use guestwire_protocol::Json;

use super::event::{integer, object, string};
use crate::export::common::{all_input, provider_by_name};
use crate::model::{Usage, clip};

/// The tokens of further models share an entry without names.
const MAX_MODELS: usize = 32;

/// The tokens of each model, in the order of the models' first use.
#[derive(Debug, Default)]
pub struct UsageByModel(Vec<(Spender, Usage)>);

#[derive(Debug, Default, PartialEq)]
struct Spender {
    provider: Option<String>,
    model: Option<String>,
}

impl UsageByModel {
    pub fn add(&mut self, usage: Usage, provider: Option<&str>, model: Option<&str>) {
        let provider = provider.or_else(|| provider_by_name(model?));
        let spender = Spender { provider: provider.map(clip), model: model.map(clip) };
        let has_room = self.0.len() < MAX_MODELS || self.0.iter().any(|(it, _)| *it == spender);
        let spender = if has_room { spender } else { Spender::default() };
        match self.0.iter_mut().find(|(known, _)| *known == spender) {
            Some((_, sum)) => *sum += usage,
            None => self.0.push((spender, usage)),
        }
    }

    pub fn bytes(&self) -> usize {
        let names = self.0.iter().flat_map(|(it, _)| it.provider.iter().chain(&it.model));
        names.map(String::len).sum()
    }

    /// Makes the entries add up to a run's `total`. The total includes tokens that were spent ahead
    /// of the run's start, and can be lower than the counts that its calls first reported.
    pub fn fit_to(&mut self, total: Usage) {
        let mut left = total;
        for (_, usage) in &mut self.0 {
            *usage = usage.beyond(usage.beyond(left));
            left = left.beyond(*usage);
        }
        if left.tokens() > 0 || self.0.is_empty() {
            self.add(left, None, None);
        }
    }

    /// A list of `TokenUsage`. `None` if no tokens were reported.
    pub fn to_json(&self) -> Option<Json> {
        let has_tokens = self.0.iter().any(|(_, usage)| usage.tokens() > 0);
        let spent = self.0.iter().filter(|(_, usage)| usage.tokens() > 0 || !has_tokens);
        let entries = spent.filter_map(|(Spender { provider, model }, usage)| {
            let input = all_input(usage);
            input.or(usage.output)?;
            Some(object([
                ("provider", provider.as_deref().and_then(string)),
                ("model", model.as_deref().and_then(string)),
                ("inputTokens", integer(input)),
                ("outputTokens", integer(usage.output)),
                ("totalTokens", integer(input.zip(usage.output).map(|(a, b)| a.saturating_add(b)))),
                ("cachedInputTokens", integer(usage.cache_read)),
                ("cacheWriteInputTokens", integer(usage.cache_write)),
            ]))
        });
        let entries: Vec<_> = entries.collect();
        Json::new(&entries).ok().filter(|_| !entries.is_empty())
    }
}
