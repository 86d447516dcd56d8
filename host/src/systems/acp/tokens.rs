//! A turn's tokens, which come with its ending, and its share of the session's cost.

use guestwire_protocol::acp::{self, UsageUpdate};
use guestwire_protocol::internal::{has_ill_typed_part, leading_elements};
use guestwire_protocol::{Json, Text};

use super::agents::{Agent, Tokens};
use super::extensions;
use super::verdict::{Signs, TurnEnding};
use crate::model::{Status, Usage, WarningCode};
use crate::runs::Run;
use crate::systems::shared::fields::{is_ill_typed, present};

const UNREADABLE: &str =
    "a count of tokens or a cost could not be read, so the totals leave it out";

/// The cost of a session. An agent reports only that running total, which includes earlier
/// processes.
#[derive(Debug, Clone, Default)]
pub struct SessionCost {
    latest: Option<f64>,
    /// What earlier turns have cost. `None` for a session that began before this stream.
    charged: Option<f64>,
}

impl SessionCost {
    pub fn start_from_zero(&mut self) {
        self.charged.get_or_insert(0.0);
    }

    pub fn read(&mut self, update: &UsageUpdate, run: &mut Run) {
        match present(&update.cost) {
            Some(cost) if cost.currency.as_deref().is_none_or(|it| it == "USD") => {
                self.latest = Some(cost.amount)
            }
            Some(_) => run
                .warn_of_ending(WarningCode::Guest, "a cost that is not in US dollars is left out"),
            None if is_ill_typed(update.cost.as_ref(), update, "cost") => {
                run.warn(WarningCode::TokensMissing, UNREADABLE)
            }
            None => {}
        }
    }

    /// Says that the cost so far belongs to replayed history, so that no turn is charged with it.
    pub fn write_off(&mut self) {
        self.charged = self.latest.take().or(self.charged);
    }

    /// Returns how much the cost has risen since the last claim. A cost that has fallen has
    /// restarted from zero.
    pub fn claim(&mut self, run: &mut Run) -> Option<f64> {
        let latest = self.latest.take()?;
        let charged = self.charged.replace(latest);
        if charged.is_none() && latest > 0.0 {
            run.warn(
                WarningCode::IncludesPast,
                "the session began before this log, so the cost can include its earlier turns",
            );
        }
        Some(latest - charged.filter(|charged| *charged <= latest).unwrap_or(0.0))
    }
}

/// What is known of a turn when it ends.
pub struct Report<'a> {
    pub agent: &'a Agent,
    pub model: Option<&'a str>,
    pub cost: Option<f64>,
    pub signs: &'a Signs,
    pub status: Status,
}

impl Report<'_> {
    /// Reports the turn's tokens and cost. `last` holds the tokens that the session's previous turn
    /// ended with.
    pub fn spend(&self, ending: &TurnEnding<'_>, last: Option<&mut Option<Usage>>, run: &mut Run) {
        let mut parts = match self.agent.tokens {
            Tokens::ByModel => by_model(ending.meta, run),
            _ => Vec::new(),
        };
        if let Some(usage) = ending.usage.filter(|_| parts.is_empty()) {
            if has_ill_typed_part(usage) {
                run.warn(WarningCode::TokensMissing, UNREADABLE);
            }
            let usage = counts(usage, self.agent.tokens);
            // If a prompt has joined a turn, both endings report the same last model call, which
            // must count once.
            let is_repeat = last.and_then(|last| last.replace(usage)) == Some(usage)
                && self.agent.tokens == Tokens::LastCall
                && !self.signs.has_worked;
            parts.push((None, if is_repeat { Usage::default() } else { usage }));
        }
        self.warn_of_gaps(&parts, run);
        // A cost replaces the estimates that came before it, so it goes with the last part.
        let Some((_, usage)) = parts.last_mut() else {
            return spend_cost(self.cost, self.model, run);
        };
        usage.cost = self.cost;
        for (model, usage) in parts.into_iter().filter(|(_, usage)| *usage != Usage::default()) {
            run.add_usage(usage, None, model.as_deref().or(self.model));
        }
    }

    fn warn_of_gaps(&self, parts: &[(Option<Text>, Usage)], run: &mut Run) {
        let has_tokens = parts.iter().any(|(_, usage)| usage.tokens() > 0);
        // A turn that another has taken over succeeds with counts of zero, and the other turn
        // reports its tokens.
        let is_taken_over = self.status == Status::Succeeded && !parts.is_empty();
        let was_cut_short = match self.status {
            Status::Cancelled => self.signs.is_in_reply(),
            Status::Succeeded => self.signs.has_second_reply && self.agent.estimates_cut_replies,
            _ => false,
        };
        if !has_tokens && !is_taken_over {
            run.warn(WarningCode::TokensMissing, "the agent reported no tokens for this turn");
        } else if self.agent.tokens == Tokens::LastCall && self.signs.has_calls {
            run.warn(
                WarningCode::TokensMissing,
                "this agent reports the tokens of a turn's last model call alone",
            );
        } else if was_cut_short {
            run.warn(
                WarningCode::TokensMissing,
                "a model call was cut off or tried again, so the tokens may not be exact",
            );
        }
    }
}

