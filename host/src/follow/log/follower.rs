//! A stored log's bytes in, updates out.

use std::collections::VecDeque;
use std::fmt::Display;
use std::sync::Arc;

use guestwire_codecs::Undetected;
use guestwire_codecs::log::{Unwrapper, Wrapper, WrapperDetector};
use guestwire_protocol::Format;

use super::pattern::Pattern;
use super::source::{Ending, LogSource};
use super::sources::Sources;
use crate::follow::follower::Follower;
use crate::follow::pipe::Flow;
use crate::model::{Activity, Exit, ExitFile, Pipe, Stop, Update};
use crate::runs::Detail;

/// Follows every run in a log as it is stored, with or without a [`Wrapper`]. It does no I/O.
///
/// Each pod, container or unit that the log names is a stream of its own, with its own format. One
/// that has no format, such as a sidecar, is passed over. Runs and activities are numbered across
/// the whole log, lines are the log's, and [`Outcome::source`](crate::Outcome::source) says who
/// wrote a run. Call it as you would a [`Follower`].
///
/// ```
/// use guestwire_host::{Follower, LogFollower, Update};
///
/// let log = br#"proxy-1  | listening
/// agent-1  | {"type":"agent_start"}
/// "#;
/// let mut follower = LogFollower::new(Follower::detecting());
/// follower.feed(log)?;
/// follower.finish(None)?;
/// let Some(Update::Finished(outcome)) = follower.updates().last() else { panic!() };
/// assert_eq!(outcome.source.as_deref(), Some("agent-1"));
/// # Ok::<(), guestwire_host::codecs::Undetected>(())
/// ```
#[derive(Debug, Clone)]
pub struct LogFollower {
    /// It follows a log that has no wrapper, and is the pattern for each source of one that has.
    follower: Follower,
    state: State,
}

#[derive(Debug, Clone)]
enum State {
    /// `held` is what the host has said meanwhile.
    Sampling {
        detector: WrapperDetector,
        sample: Vec<u8>,
        held: Ending,
    },
    Plain,
    Wrapped(Box<Sources>),
}

impl LogFollower {
    /// How many bytes [`with_stderr`](Self::with_stderr) keeps. Each line costs about 100 more.
    pub const MAX_STDERR: usize = 32 << 20;

    /// Follows each source with the format and options of `follower`, which must not have been fed.
    ///
    /// If that has its format set, a named source is still passed over until it shows a record.
    pub fn new(follower: Follower) -> Self {
        Self::with_detector(follower, WrapperDetector::new())
    }

    /// The same, with a detector that has seen nothing, such as [`WrapperDetector::expecting`].
    pub fn with_detector(follower: Follower, detector: WrapperDetector) -> Self {
        Self {
            follower,
            state: State::Sampling { detector, sample: Vec::new(), held: Ending::default() },
        }
    }

    /// The same, for a log whose wrapper is known and whose guests' stderr was stored apart.
    ///
    /// A line of `stderr` goes to the source that it names, or else to the first that has a format.
    /// At most [`MAX_STDERR`](Self::MAX_STDERR) is kept, and more counts as an error in reading it.
    pub fn with_stderr(follower: Follower, unwrapper: Unwrapper, stderr: &[u8]) -> Self {
        let pattern = Pattern::new(follower.clone()).with_both_pipes();
        let sources = Sources::new(unwrapper, pattern).with_stderr(stderr, Self::MAX_STDERR);
        Self { follower, state: State::Wrapped(Box::new(sources)) }
    }

    /// Whether it has yet to learn if the log has a wrapper. It gives no update until then.
    pub fn is_sampling(&self) -> bool {
        matches!(self.state, State::Sampling { .. })
    }

    /// The log's wrapper. `None` if it has none, and until that is known.
    pub fn wrapper(&self) -> Option<Wrapper> {
        if let State::Wrapped(sources) = &self.state { Some(sources.wrapper()) } else { None }
    }

    /// The format that was set, or else that of the first source to show one.
    pub fn format(&self) -> Option<Format> {
        match &self.state {
            State::Wrapped(sources) => sources.format(),
            _ => self.follower.format(),
        }
    }

