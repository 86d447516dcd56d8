//! The engine, for a host that decodes by itself.

use std::sync::Arc;

use guestwire_codecs::Item;
use guestwire_protocol::{AnyRecord, Format, FormatOption, Text};

use crate::model::{Activity, Exit, Outcome, Pipe, Stop};
use crate::pricing::Prices;
use crate::runs::{Engine, HostEvent, InputKind, run_name};

/// Follows the runs of one stream of one format. It does no I/O, and its memory does not grow with the stream.
///
/// Give it every item, then call [`finish`](Self::finish). A stream can hold several runs, and can
/// begin inside one. Input with no run in it still gets one outcome.
///
/// It gives the activities of a [`Follower`](crate::Follower) for that format, so runs can overlap.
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
#[derive(Debug, Clone)]
pub struct Tracker {
    format: Format,
    engine: Engine,
}

impl Tracker {
    /// A tracker at the start of a stream.
    pub fn new(format: Format) -> Self {
        Self { format, engine: Engine::new(Some(format)) }
    }

    /// The guest's name for the run that `record` belongs to, if the record gives one.
    pub fn run_named_by(record: &AnyRecord) -> Option<Text> {
        run_name(record)
    }

    /// Whether `item`, if it is pushed next, belongs to another run than the last item did.
    pub fn leaves_run(&self, item: &Item<AnyRecord>) -> bool {
        self.engine.leaves_run(item)
    }

    /// Tells a format what its guest's output does not say, such as that a Thyme task is a callback.
    #[must_use]
    pub fn with_options(mut self, options: impl IntoIterator<Item: Into<FormatOption>>) -> Self {
        options.into_iter().for_each(|option| self.set_option(option));
        self
    }

    /// Estimates costs by these prices, in place of the built-in ones.
    #[must_use]
    pub fn with_prices(mut self, prices: Prices) -> Self {
        self.engine.set_prices(prices);
        self
    }

    /// Says that the tracker sees both of the guest's pipes. A workflow then succeeds only with its
    /// result, whereas in a single log its terminal event is enough.
    #[must_use]
    pub fn with_both_pipes(mut self, both_pipes: bool) -> Self {
        self.engine.set_input_kind(if both_pipes { InputKind::Process } else { InputKind::Log });
        self
    }

    /// The format that it follows.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Takes the next item of stdout, or of a log, and gives its activities.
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
        self.engine.push(pipe, item);
        self.engine.activities().drain(..)
    }

    /// Takes a record that the host has written to the guest's stdin, at its place among the items.
    /// See [`Follower::feed_stdin`](crate::Follower::feed_stdin).
    pub fn push_sent(&mut self, record: &AnyRecord) -> impl Iterator<Item = Activity> + use<'_> {
        self.engine.push_sent(record);
        self.engine.activities().drain(..)
    }

    /// Which of two waiting items to push first, so that a run's two pipes stay together.
    pub fn next_pipe(
        &self,
        stdout: Option<&Item<AnyRecord>>,
        stderr: Option<&Item<AnyRecord>>,
    ) -> Option<Pipe> {
        self.engine.next_pipe(stdout, stderr)
    }

    /// Whether the last run's final ending has come, so that the guest has nothing left to do.
    ///
    /// This is never true in a format that only the process's exit ends, such as Thyme.
    pub fn has_ended(&self) -> bool {
        self.engine.has_ended()
    }

    /// Says that the host is stopping the guest. Unless the run's final ending has come, that decides the outcome.
    pub fn stop(&mut self, stop: Stop) {
        self.engine.handle(HostEvent::Stop(stop));
    }

    /// Like [`with_options`](Self::with_options), for an option that you learn only just before
    /// [`finish`](Self::finish).
    pub fn set_option(&mut self, option: impl Into<FormatOption>) {
        self.engine.set_option(option.into());
    }

    /// Ends the stream, and gives its last activities and the last run's outcome.
    ///
    /// If that run's [`RunEnd`](crate::ActivityKind::RunEnd) has already come, the outcome here adds
    /// what followed it: the exit, late output and late usage. Its status is the same.
    pub fn finish(mut self, exit: Option<Exit>) -> (Vec<Activity>, Arc<Outcome>) {
        let outcome = self.engine.finish(exit);
        (self.engine.activities().drain(..).collect(), outcome)
    }
}
