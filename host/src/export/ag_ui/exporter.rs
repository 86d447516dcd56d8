//! The exporter, and when a run opens.

use super::event::Events;
use super::frame::AgUiFrame;
use super::names::{Names, Prompts};
use super::prelude::{Entry, Prelude};
use super::queue::Queue;
use super::run::AgUiRun;
use crate::model::{Activity, ActivityKind, RunId};

/// Turns activities into [AG-UI](https://docs.ag-ui.com) 1.0 events, framed as server-sent events.
///
/// Each run opens with `RUN_STARTED`, closes all that it opened, and ends with one `RUN_FINISHED`
/// (it succeeded or was cancelled) or `RUN_ERROR`. What AG-UI has no event for, such as a log line,
/// is a `CUSTOM` event. If such an event comes outside a run, it waits for the next run.
///
/// A question outside a run goes out at once. Ahead of the first run, it opens that run. After a
/// run, it gets a run of its own, which ends with the AG-UI outcome `interrupt` and has no verdict.
///
/// AG-UI's runs cannot overlap, so a run waits behind those that began before it. Once 16 MiB of
/// events wait, the open run is closed as `incomplete`. If more of its activities come, it
/// continues as a new AG-UI run.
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
    next_run: NextRun,
    prelude: Prelude,
    queue: Queue,
    frames: u64,
}

/// What is known of the next run to open.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum NextRun {
    /// The first run has not begun. It is sure to come, since every stream has a run.
    #[default]
    First,
    /// The run has begun, but its `RUN_STARTED` has not been sent.
    Begun(Option<RunId>),
    /// A run has already been opened, and another may never come.
    Later,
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

    /// Sets the first run's `runId`, as when answering a client's request. Later runs get it with
    /// `-2`, `-3` and so on. By default it is a hash of the input.
    #[must_use]
    pub fn with_run_id(mut self, id: impl Into<String>) -> Self {
        let id = id.into();
        // Two runs of a thread that do the same must not share their messages' ids.
        self.seed_ids(id.as_bytes());
        self.names.given_run = Some(id);
        self
    }

    /// Whether a prompt is also sent as a message of the user's, which it is by default. Turn that
    /// off when answering a client's request, since the client has the message already.
    #[must_use]
    pub fn with_user_messages(mut self, user_messages: bool) -> Self {
        self.names.prompts =
            if user_messages { Prompts::AreMessages } else { Prompts::ClientHasThem };
        self
    }

    /// Makes the ids that follow depend on `bytes` as well as on the activities.
    ///
    /// Pass each item's bytes, or something unique to the stream, to tell apart streams that do the same.
    pub fn seed_ids(&mut self, bytes: &[u8]) {
        self.names.ids.add_bytes(bytes);
    }

    /// Takes the next activity, and gives the frames to send, joined and without ids. There may be none.
    #[must_use]
    pub fn push(&mut self, activity: &Activity) -> String {
        let frames = self.push_frames(activity);
        frames.iter().flat_map(|frame| ["data: ", frame.data(), "\n\n"]).collect()
    }

    /// As [`push`](Self::push), but gives the frames one by one, each with an id to resume from.
    ///
    /// ```
    /// use guestwire_host::{Activity, ActivityKind, export::AgUi};
    ///
    /// let mut ag_ui = AgUi::new().with_thread_id("t1").with_run_id("r1");
    /// let activities = [ActivityKind::run_start(), ActivityKind::text(1, "Hi")].map(Activity::new);
    /// let frames: Vec<_> = activities.iter().flat_map(|activity| ag_ui.push_frames(activity)).collect();
    /// assert!(frames[0].data().contains(r#""threadId":"t1","runId":"r1""#));
    /// assert!(frames[2].to_string().starts_with("id: 3\ndata: {\"type\":\"TEXT_MESSAGE_CONTENT\""));
    /// ```
    #[must_use]
    pub fn push_frames(&mut self, activity: &Activity) -> Vec<AgUiFrame> {
        self.names.ids.add(activity);
        let mut events = Events::at(activity.time);
        self.route(activity, &mut events);
        let number = |data| {
            self.frames += 1;
            AgUiFrame { id: self.frames, data }
        };
        events.into_json().map(number).collect()
    }

    fn route(&mut self, activity: &Activity, events: &mut Events) {
        // Runs are sent in the order of their starts.
        if let NextRun::Begun(Some(begun)) = self.next_run
            && activity.run.is_some_and(|run| run != begun)
        {
            let run = AgUiRun::start(self.names.thread(None), &mut self.names, events);
            self.open(run, events);
        }
        if !self.queue.takes(activity) {
            if activity.run.is_some() || matches!(activity.kind, ActivityKind::RunStart { .. }) {
                self.next_run = NextRun::Begun(activity.run);
            }
            if let (ActivityKind::InputRequest { id, prompt, .. }, NextRun::Later) =
                (&activity.kind, self.next_run)
            {
                let mut run = AgUiRun::start(self.names.last_thread(), &mut self.names, events);
                self.prelude.empty_into(&mut run, &mut self.names, events);
                events.aside(&activity.kind);
                let id = id.clone().unwrap_or_else(|| self.names.fresh("question"));
                return run.interrupt(&id, prompt, events);
            }
            if self.keep_back(activity) {
                return;
            }
            let run = AgUiRun::start_with(activity, &mut self.names, events);
            self.open(run, events);
        }
        self.queue.push(activity, &mut self.names, events);
    }

    /// Keeps `activity` back if it is too early to open a run. Returns whether it did.
    fn keep_back(&mut self, activity: &Activity) -> bool {
        // Every run of Pi starts with the same bytes, so the run's id, which is a hash, has to wait
        // for an activity that differs between runs.
        let is_anonymous = activity.time.is_none();
        match (&activity.kind, self.next_run) {
            (ActivityKind::RunStart { id, .. }, _) => return is_anonymous && id.is_none(),
            (ActivityKind::StepStart { .. }, _) if is_anonymous => {}
            (_, NextRun::Begun(_)) | (ActivityKind::InputRequest { .. }, _) => return false,
            // A script that only logs has no start, and should still be seen live.
            (ActivityKind::Log { .. }, NextRun::First) if !is_anonymous => return false,
            _ => {}
        }
        let entry = Entry::of(activity);
        let must_wait = self.next_run == NextRun::Later || self.prelude.has_room_for(&entry);
        if must_wait {
            self.prelude.push(entry);
        }
        must_wait
    }

    fn open(&mut self, mut run: AgUiRun, events: &mut Events) {
        self.prelude.empty_into(&mut run, &mut self.names, events);
        let id = match std::mem::replace(&mut self.next_run, NextRun::Later) {
            NextRun::Begun(id) => id,
            NextRun::First | NextRun::Later => None,
        };
        self.queue.open(id, run);
    }
}
