//! What a `cost-state` entry has beyond the replies: compactions, side calls and sub-agents.

use guestwire_protocol::claude::CostStateEntry;

use crate::model::{Billing, Usage, UsageKind};
use crate::runs::{KnownBy, Run, Spending};
use crate::systems::claude::by_model::ByModel;
use crate::systems::shared::fields::checked_usage;

/// All that a file has counted so far.
#[derive(Debug, Clone, Default)]
pub struct Counted {
    tokens: ByModel,
    web_searches: u64,
}

impl Counted {
    pub fn add(&mut self, model: Option<&str>, usage: Usage, web_searches: u64) {
        self.tokens.add(model, usage);
        self.web_searches = self.web_searches.saturating_add(web_searches);
    }

    /// Counts the tokens by which the session's totals exceed what the file has counted. Their cost
    /// is left out, since it covers all the session's runs, each of which already has an estimate.
    pub fn read_totals(&mut self, entry: &CostStateEntry, run: &mut Run) {
        checked_usage(Some(entry), entry, "modelUsage", run);
        let Some(models) = &entry.model_usage else { return };
        let mut totals = ByModel::of(models);
        totals.forget_costs();
        let mut rest = totals.clone();
        rest.cancel_all(&mut self.tokens.clone());
        if rest.total().is_nothing() {
            return;
        }
        let searches = models.iter().filter_map(|(_, total)| total.web_search_requests);
        let mut searches = searches.fold(0, u64::saturating_add).saturating_sub(self.web_searches);
        for (model, total) in models.iter() {
            let (model, usage) = (model.as_str(), rest.get(Some(model.as_str())));
            // The rest is taken to have the same share of one-hour writes as the whole.
            let share = total.cache_creation_1h_input_tokens.zip(total.cache_creation_input_tokens);
            let for_an_hour = share.zip(usage.cache_write).and_then(|((part, whole), rest)| {
                (u128::from(rest) * u128::from(part)).checked_div(whole.into())?.try_into().ok()
            });
            let own_searches = total.web_search_requests.unwrap_or(0).min(searches);
            searches -= own_searches;
            let billing = Billing {
                cache_write_1h: for_an_hour.filter(|count| *count > 0),
                web_searches: Some(own_searches).filter(|count| *count > 0),
                ..Billing::default()
            };
            self.add(Some(model), usage, own_searches);
            let (id, total) = (format!("cost-state/{model}"), Some(totals.get(Some(model))));
            let (model, kind, known_by) = (Some(model), Some(UsageKind::Total), KnownBy::Id(&id));
            run.spend(Spending {
                usage,
                model,
                kind,
                known_by,
                total,
                billing,
                ..Spending::default()
            });
        }
    }
}
