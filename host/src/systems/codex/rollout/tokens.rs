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
    source: Source,
    /// The input and output of the last `token_count`'s total.
    total: [Option<u64>; 2],
    /// Whether the thread is a fork, and no count has shown yet what it started from.
    awaits_inherited: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Source {
    #[default]
    Counts,
    /// A paginated fork has had no response yet, so any total is its parent's.
    Inherited,
    Records,
}

impl Counter {
    pub fn of(header: &SessionMeta) -> Self {
        let source = if header.history_base.is_some() { Source::Inherited } else { Source::Counts };
        Self { source, awaits_inherited: header.forked_from_id.is_some(), ..Self::default() }
    }

    /// Codex 0.93.0 can go on with a file that a later version has written to.
    pub fn start_legacy_turn(&mut self) {
        self.source = Source::Counts;
    }

    pub fn read_response(&mut self) {
        if self.source == Source::Inherited {
            self.source = Source::Counts;
        }
    }

    pub fn read_record(&mut self) {
        self.source = Source::Records;
    }

    /// The total that a fork started from. It is returned once, at the count of the fork's first
    /// own response.
    pub fn inherited(&mut self, count: &TokenInfo) -> Option<Usage> {
        let total = &count.total_token_usage;
        let is_own = self.source != Source::Inherited
            && self.total != [total.input_tokens, total.output_tokens];
        let last = count.last_token_usage.as_ref().filter(|_| self.awaits_inherited && is_own)?;
        self.awaits_inherited = false;
        Some(usage_of(total).beyond(usage_of(last))).filter(|inherited| !inherited.is_nothing())
    }

    /// Gives the tokens of a response that no earlier record has counted.
    pub fn read_count<'a>(&mut self, count: &'a TokenInfo) -> Option<&'a Tokens> {
        let total = [count.total_token_usage.input_tokens, count.total_token_usage.output_tokens];
        let is_new = std::mem::replace(&mut self.total, total) != total;
        count.last_token_usage.as_ref().filter(|_| is_new && self.source == Source::Counts)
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
