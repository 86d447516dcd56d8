//! Sums of tokens by model, in which Claude Code's totals are compared with its replies.

use guestwire_protocol::Map;
use guestwire_protocol::claude::ModelUsage;

use crate::model::{Usage, clip};

/// The most models that are told apart. Further ones share a nameless entry.
const MAX_MODELS: usize = 32;

/// Sums by model, in the order of their first use.
#[derive(Debug, Clone, Default)]
pub struct ByModel(Vec<(Option<String>, Usage)>);

impl ByModel {
    pub fn of(totals: &Map<ModelUsage>) -> Self {
        let mut sums = Self::default();
        for (model, total) in totals.iter() {
            let usage = Usage {
                input: total.input_tokens,
                output: total.output_tokens,
                cache_read: total.cache_read_input_tokens,
                cache_write: total.cache_creation_input_tokens,
                cost: total.cost_usd,
            };
            sums.add(Some(model), usage);
        }
        sums
    }

    pub fn add(&mut self, model: Option<&str>, usage: Usage) {
        let model = model.map(clip);
        let has_room = self.0.len() < MAX_MODELS || self.0.iter().any(|(name, _)| *name == model);
        let model = model.filter(|_| has_room);
        match self.0.iter_mut().find(|(name, _)| *name == model) {
            Some((_, sum)) => *sum += usage,
            None => self.0.push((model, usage)),
        }
    }

    pub fn total(&self) -> Usage {
        let mut total = Usage::default();
        for (_, usage) in &self.0 {
            total += *usage;
        }
        total
    }

    /// Each model that has spent anything.
    pub fn iter(&self) -> impl Iterator<Item = (Option<&str>, Usage)> {
        let sums = self.0.iter().map(|(model, usage)| (model.as_deref(), *usage));
        sums.filter(|(_, usage)| !usage.is_nothing())
    }

    /// What each model has beyond `counted`.
    pub fn beyond(mut self, counted: &Self) -> Self {
        self.cancel(&mut counted.clone(), |a, b| a == b);
        self
    }

    /// Subtracts from both sums what they have in common. Models are matched by ever looser rules,
    /// since a reply can name its model by a dated id and the totals by an alias.
    pub fn cancel_all(&mut self, other: &mut Self) {
        self.cancel(other, |a, b| a == b);
        self.cancel(other, |a, b| a.contains(b) || b.contains(a));
        self.cancel(other, |_, _| true);
    }

    pub fn get(&self, model: Option<&str>) -> Usage {
        self.0
            .iter()
            .find(|(name, _)| name.as_deref() == model)
            .map(|(_, it)| *it)
            .unwrap_or_default()
    }

    pub fn forget_costs(&mut self) {
        self.0.iter_mut().for_each(|(_, usage)| usage.cost = None);
    }

    /// Takes what the two have in common out of both, where `pairs` holds for their models.
    pub fn cancel(&mut self, other: &mut Self, pairs: impl Fn(&str, &str) -> bool) {
        for (model, ours) in &mut self.0 {
            for (other_model, theirs) in &mut other.0 {
                if pairs(model.as_deref().unwrap_or(""), other_model.as_deref().unwrap_or("")) {
                    let rest = ours.beyond(*theirs);
                    *theirs = theirs.beyond(*ours);
                    *ours = rest;
                }
            }
        }
    }
}
