//! Which records of a file are copies of another thread's, and what a further header means.
//!
//! A fork or a sub-agent can start with its parent's records, with or without the parent's header.
//! They hold turns, calls and totals that belong to the parent's own file.

use std::time::{Duration, SystemTime};

use guestwire_protocol::Timestamp;
use guestwire_protocol::codex::session::{
    Entry, Event, Line, SessionMeta, TaskStarted, TurnStarted,
};

use crate::model::clip;
use crate::recent::{Key, Recent};

/// Copies are written in one burst, without a gap this long.
const PAUSE: Duration = Duration::from_secs(1);
const MAX_ANCESTORS: usize = 64;

/// A `session_meta` line. `None` stands for one that could not be read.
pub type Header<'a> = Option<&'a Line<SessionMeta>>;

/// How a header relates to the records before it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum HeaderRole {
    NewFile,
    /// The Desktop app writes the thread's own header again, even in mid-turn.
    Repeat,
    /// The header is an ancestor's, and stands among copied records.
    Copy,
}

#[derive(Debug, Clone, Default)]
pub struct History {
    thread: Option<String>,
    /// When the thread began, as long as its header is the only record.
    begun: Option<SystemTime>,
    /// The threads whose headers can be among the copies.
    ancestors: Recent<(), MAX_ANCESTORS>,
    origin: Origin,
    /// When the latest record was written.
    written: Option<SystemTime>,
}

/// Whether the current records are the thread's own or copies.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Origin {
    #[default]
    Own,
    /// The header says where the copies end.
    CopiedBelow(u64),
    /// The copies end at a pause, or at the first record that only this thread can have written.
    Copied { has_prompt: bool },
    /// The copies have turns whose ids are older than the thread's, so the first turn with a
    /// younger id ends them.
    CopiedTurns,
}

impl History {
    /// The history of the file that `header` opens.
    pub fn of(header: &Line<SessionMeta>) -> Self {
        let meta = &header.payload;
        let origin = match meta.subagent_history_start_ordinal {
            Some(start) => Origin::CopiedBelow(start),
            None if meta.forked_from_id.is_some() && meta.history_base.is_none() => {
                Origin::Copied { has_prompt: false }
            }
            None => Origin::Own,
        };
        let begun = instant(meta.timestamp.as_ref());
        // Codex can put off writing the header until the thread's first prompt.
        let written = instant(header.timestamp.as_ref()).or(begun);
        let thread = meta.id.as_deref().map(clip);
        let mut history = Self { thread, begun, origin, written, ..Self::default() };
        history.note_parent(meta);
        history
    }

    pub fn role_of(&self, header: Header<'_>) -> HeaderRole {
        let Some(Line { timestamp, payload: meta, .. }) = header else {
            return if self.ancestors.is_empty() { HeaderRole::NewFile } else { HeaderRole::Copy };
        };
        let Some(id) = meta.id.as_deref() else { return HeaderRole::NewFile };
        // If the log holds the same file twice, time goes back at the second header.
        let gap = self.gap_to(instant(timestamp.as_ref()));
        if self.thread.as_deref() == Some(id) {
            return if gap.is_some() { HeaderRole::Repeat } else { HeaderRole::NewFile };
        }
        // Early forks do not name their parent, but write its older header at once after their own.
        let is_older = instant(meta.timestamp.as_ref())
            .zip(self.begun)
            .is_some_and(|(its, ours)| ours.duration_since(its).is_ok_and(|age| age > PAUSE));
        if self.ancestors.get(Key::of(id)).is_some()
            || (is_older && gap.is_some_and(|gap| gap <= PAUSE))
        {
            HeaderRole::Copy
        } else {
            HeaderRole::NewFile
        }
    }

    pub fn read_copied_header(&mut self, header: Header<'_>) {
        if let Some(Line { timestamp, payload: meta, .. }) = header {
            if let Some(id) = meta.id.as_deref() {
                self.ancestors.insert(Key::of(id), ());
            }
            // A fork of a fork has its grandparent's header too.
            self.note_parent(meta);
            self.written = self.written.max(instant(timestamp.as_ref()));
        }
        if self.origin == Origin::Own {
            self.origin = Origin::Copied { has_prompt: false };
        }
    }

    /// Takes a record that is not a header, written at `time`, and returns whether it is the
    /// thread's own.
    pub fn is_own(&mut self, entry: &Entry, time: Option<SystemTime>) -> bool {
        self.origin = match (self.origin, entry.ordinal()) {
            (Origin::Own, _) => Origin::Own,
            (Origin::CopiedBelow(start), Some(ordinal)) if ordinal >= start => Origin::Own,
            (Origin::CopiedBelow(_), Some(_)) => self.origin,
            _ => self.origin_shown_by(entry).unwrap_or_else(|| self.origin_at(time)),
        };
        if let (Origin::Copied { has_prompt }, Entry::Event(line)) = (&mut self.origin, entry) {
            *has_prompt |= matches!(line.payload, Event::UserMessage(_));
        }
        self.written = self.written.max(time);
        self.begun = None;
        if self.origin == Origin::Own && !self.ancestors.is_empty() {
            self.ancestors = Recent::default();
        }
        self.origin == Origin::Own
    }

    /// Whether a prompt was taken for a copy only because no pause came ahead of it.
    pub fn may_hide_a_turn(&self) -> bool {
        self.origin == Origin::Copied { has_prompt: true }
    }

    /// Sets the file's thread, for a run that begins after the file's header was read.
    pub fn continue_thread(&mut self, thread: Option<&str>) {
        if self.thread.is_none() {
            self.thread = thread.map(Into::into);
        }
    }

    /// A paginated fork points at its parent's records, and copies none.
    fn note_parent(&mut self, header: &SessionMeta) {
        let parent = header.forked_from_id.as_deref().or(header.parent_thread_id.as_deref());
        if let Some(parent) = parent.filter(|_| header.history_base.is_none()) {
            self.ancestors.insert(Key::of(parent), ());
        }
    }

    fn gap_to(&self, time: Option<SystemTime>) -> Option<Duration> {
        time?.duration_since(self.written?).ok()
    }

    fn origin_at(&self, time: Option<SystemTime>) -> Origin {
        let follows_pause = self.gap_to(time).is_some_and(|gap| gap > PAUSE);
        if follows_pause && self.origin != Origin::CopiedTurns { Origin::Own } else { self.origin }
    }

    fn origin_shown_by(&self, entry: &Entry) -> Option<Origin> {
        let Entry::Event(line) = entry else { return None };
        let thread = self.thread.as_deref()?;
        match &line.payload {
            Event::ThreadSettingsApplied(settings) => {
                (settings.thread_id.as_deref() == Some(thread)).then_some(Origin::Own)
            }
            Event::TaskStarted(TaskStarted { turn_id, .. })
            | Event::TurnStarted(TurnStarted { turn_id, .. }) => {
                // UUIDs of version 7 sort by their time, but not against ids of another kind.
                let turn = turn_id.as_deref().filter(|id| is_uuid_v7(id) == is_uuid_v7(thread))?;
                Some(if turn > thread { Origin::Own } else { Origin::CopiedTurns })
            }
            _ => None,
        }
    }
}

fn instant(stamp: Option<&Timestamp>) -> Option<SystemTime> {
    stamp?.instant()
}

fn is_uuid_v7(id: &str) -> bool {
    id.len() == 36 && id.get(13..15) == Some("-7")
}
