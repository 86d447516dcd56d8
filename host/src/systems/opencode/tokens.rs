//! The tokens of a step.

use guestwire_protocol::opencode::{StepFinish, Tokens};

use crate::model::{Usage, WarningCode};
use crate::runs::Run;
use crate::systems::shared::fields::checked_usage;

pub fn report(finish: &StepFinish, run: &mut Run) {
    // The cost stands beside the tokens, so the whole part is checked.
    checked_usage(Some(finish), finish, "tokens", run);
    let usage =
        Usage { cost: finish.cost, ..finish.tokens.as_ref().map(usage).unwrap_or_default() };
    if usage.is_nothing() {
        run.warn(
            WarningCode::TokensMissing,
            "a step reported no tokens, so the totals leave it out",
        );
    } else {
        run.add_usage(usage, None, None);
    }
}

fn usage(tokens: &Tokens) -> Usage {
    let mut usage = Usage {
        input: tokens.input,
        output: tokens.output,
        cache_read: tokens.cache.as_ref().and_then(|cache| cache.read),
        cache_write: tokens.cache.as_ref().and_then(|cache| cache.write),
        cost: None,
    };
    // Some releases left reasoning inside `output`.
    if tokens.total != Some(usage.tokens()) {
        usage += Usage { output: tokens.reasoning, ..Usage::default() };
    }
    usage
}
