//! A recording, and what a follower makes of it.

use std::fmt;
use std::sync::Arc;

use guestwire_codecs::{Decoder, Item, Undetected};
use guestwire_host::{Activity, Entries, Exit, Follower, Outcome, Pipe, Tracker, Update, Usage};
use guestwire_protocol::Subject;
use guestwire_protocol::{AnyRecord, Format, WireForm};
use proptest::sample::Index;
use serde_json::Value;

/// Longer recordings add time, and no kind of record.
const MAX_BYTES: usize = 100_000;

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

    pub fn items(&self) -> impl Iterator<Item = Item<AnyRecord>> {
        Decoder::new(self.format).decode_all(&self.bytes)
    }

    pub fn records(&self) -> impl Iterator<Item = Item<AnyRecord>> {
        self.items().filter(|item| item.record().is_some())
    }

    pub fn follow(&self, exit: Option<i32>) -> Followed {
        self.follow_with(Follower::new(self.format), exit).unwrap()
    }

    pub fn follow_with(
        &self,
        mut follower: Follower,
        exit: Option<i32>,
    ) -> Result<Followed, Undetected> {
        follower.feed(Pipe::Stdout, &self.bytes)?;
        follower.finish(exit.map(Exit::Code))?;
        Ok(Followed::of(follower.updates()))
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

impl Followed {
    pub fn of(updates: impl IntoIterator<Item = Update>) -> Self {
        let (mut activities, mut entries) = (Vec::new(), Entries::new());
        for update in updates {
            entries.add(&update);
            if let Update::Activity(activity) = update {
                activities.push(activity);
            }
        }
        let runs = std::iter::from_fn(|| entries.next_concluded()).map(|(_, run)| run).collect();
        Self { activities, runs }
    }

    /// Finishes `tracker`, which has given `activities` so far.
    pub fn of_tracker(tracker: Tracker, activities: Vec<Activity>, exit: Option<i32>) -> Self {
        let (rest, last) = tracker.finish(exit.map(Exit::Code));
        let activities = activities.into_iter().chain(rest).map(Update::Activity);
        Self::of(activities.chain([Update::Finished(last)]))
    }
}

/// The input, output and cached tokens of `usages` together.
pub fn tokens(usages: impl IntoIterator<Item = Usage>) -> [u64; 4] {
    let total = usages.into_iter().fold(Usage::default(), |mut total, usage| {
        total += usage;
        total
    });
    [total.input, total.output, total.cache_read, total.cache_write].map(Option::unwrap_or_default)
}

/// The JSON of an item that is a record.
pub fn json_of(item: &Item<AnyRecord>) -> Option<Value> {
    serde_json::to_value(item.record()?.to_json()).ok()
}
