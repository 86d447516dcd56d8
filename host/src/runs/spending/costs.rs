//! A run's estimate of the cost that its guest does not report.

use super::report::{KnownBy, Spending};
use crate::model::{Outcome, Usage, UsageKind, clip};
use crate::pricing::{Prices, plain_name};
use crate::recent::{Key, Recent};

/// The most calls of one run whose tokens can come in parts at the same time.
const MAX_OPEN_CALLS: usize = 256;

/// The most models without a price that an outcome names.
const MAX_UNPRICED: usize = 32;

/// The calls of one run, for their running totals and the run's estimate.
#[derive(Debug, Clone, Default)]
pub struct RunCosts {
    /// The tokens and the estimate of each recent call so far.
    calls: Recent<(Usage, f64), MAX_OPEN_CALLS>,
    /// The estimate, by model, for the tokens that no reported cost covers. It is `None` if the
    /// model has no price.
    unpaid: Vec<(Option<String>, Option<f64>)>,
}

impl RunCosts {
    /// Adds a report. Returns the tokens under its id so far, and the estimate for this report
    /// alone.
    pub fn add(
        &mut self,
        spending: &Spending<'_>,
        kind: UsageKind,
        prices: &Prices,
    ) -> (Usage, Option<f64>) {
        let Spending { usage, provider, model, billing, .. } = spending;
        let key = match spending.known_by {
            KnownBy::Id(id) if kind == UsageKind::Call => Some(Key::of(id)),
            _ => None,
        };
        let (mut total, earlier) = key.and_then(|key| self.calls.remove(key)).unwrap_or_default();
        total += *usage;
        let needs_estimate = usage.cost.is_none() && usage.tokens() > 0;
        let rates = model
            .filter(|_| needs_estimate)
            .and_then(|model| prices.rates(*provider, model, billing, prompt_size(kind, total)));
        let whole = rates.and_then(|rates| rates.cost(total, billing));
        if let Some(key) = key {
            self.calls.insert(key, (total, whole.unwrap_or(earlier)));
        }
        let estimate = whole.map(|whole| (whole - earlier).max(0.0));
        if needs_estimate {
            self.add_unpaid(*model, estimate);
        } else if kind.pays_for_calls(*usage) {
            self.unpaid.clear();
        }
        (spending.total.unwrap_or(total), estimate)
    }

    fn add_unpaid(&mut self, model: Option<&str>, estimate: Option<f64>) {
        let model = model.map(plain_name);
        let is_same = |(name, sum): &&mut (Option<String>, Option<f64>)| {
            name.as_deref() == model.as_deref() && sum.is_some() == estimate.is_some()
        };
        let is_full = self.unpaid.len() >= MAX_UNPRICED;
        if let Some((_, sum)) = self.unpaid.iter_mut().find(is_same) {
            *sum = sum.zip(estimate).map(|(sum, more)| sum + more);
        } else if !is_full || model.is_none() {
            self.unpaid.push((model.as_deref().map(clip), estimate));
        } else {
            self.add_unpaid(None, estimate);
        }
    }

    /// The estimate of all that no reported cost covers.
    fn estimate(&self) -> Option<f64> {
        self.unpaid.iter().filter_map(|(_, estimate)| *estimate).reduce(|a, b| a + b)
    }

    fn unpriced_models(&self) -> impl Iterator<Item = Option<&str>> {
        self.unpaid.iter().filter(|(_, estimate)| estimate.is_none()).map(|(it, _)| it.as_deref())
    }

    pub fn write_to(&self, outcome: &mut Outcome, prices: &Prices) {
        outcome.estimated_cost = self.estimate();
        // The edition stays when a reported cost takes the estimate's place, since it dates the events' estimates too.
        if outcome.estimated_cost.is_some() && outcome.prices.is_none() {
            outcome.prices = Some(prices.edition().into());
        }
        outcome.unpriced_models = self.unpriced_models().map(|it| it.map(Into::into)).collect();
    }
}

/// The prompt size that selects a price tier. It is 0 for a sum of calls, which says nothing of any
/// one call's prompt.
pub fn prompt_size(kind: UsageKind, usage: Usage) -> u64 {
    if kind == UsageKind::Call { Usage { output: None, ..usage }.tokens() } else { 0 }
}
