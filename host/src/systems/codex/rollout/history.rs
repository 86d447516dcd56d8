//! Which records of a file are copies of another thread's.
//!
//! A fork or a sub-agent can start with its parent's header and records. They hold turns, calls
//! and totals that belong to the parent's own file.

use std::time::{Duration, SystemTime};

use guestwire_protocol::codex::session::{Entry, Event, SessionMeta, TaskStarted, TurnStarted};
use guestwire_protocol::{Text, Timestamp};

/// Copies are written in one burst, without a gap this long.
const PAUSE: Duration = Duration::from_secs(1);

#[derive(Debug, Clone, Default)]
pub struct History {
    thread: Option<Text>,
    /// The thread whose header, if it comes next, is a copy and no new file.
    parent: Option<Text>,
    origin: Origin,
    /// When the latest record was written, if the header is of a Codex that marks no turns.
    written: Option<SystemTime>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Origin {
    #[default]
    Own,
    /// The header says where the copies end.
    CopiedBelow(u64),
    /// The copies end at the first record that only this thread can have written.
    Copied,
}

impl History {
    pub fn of(header: &SessionMeta) -> Self {
        let origin = header.subagent_history_start_ordinal.map_or(Origin::Own, Origin::CopiedBelow);
        let begun = header.timestamp.as_ref().and_then(Timestamp::instant);
        let written = begun.filter(|_| header.history_mode.is_none());
        Self { thread: header.id.clone(), parent: copied_parent(header), origin, written }
    }

    /// Whether a header is an ancestor's. `None` stands for one that could not be read.
    pub fn copies(&self, header: Option<&SessionMeta>) -> bool {
        self.parent.is_some() && header.is_none_or(|header| header.id == self.parent)
    }

    pub fn read_copied_header(&mut self, header: Option<&SessionMeta>) {
        // A fork of a fork has its grandparent's header too.
        if let Some(grandparent) = header.and_then(copied_parent) {
            self.parent = Some(grandparent);
        }
        if self.origin == Origin::Own {
            self.origin = Origin::Copied;
        }
    }

    /// Takes a record that is no header, and tells whether it is the thread's own.
    pub fn is_own(&mut self, entry: &Entry) -> bool {
        let is_own = match (self.origin, entry.ordinal()) {
            (Origin::Own, _) => true,
            (Origin::CopiedBelow(start), Some(ordinal)) => ordinal >= start,
            _ => self.ends_copies(entry) || self.follows_pause(entry),
        };
        if is_own {
            *self = Self::default();
        }
        is_own
    }

    /// Whether nothing has marked the end of the copies.
    pub fn is_copying(&self) -> bool {
        self.origin == Origin::Copied
    }

    fn follows_pause(&mut self, entry: &Entry) -> bool {
        let now = entry.timestamp().as_ref().and_then(Timestamp::instant);
        let Some((before, now)) = self.written.zip(now) else { return false };
        self.written = Some(before.max(now));
        now.duration_since(before).is_ok_and(|gap| gap > PAUSE)
    }

    fn ends_copies(&self, entry: &Entry) -> bool {
        let (Entry::Event(line), Some(thread)) = (entry, self.thread.as_deref()) else {
            return false;
        };
        match &line.payload {
            Event::ThreadSettingsApplied(settings) => settings.thread_id.as_deref() == Some(thread),
            // Both ids are UUIDv7, which sort by their time.
            Event::TaskStarted(TaskStarted { turn_id, .. })
            | Event::TurnStarted(TurnStarted { turn_id, .. }) => turn_id.as_deref() > Some(thread),
            _ => false,
        }
    }
}

/// A paginated fork points at its parent's records, and copies none.
fn copied_parent(header: &SessionMeta) -> Option<Text> {
    let parent = header.forked_from_id.as_ref().or(header.parent_thread_id.as_ref());
    parent.filter(|_| header.history_base.is_none()).cloned()
}
