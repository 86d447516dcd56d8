//! Ids for tokens that their provider gave none.

use std::hash::Hasher;
use std::io::Write;
use std::time::{SystemTime, UNIX_EPOCH};

use siphasher::sip::SipHasher13;

use super::report::{KnownBy, Spending};
use crate::model::clip;
use crate::recent::{Key, Recent};

/// The most calls without an id that are remembered, so that a later call with the same counts gets
/// a different id.
const MAX_ALIKE: usize = 256;

/// Makes ids for the reports of one log that have none.
#[derive(Debug, Clone, Default)]
pub struct UsageIds {
    last_time: Option<SystemTime>,
    /// How many reports have had each content.
    alike: Recent<u64, MAX_ALIKE>,
}

impl UsageIds {
    /// The id of a report. `None` if it has neither a time nor a session, since equal counts alone
    /// do not show that two reports are the same.
    pub fn id_of(
        &mut self,
        spending: &Spending<'_>,
        record_time: Option<SystemTime>,
        has_session: bool,
        run: u64,
    ) -> Option<String> {
        let time = match spending.known_by {
            KnownBy::Id(id) => return Some(clip(id)),
            KnownBy::Time(time) => Some(*self.last_time.insert(time)),
            KnownBy::RecordTime => record_time,
            KnownBy::Counts => None,
            KnownBy::LastTime => self.last_time,
        };
        let is_by_counts = matches!(spending.known_by, KnownBy::Counts);
        if time.is_none() && !has_session && !is_by_counts {
            return None;
        }
        let millis =
            time.and_then(|time| time.duration_since(UNIX_EPOCH).ok()).map(|it| it.as_millis());
        let [input, output, read, written] = spending.usage.counts().map(Option::unwrap_or_default);
        let (millis, model) =
            (millis.unwrap_or(0), spending.model.filter(|_| !is_by_counts).unwrap_or(""));
        // Ids are stored and compared across machines, so the hash and its input must never change.
        let mut content = Vec::new();
        _ = write!(content, "{millis} {input} {output} {read} {written} {model}");
        let mut hasher = SipHasher13::new();
        hasher.write(&content);
        let hash = hasher.finish();
        // The same time in a later run is a copy of the earlier one, as where a log is joined to itself.
        let key = Key::of((hash, time.map(|_| run)));
        let earlier = self.alike.get(key).copied().unwrap_or(0);
        self.alike.insert(key, earlier + 1);
        Some(if earlier == 0 { format!("{hash:016x}") } else { format!("{hash:016x}-{earlier}") })
    }
}
