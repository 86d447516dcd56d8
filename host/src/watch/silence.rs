//! How long a guest has said nothing, not counting a wait that it announced.

use std::time::Duration;

use guestwire_codecs::{Control, Item, ItemKind};
use guestwire_protocol::AnyRecord;

use super::limits::Time;
use crate::model::ActivityKind;

/// More pings and blank lines in a row than this are no backlog behind a slow host, but a flood.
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
            // The wait was cut short.
            ActivityKind::StepStart { .. } | ActivityKind::RunEnd(_) => {
                self.back_off_ends = Time::ZERO
            }
            _ => {}
        }
    }

    /// When it will have lasted for `limit`. With output unread, the one who is slow is the host.
    pub fn deadline(&self, limit: Duration, has_unread_output: bool) -> Option<Time> {
        let is_excused = has_unread_output && self.filler_bytes <= MAX_FILLER;
        self.since.max(self.back_off_ends).checked_add(limit).filter(|_| !is_excused)
    }
}
