//! Activities as AG-UI events. A client throws at any event outside a run, so this decides when one is open.

mod event;
mod run;

use std::collections::VecDeque;

use super::common::Ids;
use crate::{Activity, ActivityKind};
use event::Events;
use run::{Names, Run};

/// How much can wait for its run to open.
const MAX_WAITING_BYTES: usize = 1 << 20;

/// Turns activities into [AG-UI](https://docs.ag-ui.com) 1.0 events, framed as server-sent events.
///
/// Each run opens with `RUN_STARTED`, closes all that it opened, and ends with one `RUN_FINISHED`
/// (it succeeded or was cancelled) or `RUN_ERROR`. What AG-UI has no event for, such as a log line,
/// is a `CUSTOM` event. If that comes outside a run, it waits for the next one.
///
/// ```
/// use guestwire_host::{Tracker, codecs::Decoder, export::AgUi, protocol::Format};
///
/// let cut_off = b"data: {\"type\":\"text\",\"text\":\"hm\"}\n\n";
/// let (mut tracker, mut ag_ui) = (Tracker::new(Format::Alineo), AgUi::new());
/// let mut body = String::new();
/// for item in Decoder::new(Format::Alineo).decode_all(cut_off) {
///     body.extend(tracker.push(&item).map(|activity| ag_ui.push(&activity)));
/// }
/// body.extend(tracker.finish(None).0.iter().map(|activity| ag_ui.push(activity)));
/// assert!(body.starts_with(r#"data: {"type":"RUN_STARTED""#));
/// assert!(body.ends_with("\"code\":\"incomplete\"}\n\n"));
/// ```
#[derive(Debug, Default)]
pub struct AgUi {
    names: Names,
    run: Option<Run>,
    /// What came ahead of `RUN_STARTED`, with its size.
    waiting: VecDeque<(Waiting, usize)>,
    waiting_bytes: usize,
    has_had_run: bool,
    /// Whether a run has begun whose `RUN_STARTED` is not out.
    is_opening: bool,
}

#[derive(Debug)]
enum Waiting {
    Framed(String),
    Step(Box<Activity>),
}

impl AgUi {
    /// An exporter at the start of a stream.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets every run's `threadId`, as when answering a client's request. By default it is the
    /// guest's id for the run or its session, or else one id for the whole stream.
    #[must_use]
    pub fn with_thread_id(mut self, id: impl Into<String>) -> Self {
        self.names.given_thread = Some(id.into());
        self
    }

    /// Makes the ids that follow depend on `bytes` as well as on the activities.
    ///
    /// Pass each item's bytes, or something unique to the stream, to tell apart streams that do the same.
    pub fn seed_ids(&mut self, bytes: &[u8]) {
        self.ids().add_bytes(bytes);
    }

    /// Takes the next activity, and gives the frames to send. There may be none.
    #[must_use]
    pub fn push(&mut self, activity: &Activity) -> String {
        self.ids().add(activity);
        let mut events = Events::at(activity.time);
        if self.run.is_none() {
            if self.waits(activity) {
                return String::new();
            }
            self.open(&mut events);
        }
        if let Some(run) = &mut self.run {
            run.push(activity, &mut self.names, &mut events);
        }
        if let ActivityKind::RunEnd(_) = activity.kind {
            self.run = None;
        }
        events.into_frames()
    }

    fn ids(&mut self) -> &mut Ids {
        &mut self.names.ids
    }

    /// Keeps `activity` back if it is too early to open a run.
    fn waits(&mut self, activity: &Activity) -> bool {
        // Every run of Pi starts with the same bytes, so its id has to wait for something of its own.
        let is_anonymous = activity.time.is_none();
        match &activity.kind {
            ActivityKind::RunStart { id, .. } => {
                self.is_opening = true;
                self.names.guest_thread.clone_from(id);
                is_anonymous && id.is_none()
            }
            ActivityKind::StepStart { name, .. } if is_anonymous => {
                self.keep(Waiting::Step(Box::new(activity.clone())), name.len())
            }
            _ if self.is_opening => false,
            // A script that only logs has no start, and should still be seen live.
            ActivityKind::Log { .. } if !is_anonymous && !self.has_had_run => false,
            kind => {
                let mut events = Events::at(activity.time);
                events.aside(kind);
                let frames = events.into_frames();
                let bytes = frames.len();
                self.keep(Waiting::Framed(frames), bytes)
            }
        }
    }

    /// False if there is no room and a run can open instead. Every stream has one, but a second may never come.
    fn keep(&mut self, waiting: Waiting, text_bytes: usize) -> bool {
        let bytes = text_bytes + size_of::<Activity>();
        if self.waiting_bytes + bytes > MAX_WAITING_BYTES && (self.is_opening || !self.has_had_run)
        {
            return false;
        }
        self.waiting.push_back((waiting, bytes));
        self.waiting_bytes += bytes;
        while self.waiting_bytes > MAX_WAITING_BYTES
            && let Some((_, bytes)) = self.waiting.pop_front()
        {
            self.waiting_bytes -= bytes;
        }
        true
    }

    fn open(&mut self, events: &mut Events) {
        let run = self.run.insert(Run::start(&mut self.names, events));
        (self.has_had_run, self.is_opening, self.waiting_bytes) = (true, false, 0);
        for (waiting, _) in std::mem::take(&mut self.waiting) {
            match waiting {
                Waiting::Framed(frames) => events.append(&frames),
                Waiting::Step(step) => run.push(&step, &mut self.names, events),
            }
        }
    }
}
