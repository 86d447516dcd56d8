//! Counting each of a thread's tokens once.
//!
//! A `token_usage_record` counts one response. Codex 0.93.0 has only `token_count`, which can
//! repeat a count. Later versions write both.

use guestwire_protocol::codex;
use guestwire_protocol::codex::session::{SessionMeta, TokenInfo, Tokens};

use crate::model::Usage;
use crate::systems::shared::codex::usage;

#[derive(Debug, Clone, Default)]
pub struct Counter {
    origin: TokenOrigin,
    /// The input and output of the last `token_count`'s total.
    total: [Option<u64>; 2],
    /// Whether the thread is a fork, and no count has shown yet what it started from.
    awaits_inherited: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum TokenOrigin {
    #[default]
    Counts,
    /// A paginated fork has had no response yet, so any total is its parent's.
    Inherited,
    Records,
}

impl Counter {
    pub fn of(header: &SessionMeta) -> Self {
        let origin = if header.history_base.is_some() {
            TokenOrigin::Inherited
        } else {
            TokenOrigin::Counts
        };
        Self { origin, awaits_inherited: header.forked_from_id.is_some(), ..Self::default() }
    }

    /// Codex 0.93.0 can go on with a file that a later version has written to.
    pub fn start_legacy_turn(&mut self) {
        self.origin = TokenOrigin::Counts;
    }

    pub fn read_response(&mut self) {
        if self.origin == TokenOrigin::Inherited {
            self.origin = TokenOrigin::Counts;
        }
    }

    pub fn read_record(&mut self) {
        self.origin = TokenOrigin::Records;
    }

    /// The total that a fork started from. It is returned once, at the count of the fork's first
    /// own response.
    pub fn inherited(&mut self, count: &TokenInfo) -> Option<Usage> {
        let total = &count.total_token_usage;
        let is_own = self.origin != TokenOrigin::Inherited
            && self.total != [total.input_tokens, total.output_tokens];
        let last = count.last_token_usage.as_ref().filter(|_| self.awaits_inherited && is_own)?;
        self.awaits_inherited = false;
        Some(usage_of(total).beyond(usage_of(last))).filter(|inherited| !inherited.is_nothing())
    }

    /// Gives the tokens of a response that no earlier record has counted.
    pub fn read_count<'a>(&mut self, count: &'a TokenInfo) -> Option<&'a Tokens> {
        let total = [count.total_token_usage.input_tokens, count.total_token_usage.output_tokens];
        let is_new = std::mem::replace(&mut self.total, total) != total;
        count.last_token_usage.as_ref().filter(|_| is_new && self.origin == TokenOrigin::Counts)
    }
}

/// `total_tokens` is left out, since it can hold an estimate or the size of the window.
pub fn usage_of(tokens: &Tokens) -> Usage {
    let mut counts = codex::Usage::new();
    counts.input_tokens = tokens.input_tokens;
    counts.cached_input_tokens = tokens.cached_input_tokens;
    counts.cache_write_input_tokens = tokens.cache_write_input_tokens;
    counts.output_tokens = tokens.output_tokens;
    usage(&counts)
}