pub fn spend_cost(cost: Option<f64>, model: Option<&str>, run: &mut Run) {
    if cost.is_some() {
        run.add_usage(Usage { cost, ..Usage::default() }, None, model);
    }
}

fn counts(usage: &acp::Usage, tokens: Tokens) -> Usage {
    let (cache_read, cache_write) =
        (usage.cached_read_tokens.flatten(), usage.cached_write_tokens.flatten());
    let sum = |counts: &[Option<u64>]| {
        counts.iter().flatten().fold(0_u64, |sum, it| sum.saturating_add(*it))
    };
    let (cached, thoughts) =
        (sum(&[cache_read, cache_write]), usage.thought_tokens.flatten().unwrap_or(0));
    let (input_has_cache, output_has_thoughts) = match tokens {
        Tokens::ByModel | Tokens::WithThoughts => (false, true),
        Tokens::WithCache => (true, false),
        Tokens::LastCall => (false, false),
        Tokens::ByTotal => {
            let rest = usage.total_tokens.and_then(|total| {
                total.checked_sub(sum(&[usage.input_tokens, usage.output_tokens]))
            });
            let has_thoughts_apart = rest == Some(thoughts) || rest == thoughts.checked_add(cached);
            (rest == Some(0) || (rest == Some(thoughts) && thoughts != cached), !has_thoughts_apart)
        }
    };
    Usage {
        input: usage
            .input_tokens
            .map(|it| if input_has_cache { it.saturating_sub(cached) } else { it }),
        output: usage
            .output_tokens
            .map(|it| if output_has_thoughts { it } else { it.saturating_add(thoughts) }),
        cache_read,
        cache_write,
        cost: None,
    }
}

fn by_model(meta: Option<&Json>, run: &mut Run) -> Vec<(Option<Text>, Usage)> {
    let Some(list) = extensions::model_usage(meta) else { return Vec::new() };
    let entries = leading_elements(list.as_str()).filter_map(|entry| Json::from_json(entry).ok());
    let parts = entries.map(|entry| {
        let counts = entry.get("token_count");
        let count = |key| counts.as_ref()?.get(key)?.as_str().parse().ok();
        let usage = Usage {
            input: count("inputTokens"),
            output: count("outputTokens"),
            cache_read: count("cachedInputTokens"),
            cache_write: count("cachedWriteTokens"),
            cost: None,
        };
        (entry.get("model").and_then(|model| model.to_text()), usage)
    });
    let parts: Vec<_> = parts.collect();
    if parts.iter().any(|(_, usage)| usage.counts().contains(&None)) {
        run.warn(WarningCode::TokensMissing, UNREADABLE);
    }
    parts
}
