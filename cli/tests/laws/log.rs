//! A recording, and what a follower makes of it.

use std::fmt;
use std::sync::Arc;

use guestwire_codecs::{Decoder, Item};
use guestwire_host::{Activity, ActivityKind, Exit, Follower, Outcome, Pipe, Update};
use guestwire_protocol::Subject;
use guestwire_protocol::{AnyRecord, Format, WireForm};
use proptest::sample::Index;
use serde_json::Value;

/// Longer recordings add time, and no kind of record.
const MAX_BYTES: usize = 100_000;

/// The keys by which records name their run.
pub const RUN_KEYS: [&str; 4] = ["runId", "sessionId", "session_id", "sessionID"];

/// Every format that a guest writes.
pub fn guest_formats() -> impl Iterator<Item = Format> {
    Format::ALL.iter().copied().filter(|format| format.subject() != Subject::HostInput)
}

#[derive(Clone)]
pub struct Log {
    /// The recording's path, and what was done to it.
    pub name: String,
    pub format: Format,
    pub bytes: Arc<[u8]>,
}

impl Log {
    /// The recordings of a format that hold a record.
    pub fn recordings(format: Format) -> Vec<Self> {
        static ALL: std::sync::LazyLock<Vec<Log>> = std::sync::LazyLock::new(|| {
            let short =
                guestwire_fixtures::recordings().filter(|file| file.bytes.len() < MAX_BYTES);
            let logs = short.filter_map(|file| {
                let format = file.format?.parse().ok()?;
                Some(Log { name: file.path, format, bytes: file.bytes.into() })
            });
            logs.filter(|log| log.records().next().is_some()).collect()
        });
        let logs: Vec<_> = ALL.iter().filter(|log| log.format == format).cloned().collect();
        assert!(!logs.is_empty(), "{format} has no recording");
        logs
    }

    pub fn with_bytes(&self, change: impl fmt::Display, bytes: impl Into<Arc<[u8]>>) -> Self {
        Self { name: format!("{}, {change}", self.name), format: self.format, bytes: bytes.into() }
    }

    pub fn cut(&self, length: usize) -> Self {
        self.with_bytes(format_args!("cut at byte {length}"), &self.bytes[..length])
    }

    /// Up to the end of one of its records, as a guest leaves it that is killed between two writes.
    pub fn cut_after_record(&self, record: Index) -> Self {
        let records: Vec<_> = self.records().collect();
        let last = record.get(&records);
        self.cut((last.offset + last.length) as usize)
    }

    pub fn joined(&self, next: &Self) -> Self {
        let newline: &[u8] = if self.bytes.ends_with(b"\n") { b"" } else { b"\n" };
        let bytes = [&self.bytes[..], newline, &next.bytes].concat();
        self.with_bytes(format_args!("then {}", next.name), bytes)
    }

    /// The same log from another guest, whose ids all start with `guest`.
    pub fn of_guest(&self, guest: impl fmt::Display) -> Self {
        // With these the same, it would be a resumed thread or a fork.
        let keys = RUN_KEYS.iter().chain(&["thread_id", "threadId", "uuid", "parentUuid"]);
        let text = keys.fold(String::from_utf8_lossy(&self.bytes).into_owned(), |text, key| {
            text.replace(&format!("\"{key}\":\""), &format!("\"{key}\":\"{guest}-"))
        });
        Self { bytes: text.into_bytes().into(), ..self.clone() }
    }

    pub fn items(&self) -> impl Iterator<Item = Item<AnyRecord>> {
        Decoder::new(self.format).decode_all(&self.bytes)
    }

    pub fn records(&self) -> impl Iterator<Item = Item<AnyRecord>> {
        self.items().filter(|item| item.record().is_some())
    }

    pub fn follow(&self, exit: Option<i32>) -> Followed {
        let mut follower = Follower::new(self.format);
        follower.feed(Pipe::Stdout, &self.bytes).unwrap();
        follower.finish(exit.map(Exit::Code)).unwrap();
        let (mut activities, mut runs) = (Vec::new(), std::collections::BTreeMap::new());
        while let Some(update) = follower.next_update() {
            match update {
                Update::Activity(activity) => {
                    if let ActivityKind::RunEnd(outcome) = &activity.kind {
                        runs.insert(activity.run, Arc::clone(outcome));
                    }
                    activities.push(activity);
                }
                Update::Finished(outcome) => {
                    // A saved session that has no prompt has no run.
                    if let Some(mut last) = runs.last_entry() {
                        *last.get_mut() = outcome;
                    }
                }
                _ => {}
            }
        }
        Followed { activities, runs: runs.into_values().collect() }
    }
}

impl fmt::Debug for Log {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

pub struct Followed {
    pub activities: Vec<Activity>,
    /// In the order of their starts, as `summary` lists them.
    pub runs: Vec<Arc<Outcome>>,
}

/// The JSON of an item that is a record.
pub fn json_of(item: &Item<AnyRecord>) -> Option<Value> {
    serde_json::to_value(item.record()?.to_json()).ok()
}
