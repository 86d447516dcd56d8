//! A stream that a law is tested on, and what the host's library makes of it.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::sync::Arc;

use guestwire_codecs::{Decoder, Item};
use guestwire_host::{Activity, Entries, Exit, Follower, Outcome, Pipe, Tracker, Update, Usage};
use guestwire_protocol::{AnyRecord, Format, Text};

#[derive(Debug, Clone)]
pub struct Log {
    /// The recording's name, and what was done to it.
    pub name: String,
    pub format: Format,
    pub bytes: Arc<[u8]>,
}

impl Log {
    pub fn new(format: Format, name: &str, bytes: &[u8]) -> Self {
        Self { name: name.into(), format, bytes: bytes.into() }
    }

    pub fn changed(&self, change: impl Display, bytes: &[u8]) -> Self {
        Self::new(self.format, &format!("{}, {change}", self.name), bytes)
    }

    pub fn cut(&self, length: usize) -> Self {
        self.changed(format_args!("cut at byte {length}"), &self.bytes[..length])
    }

    pub fn joined(&self, next: &Self) -> Self {
        let newline: &[u8] = if self.bytes.ends_with(b"\n") { b"" } else { b"\n" };
        self.changed(
            format_args!("then {}", next.name),
            &[&self.bytes[..], newline, &next.bytes].concat(),
        )
    }

    /// The same log from another guest, whose ids all start with `guest`. With the same ids, it
    /// would be a copy, a fork or a resumed thread.
    pub fn of_guest(&self, guest: impl Display) -> Self {
        let mut text = String::from_utf8_lossy(&self.bytes).into_owned();
        for key_end in ["id", "Id", "ID"] {
            let (opening, renamed) = (format!("{key_end}\":\""), format!("{key_end}\":\"{guest}-"));
            // An empty id stands for none.
            text = text
                .replace(&opening, &renamed)
                .replace(&format!("{renamed}\""), &format!("{opening}\""));
        }
        for name in self.run_names() {
            text = text.replace(&format!(":\"{name}\""), &format!(":\"{guest}-{name}\""));
        }
        Self { bytes: text.into_bytes().into(), ..self.clone() }
    }

    /// The names that the format's dialect finds for the log's runs.
    pub fn run_names(&self) -> BTreeSet<String> {
        self.records()
            .filter_map(|item| Tracker::run_named_by(item.record()?))
            .map(Text::into)
            .collect()
    }

    pub fn items(&self) -> impl Iterator<Item = Item<AnyRecord>> + use<> {
        Decoder::new(self.format).decode_all(&self.bytes)
    }

    pub fn records(&self) -> impl Iterator<Item = Item<AnyRecord>> + use<> {
        self.items().filter(|item| item.record().is_some())
    }

    pub fn follow(&self, exit: Option<Exit>) -> Followed {
        self.follow_with(Follower::new(self.format), usize::MAX, exit).expect("its format is named")
    }

    /// Feeds `follower` `read_size` bytes at a time. `None` if it finds no format.
    pub fn follow_with(
        &self,
        mut follower: Follower,
        read_size: usize,
        exit: Option<Exit>,
    ) -> Option<Followed> {
        let mut updates = Vec::new();
        for chunk in self.bytes.chunks(read_size) {
            follower.feed(Pipe::Stdout, chunk).ok()?;
            updates.extend(follower.updates());
        }
        follower.finish(exit).ok()?;
        Some(Followed::of(updates.into_iter().chain(follower.updates())))
    }
}

pub struct Followed {
    pub activities: Vec<Activity>,
    /// The outcomes, in the order of the runs' starts.
    pub runs: Vec<Arc<Outcome>>,
}

impl Followed {
    fn of(updates: impl Iterator<Item = Update>) -> Self {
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
    pub fn of_tracker(tracker: Tracker, activities: Vec<Activity>, exit: Option<Exit>) -> Self {
        let (rest, last) = tracker.finish(exit);
        Self::of(
            activities
                .into_iter()
                .chain(rest)
                .map(Update::Activity)
                .chain([Update::Finished(last)]),
        )
    }

    /// Each run's status, tool calls and tokens.
    pub fn figures(&self) -> Vec<(guestwire_host::Status, Option<u64>, Usage)> {
        self.runs.iter().map(|run| (run.status, run.tool_calls, run.usage)).collect()
    }

    pub fn successes(&self) -> usize {
        self.runs.iter().filter(|run| run.is_success()).count()
    }
}
