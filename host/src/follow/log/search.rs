//! How far the search for a log's first format has come.

use guestwire_codecs::Undetected;
use guestwire_codecs::log::Wrapper;
use guestwire_protocol::Format;

/// Unwrapping every line of a file that holds no agent's output is slow, so past this many bytes
/// the rest is skimmed for signs of a format first.
const ALWAYS_UNWRAPPED: u64 = 256 << 10;
/// The most bytes that are held back while the log is skimmed.
const MAX_SKIMMED: usize = 32 << 20;

#[derive(Debug, Clone, PartialEq)]
pub enum Search {
    /// Each piece is unwrapped and searched, within the log's first bytes.
    Beginning,
    /// The first `skimmed` bytes that wait are whole lines that cannot show a format.
    Skimming {
        skimmed: usize,
    },
    /// Each piece is unwrapped and searched, up to the log's end.
    Thorough,
    /// The search is over, and updates are given. A log that must get an outcome starts here, even
    /// without a format.
    Over(Option<Format>),
    GivenUp(Undetected),
}

impl Search {
    pub fn wants_piece(&self) -> bool {
        matches!(self, Self::Beginning | Self::Thorough)
    }

    /// Notes that a source has `format`. The first format that is found becomes the log's.
    pub fn find(&mut self, format: Format) {
        if matches!(
            self,
            Self::Beginning | Self::Skimming { .. } | Self::Thorough | Self::Over(None)
        ) {
            *self = Self::Over(Some(format));
        }
    }

    pub fn give_up(&mut self, why: &Undetected) {
        if self.wants_piece() {
            *self = Self::GivenUp(why.clone());
        }
    }

    /// Notes that the log has been unwrapped up to `offset`.
    pub fn advance_to(&mut self, offset: u64) {
        if *self == Self::Beginning && offset > ALWAYS_UNWRAPPED {
            *self = Self::Skimming { skimmed: 0 };
        }
    }

    /// Skims the whole lines of `waiting`. Only its last `fresh` bytes can hold a newline not yet seen.
    pub fn skim(&mut self, wrapper: Wrapper, waiting: &[u8], fresh: usize) {
        let Self::Skimming { skimmed } = *self else { return };
        let start = waiting.len().saturating_sub(fresh).max(skimmed);
        let end = memchr::memrchr(b'\n', &waiting[start..]).map_or(skimmed, |at| start + at + 1);
        *self = if waiting.len() > MAX_SKIMMED || wrapper.may_show_format(&waiting[skimmed..end]) {
            Self::Thorough
        } else {
            Self::Skimming { skimmed: end }
        };
    }

    /// Skims a last line that has no newline, at the end of the log.
    pub fn skim_last_line(&mut self, wrapper: Wrapper, waiting: &[u8]) {
        if matches!(*self, Self::Skimming { skimmed } if wrapper.may_show_format(&waiting[skimmed..]))
        {
            *self = Self::Thorough;
        }
    }
}
