//! The fold from items to activities and outcomes.
//!
//! A [`Dialect`] knows one format's events and its ending. It reports into a [`Run`], which keeps
//! the books that all formats share. The rules that hold for every format are here.

mod dialects;
mod run;
mod speech;

use std::sync::Arc;

use guestwire_codecs::{Item, ItemKind};
use guestwire_protocol::{AnyRecord, Format};

use crate::outcome::clip;
use crate::{Activity, ActivityKind, Exit, Note, Outcome, Pipe, Status, Stop};
use dialects::{Circumstances, Dialect, Progress, Verdict};
use run::Run;

/// What a Thyme task's process was started for. Its output does not say.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ThymePhase {
    /// To run the task, which must give a result.
    #[default]
    Run,
    /// To call a hook, which gives none.
    Callback,
}

/// Follows the runs of one stream. It does no I/O, and its memory does not grow with the stream.
///
/// Give it every item, then call [`finish`](Self::finish). A stream can hold several runs, and can
/// begin inside one. Input with no run in it still gets one outcome.
///
/// ```
/// use guestwire_host::codecs::Decoder;
/// use guestwire_host::{Exit, Status, Tracker, protocol::Format};
///
/// let stdout = br#"{"type":"message_end","message":{"role":"assistant","stopReason":"error","errorMessage":"no credit"}}
/// {"type":"agent_end","messages":[],"willRetry":false}"#;
///
/// let mut tracker = Tracker::new(Format::Pi);
/// for item in Decoder::new(Format::Pi).decode_all(stdout) {
///     for activity in tracker.push(&item) {
///         println!("{:?}", activity.kind);
///     }
/// }
/// let (_, outcome) = tracker.finish(Some(Exit::Code(0)));
/// assert_eq!((outcome.status, outcome.reason.as_str()), (Status::Failed, "no credit"));
/// ```
#[derive(Debug)]
pub struct Tracker {
    format: Format,
    dialect: Box<dyn Dialect>,
    run: Run,
    circumstances: Circumstances,
    stop: Option<Stop>,
    /// Whether the current run's ending came before the host's stop.
    ended_in_time: bool,
    /// Whether records can no longer change the current run.
    is_frozen: bool,
    previous: Option<Arc<Outcome>>,
}

impl Tracker {
    /// A tracker at the start of a stream.
    pub fn new(format: Format) -> Self {
        let (dialect, circumstances) = (dialects::of(format), Circumstances::default());
        Self {
            format,
            dialect,
            run: Run::default(),
            circumstances,
            stop: None,
            ended_in_time: false,
            is_frozen: false,
            previous: None,
        }
    }

    /// Says what a Thyme task was started for. Other formats ignore it.
    #[must_use]
    pub fn with_thyme_phase(mut self, phase: ThymePhase) -> Self {
        self.circumstances.thyme_phase = phase;
        self
    }

    /// Says that it sees both of the guest's pipes. A workflow then needs its result to succeed,
    /// where a single log can make do with the terminal event.
    #[must_use]
    pub fn with_both_pipes(mut self, both_pipes: bool) -> Self {
        // An events file never holds the result, wherever it is read from.
        self.dialect.set_both_pipes(both_pipes && self.format != Format::ComposeEvents);
        self
    }

