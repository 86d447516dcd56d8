//! The tokens in a run's result, and in a saved reply.

use guestwire_protocol::gemini::session::Tokens;
use guestwire_protocol::gemini::{ModelStats, Stats};

use crate::model::Usage;
use crate::runs::Run;

/// Reports each model's share if the shares add up to the whole, and otherwise the whole.
pub fn report(stats: &Stats, run: &mut Run) {
    let mut all = ModelStats::new();
    all.total_tokens = stats.total_tokens;
    all.input_tokens = stats.input_tokens;
    all.output_tokens = stats.output_tokens;
    all.cached = stats.cached;
    all.input = stats.input;
    let whole = usage(&all);

    let models = stats.models.iter().flat_map(|models| models.iter());
    let shares: Vec<_> = models.map(|(model, share)| (model.as_str(), usage(share))).collect();
    let mut sum = Usage::default();
    for (_, share) in &shares {
        sum += *share;
    }
    let only_model = if let [(model, _)] = shares[..] { Some(model) } else { None };
    run.set_model(only_model);
    if sum == whole || whole == Usage::default() {
        for (model, share) in shares {
            run.add_usage(share, None, Some(model));
        }
    } else {
        run.add_usage(whole, None, only_model);
    }
}

fn usage(stats: &ModelStats) -> Usage {
    let uncached = || stats.input_tokens?.checked_sub(stats.cached.unwrap_or(0));
    // Thinking is billed as output, and is only inside the total.
    let with_thinking = || stats.total_tokens?.checked_sub(stats.input_tokens?);
    Usage {
        input: stats.input.or_else(uncached),
        output: stats.output_tokens.max(with_thinking()),
        cache_read: stats.cached,
        ..Usage::default()
    }
}

/// The tokens of one call in a saved chat.
pub fn of_call(tokens: &Tokens) -> Usage {
    let plus = |count: u64, more: Option<u64>| count.saturating_add(more.unwrap_or(0));
    let uncached = tokens.input.map(|input| input.saturating_sub(tokens.cached.unwrap_or(0)));
    Usage {
        input: uncached.map(|input| plus(input, tokens.tool)),
        output: tokens.output.map(|output| plus(output, tokens.thoughts)).or(tokens.thoughts),
        cache_read: tokens.cached,
        ..Usage::default()
    }
}
