//! How long a guest has been silent, for the idle timeout. A back-off that it announced does not count.

use std::time::Duration;

use guestwire_codecs::{Control, Item, ItemKind};
use guestwire_protocol::AnyRecord;

use super::limits::Time;
use crate::model::ActivityKind;

/// A slow host excuses silence only up to this many bytes of pings and blank lines in a row.
/// Otherwise a flood of them would put off the idle timeout for ever.
const MAX_FILLER: u64 = 256 << 10;

#[derive(Debug, Clone, Default)]
pub struct Silence {
    since: Time,
    back_off_ends: Time,
    filler_bytes: u64,
}

impl Silence {
    pub fn restart(&mut self, now: Time) {
        self.since = now;
        self.filler_bytes = 0;
    }

    pub fn on_item(&mut self, item: &Item<AnyRecord>, now: Time) {
        match item.kind {
            ItemKind::Control(Control::Comment | Control::Blank) => {
                self.filler_bytes += item.length
            }
            _ => self.restart(now),
        }
    }

    pub fn on_activity(&mut self, kind: &ActivityKind, now: Time) {
        match kind {
            ActivityKind::Retry { delay: Some(delay), .. } => {
                self.back_off_ends = now.saturating_add(*delay);
            }
            // The guest has moved on, so its back-off is over.
            ActivityKind::StepStart { .. } | ActivityKind::RunEnd(_) => {
                self.back_off_ends = Time::ZERO
            }
            _ => {}
        }
    }

    /// When the silence will have lasted for `limit`. There is no deadline while output is unread,
    /// since the host is then the slow one.
    pub fn deadline(&self, limit: Duration, has_unread_output: bool) -> Option<Time> {
        let is_excused = has_unread_output && self.filler_bytes <= MAX_FILLER;
        self.since.max(self.back_off_ends).checked_add(limit).filter(|_| !is_excused)
    }
}