    /// The format that it follows.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Takes the next item of stdout, or of a log, and gives what it means.
    pub fn push(&mut self, item: &Item<AnyRecord>) -> impl Iterator<Item = Activity> + use<'_> {
        self.push_from(Pipe::Stdout, item)
    }

    /// Takes the next item of either pipe. Unless the format has records on stderr, an item from
    /// there is plain text whatever it looks like.
    pub fn push_from(
        &mut self,
        pipe: Pipe,
        item: &Item<AnyRecord>,
    ) -> impl Iterator<Item = Activity> + use<'_> {
        if pipe == Pipe::Stdout || self.reads_stderr() || matches!(item.kind, ItemKind::Text(_)) {
            self.read(pipe, item);
        } else {
            self.run.move_to(item);
            self.run.output(Pipe::Stderr, String::from_utf8_lossy(&item.bytes).into_owned());
        }
        self.run.take_activities()
    }

    /// Whether the format has records on stderr.
    pub fn reads_stderr(&self) -> bool {
        matches!(self.format, Format::Compose | Format::AgentskitFlow)
    }

    /// Which of two waiting items to push first, so that a run's two pipes stay together.
    pub fn next_pipe(
        &self,
        stdout: Option<&Item<AnyRecord>>,
        stderr: Option<&Item<AnyRecord>>,
    ) -> Option<Pipe> {
        match (stdout, stderr) {
            (None, None) => None,
            (None, Some(_)) => Some(Pipe::Stderr),
            // Events on stderr lead up to the result on stdout. Plain stderr belongs to the last run.
            (Some(out), Some(err))
                if self.reads_stderr() && (!self.begins_run(err) || self.begins_run(out)) =>
            {
                Some(Pipe::Stderr)
            }
            (Some(_), _) => Some(Pipe::Stdout),
        }
    }

    pub(crate) fn begins_run(&self, item: &Item<AnyRecord>) -> bool {
        self.run.has_begun() && item.record().is_some_and(|record| self.dialect.begins_run(record))
    }

    /// Whether the last run's ending has come, so that the guest has nothing left to do.
    ///
    /// It never holds for the formats that only the process's exit ends, such as Thyme.
    pub fn has_ended(&self) -> bool {
        if self.run.has_begun() {
            self.dialect.progress() != Progress::Open
        } else {
            self.previous.is_some()
        }
    }

    /// Says that the host is stopping the guest. Unless the run's ending has come, that decides the outcome.
    pub fn stop(&mut self, stop: Stop) {
        if self.stop.is_none() {
            (self.stop, self.ended_in_time) =
                (Some(stop), self.run.has_begun() && self.has_ended());
        }
    }

    /// Takes the file that a Thyme task wrote its storage to, in place of a record. Other formats ignore it.
    pub fn set_thyme_storage(&mut self, json: &str) {
        self.dialect.read_storage_file(json);
    }

    /// Ends the stream, and gives its last activities and the last run's outcome.
    ///
    /// If that run's [`RunEnd`](ActivityKind::RunEnd) has already come, the outcome here adds what
    /// followed it: the exit, late output and late usage. Its status is the same.
    pub fn finish(mut self, exit: Option<Exit>) -> (Vec<Activity>, Arc<Outcome>) {
        self.circumstances.exit = exit;
        let outcome = match self.previous.take().filter(|_| !self.run.has_begun()) {
            Some(mut last) => {
                self.run.add_leftovers_to(Arc::make_mut(&mut last));
                self.record_exit(Arc::make_mut(&mut last));
                last
            }
            None => self.close(),
        };
        (self.run.take_activities().collect(), outcome)
    }

    /// Whether a run has begun that has no outcome yet.
    #[cfg(feature = "tokio")]
    pub(crate) fn has_open_run(&self) -> bool {
        self.run.has_begun()
    }

    /// Whether a run has begun whose ending has not come.
    #[cfg(feature = "tokio")]
    pub(crate) fn is_in_run(&self) -> bool {
        self.has_open_run() && !self.has_ended()
    }

    /// Keeps what a stop makes the guest write from undoing the ending that it gave before.
    #[cfg(feature = "tokio")]
    pub(crate) fn freeze_ending(&mut self) {
        self.is_frozen = self.ended_in_time;
    }

    /// Begins a run that the guest promised and never began, so that it gets an outcome.
    #[cfg(feature = "tokio")]
    pub(crate) fn begin_promised_run(&mut self) {
        if self.run.has_begun() {
            self.close();
        }
        self.run.begin();
    }

    /// Adds a warning of the host's own to the last run.
    #[cfg(feature = "tokio")]
    pub(crate) fn warn(&mut self, message: String) -> impl Iterator<Item = Activity> + use<'_> {
        self.run.warn_of_ending(message);
        self.run.take_activities()
    }

    /// Ends a run whose ending has come, for a caller who knows that no retry follows.
    #[cfg(feature = "tokio")]
    pub(crate) fn settle(&mut self) -> Option<Arc<Outcome>> {
        let outcome = (self.run.has_begun() && self.has_ended()).then(|| self.close());
        self.run.take_activities().for_each(drop);
        outcome
    }

    fn read(&mut self, pipe: Pipe, item: &Item<AnyRecord>) {
        if self.begins_run(item) {
            self.close();
        }
        self.run.move_to(item);
        match &item.kind {
            ItemKind::Text(text) => {
                if !self.is_frozen {
                    self.dialect.read_text(text, &mut self.run);
                }
                self.run.output(pipe, format!("{text}\n"));
            }
            _ if self.is_frozen => {}
            ItemKind::Record(record) => self.dialect.read(record, &mut self.run),
            ItemKind::Control(control) => self.dialect.read_control(*control, &mut self.run),
            ItemKind::Fault(fault) => {
                self.run.warn(&fault.to_string());
                self.dialect.read_fault(fault, &mut self.run);
            }
        }
        if self.dialect.progress() == Progress::Closed {
            self.close();
        }
    }

    fn close(&mut self) -> Arc<Outcome> {
        self.is_frozen = false;
        let stop = self.stop.filter(|_| !std::mem::take(&mut self.ended_in_time));
        let verdict = self.dialect.conclude(&self.circumstances, &mut self.run);
        let Verdict { status, reason, line } = match (stop, verdict.status, self.own_failure()) {
            (Some(Stop::Cancel), ..) => {
                Verdict::new(Status::Cancelled, "the host cancelled the run")
            }
            (Some(Stop::Timeout), ..) => {
                Verdict::new(Status::TimedOut, "the run reached its time limit")
            }
            (Some(Stop::IdleTimeout), ..) => {
                Verdict::new(Status::TimedOut, "the guest was silent for too long")
            }
            (None, Status::Incomplete, Some(exit)) => Verdict {
                status: Status::Failed,
                reason: format!("the guest {exit}, and {}", verdict.reason),
                ..verdict
            },
            (None, ..) => verdict,
        };
        let mut outcome = Outcome { status, reason: clip(&reason), line, ..self.run.end() };
        if stop.is_some() {
            outcome.result = None;
        }
        self.record_exit(&mut outcome);
        let outcome = Arc::new(outcome);
        self.run.emit(ActivityKind::RunEnd(Arc::clone(&outcome)));
        self.previous = Some(Arc::clone(&outcome));
        outcome
    }

    /// A failed exit that the host did not cause.
    fn own_failure(&self) -> Option<Exit> {
        self.circumstances.exit.filter(|exit| !exit.is_success() && self.stop.is_none())
    }

    fn record_exit(&self, outcome: &mut Outcome) {
        outcome.exit = self.circumstances.exit;
        if let Some(exit) = self.own_failure().filter(|_| outcome.is_success()) {
            let message = format!("the guest {exit} after its run had succeeded");
            outcome.warnings.push(Note { line: None, message });
        }
    }
}