    /// Who gave the update that was taken last. `None` in a log without a wrapper.
    #[inline]
    pub fn source(&self) -> Option<LogSource<'_>> {
        if let State::Wrapped(sources) = &self.state { sources.last_heard() } else { None }
    }

    /// The names of the first 16 sources that showed no format. It is whole once the log has finished.
    pub fn passed_over(&self) -> &[Arc<str>] {
        if let State::Wrapped(sources) = &self.state { sources.passed_over() } else { &[] }
    }

    /// Takes the log's next bytes.
    ///
    /// # Errors
    ///
    /// If it is to detect the format, and has given up. It then gives no updates.
    pub fn feed(&mut self, bytes: &[u8]) -> Result<(), Undetected> {
        match &mut self.state {
            State::Plain => self.follower.feed(Pipe::Stdout, bytes),
            State::Wrapped(sources) => sources.feed(bytes),
            State::Sampling { detector, sample, .. } => {
                detector.feed(bytes);
                if detector.wants_more() {
                    sample.extend_from_slice(bytes);
                    return Ok(());
                }
                self.end_sample()?;
                self.feed(bytes)
            }
        }
    }

    /// Says that a live log has gone quiet, so that it need not wait for a whole sample.
    ///
    /// # Errors
    ///
    /// As [`feed`](Self::feed).
    pub fn pause(&mut self) -> Result<(), Undetected> {
        let State::Sampling { detector, .. } = &mut self.state else { return Ok(()) };
        detector.pause();
        if detector.wants_more() { Ok(()) } else { self.end_sample() }
    }

    /// Takes the end of the log, so that a last line without a newline counts.
    ///
    /// # Errors
    ///
    /// As [`feed`](Self::feed).
    pub fn close(&mut self) -> Result<(), Undetected> {
        self.end(Flow::Closed)
    }

    /// Takes an error in place of the log's end, so that no run without a final ending succeeds.
    ///
    /// # Errors
    ///
    /// As [`feed`](Self::feed).
    pub fn fail(&mut self, error: impl Display) -> Result<(), Undetected> {
        self.end(Flow::Broken(error.to_string()))
    }

    /// As [`Follower::stop`], for every source.
    pub fn stop(&mut self, stop: Stop) {
        match &mut self.state {
            State::Plain => self.follower.stop(stop),
            State::Wrapped(sources) => sources.stop(stop),
            State::Sampling { held, .. } => held.stop = held.stop.or(Some(stop)),
        }
    }

    /// As [`Follower::idle`], for every source.
    #[doc(hidden)]
    pub fn idle(&mut self) {
        match &mut self.state {
            State::Wrapped(sources) => sources.idle(),
            _ => self.follower.idle(),
        }
    }

    /// As [`Follower::set_detail`].
    #[doc(hidden)]
    pub fn set_detail(&mut self, detail: Detail) {
        self.follower.set_detail(detail);
    }

    /// As [`Follower::work_ahead`].
    #[doc(hidden)]
    pub fn work_ahead(&mut self) {
        self.follower.work_ahead();
    }

    /// As [`Follower::waiting_activities`]. A wrapped log has none.
    #[doc(hidden)]
    #[inline]
    pub fn waiting_activities(&mut self) -> Option<&mut VecDeque<Activity>> {
        self.follower.waiting_activities()
    }

    /// As [`Follower::replay`].
    #[doc(hidden)]
    pub fn replay(&mut self, ending: ExitFile) {
        self.follower.replay(ending);
    }

    /// As [`Follower::set_thyme_storage`], for the run that began last.
    pub fn set_thyme_storage(&mut self, json: impl Into<String>) {
        match &mut self.state {
            State::Wrapped(sources) => sources.set_thyme_storage(json.into()),
            State::Plain => self.follower.set_thyme_storage(json),
            State::Sampling { held, .. } => held.thyme_storage = Some(json.into()),
        }
    }

    /// Ends the log. The exit belongs to the run that began last.
    ///
    /// # Errors
    ///
    /// As [`feed`](Self::feed).
    pub fn finish(&mut self, exit: Option<Exit>) -> Result<(), Undetected> {
        self.close()?;
        match &mut self.state {
            State::Wrapped(sources) => sources.finish(exit),
            _ => self.follower.finish(exit)?,
        }
        Ok(())
    }

    /// The next update. `None` means that more bytes are needed, or that [`Update::Finished`] has come.
    #[inline]
    pub fn next_update(&mut self) -> Option<Update> {
        match &mut self.state {
            State::Plain => self.follower.next_update(),
            State::Wrapped(sources) => sources.next_update(),
            State::Sampling { .. } => None,
        }
    }

    /// The updates that are ready: [`next_update`](Self::next_update) until it gives `None`.
    pub fn updates(&mut self) -> impl Iterator<Item = Update> + use<'_> {
        std::iter::from_fn(|| self.next_update())
    }

    fn end(&mut self, flow: Flow) -> Result<(), Undetected> {
        self.end_sample()?;
        match (&mut self.state, flow) {
            (State::Wrapped(sources), flow) => sources.end(flow),
            (_, Flow::Broken(error)) => self.follower.fail(Pipe::Stdout, error),
            _ => self.follower.close(Pipe::Stdout),
        }
    }

    fn end_sample(&mut self) -> Result<(), Undetected> {
        let State::Sampling { detector, sample, held } = &mut self.state else { return Ok(()) };
        detector.finish();
        let (sample, held) = (std::mem::take(sample), std::mem::take(held));
        self.state = detector.unwrapper().map_or(State::Plain, |unwrapper| {
            State::Wrapped(Box::new(Sources::new(unwrapper, Pattern::new(self.follower.clone()))))
        });
        if let Some(stop) = held.stop {
            self.stop(stop);
        }
        if let Some(json) = held.thyme_storage {
            self.set_thyme_storage(json);
        }
        if sample.is_empty() { Ok(()) } else { self.feed(&sample) }
    }
}
