//! A stored log's bytes in, updates out.

use std::fmt::Display;

use guestwire_codecs::Undetected;
use guestwire_codecs::log::{Wrapper, WrapperDetector};
use guestwire_protocol::Format;

use super::sources::Sources;
use crate::follow::follower::Follower;
use crate::follow::pipe::Flow;
use crate::model::{Exit, Pipe, Stop, Update};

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
/// let Some(Update::Finished(outcome)) = std::iter::from_fn(|| follower.next_update()).last() else { panic!() };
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
    Sampling { detector: WrapperDetector, sample: Vec<u8> },
    Plain,
    Wrapped(Box<Sources>),
}

impl LogFollower {
    /// Follows each source with the format and options of `follower`, which must not have been fed.
    ///
    /// If that has its format set, a named source is still passed over until it shows a record.
    pub fn new(follower: Follower) -> Self {
        let state = State::Sampling { detector: WrapperDetector::new(), sample: Vec::new() };
        Self { follower, state }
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

    /// Takes the log's next bytes.
    ///
    /// # Errors
    ///
    /// If it is to detect the format, and has given up. It then gives no updates.
    pub fn feed(&mut self, bytes: &[u8]) -> Result<(), Undetected> {
        match &mut self.state {
            State::Plain => self.follower.feed(Pipe::Stdout, bytes),
            State::Wrapped(sources) => sources.feed(bytes),
            State::Sampling { detector, sample } => {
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

    /// As [`Follower::stop`].
    pub fn stop(&mut self, stop: Stop) {
        self.follower.stop(stop);
    }

    /// As [`Follower::replay`].
    #[doc(hidden)]
    pub fn replay(&mut self, ending: crate::model::ExitFile) {
        self.follower.replay(ending);
    }

    /// As [`Follower::set_thyme_storage`], for the run that began last.
    pub fn set_thyme_storage(&mut self, json: impl Into<String>) {
        match &mut self.state {
            State::Wrapped(sources) => sources.set_thyme_storage(json.into()),
            _ => self.follower.set_thyme_storage(json),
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

    fn end(&mut self, flow: Flow) -> Result<(), Undetected> {
        self.end_sample()?;
        match (&mut self.state, flow) {
            (State::Wrapped(sources), flow) => sources.end(flow),
            (_, Flow::Broken(error)) => self.follower.fail(Pipe::Stdout, error),
            _ => self.follower.close(Pipe::Stdout),
        }
    }

    fn end_sample(&mut self) -> Result<(), Undetected> {
        let State::Sampling { detector, sample } = &mut self.state else { return Ok(()) };
        detector.finish();
        let sample = std::mem::take(sample);
        self.state = detector.wrapper().map_or(State::Plain, |wrapper| {
            State::Wrapped(Box::new(Sources::new(wrapper, self.follower.clone())))
        });
        self.feed(&sample)
    }
}
