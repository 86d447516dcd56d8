//! A stored log's bytes in, updates out.

use std::fmt::Display;
use std::sync::Arc;

use guestwire_codecs::Undetected;
use guestwire_codecs::log::{Unwrapper, Wrapper, WrapperDetector};
use guestwire_protocol::{Format, FormatOption};

use super::sample::Sample;
use super::source::LogSource;
use super::sources::Sources;
use crate::follow::follower::Follower;
use crate::follow::pipe::Flow;
use crate::model::{Exit, Pipe, Stop, Update};

/// Follows every run in a log as it is stored, with or without a [`Wrapper`]. It does no I/O.
///
/// Each pod, container or unit that the log names is a source of its own, with its own format. A
/// source that has no format, such as a sidecar, is passed over. Runs and activities are numbered
/// across the whole log, line numbers are the log's, and
/// [`Outcome::source`](crate::Outcome::source) says who wrote a run. Call it as you would a
/// [`Follower`], or let a [`LogReader`](crate::LogReader) do so.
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
    /// Follows a log that has no wrapper. In a wrapped log, each source gets a copy of it.
    follower: Follower,
    state: State,
    /// Options for the source whose run began last, which is known only at the end of the log.
    last_options: Vec<FormatOption>,
}

#[derive(Debug, Clone)]
enum State {
    Sampling(Box<Sample>),
    /// The log is one guest's stream.
    Plain,
    Wrapped(Box<Sources>),
}

impl LogFollower {
    /// The most bytes that are kept of a stderr that was stored apart from a wrapped log. Each line
    /// counts as about 100 bytes more than its length. Going past the limit counts as an error in
    /// reading that stderr.
    pub const MAX_STDERR: usize = 32 << 20;

    /// Follows each source with the format and options of `follower`, which must not have been fed.
    ///
    /// Even if `follower` has a fixed format, a source that the log names is passed over until it
    /// shows a record.
    pub fn new(follower: Follower) -> Self {
        Self::with_detector(follower, WrapperDetector::new())
    }

    /// Like [`new`](Self::new), with a wrapper detector that has not been fed, such as
    /// [`WrapperDetector::expecting`].
    pub fn with_detector(follower: Follower, detector: WrapperDetector) -> Self {
        let state = State::Sampling(Box::new(Sample::new(detector, Self::MAX_STDERR)));
        Self { follower, state, last_options: Vec::new() }
    }

    /// Like [`new`](Self::new), for a log whose wrapper is known. `stderr` is all of the guests'
    /// stderr, which was stored apart.
    pub fn with_stderr(follower: Follower, unwrapper: Unwrapper, stderr: &[u8]) -> Self {
        let mut sources = Box::new(Sources::new(unwrapper, follower.clone().with_both_pipes(true)));
        sources.add_stderr(stderr, Flow::Closed, Self::MAX_STDERR);
        Self { follower, state: State::Wrapped(sources), last_options: Vec::new() }
    }

    /// Follows a guest's own bytes, and looks for no wrapper.
    pub fn without_wrapper(follower: Follower) -> Self {
        Self { follower, state: State::Plain, last_options: Vec::new() }
    }

    /// Says that the guests' stderr was stored apart. Then read the pipe that
    /// [`needs`](Self::needs) names, and pass the result to [`feed_read`](Self::feed_read).
    ///
    /// In a wrapped log, a line of stderr goes to the source that it names, or else to the first that has a format.
    #[must_use]
    pub fn with_both_pipes(self, both_pipes: bool) -> Self {
        Self { follower: self.follower.with_both_pipes(both_pipes), ..self }
    }

    /// Whether the follower has yet to learn if the log has a wrapper. It gives no update until
    /// then.
    pub fn is_sampling(&self) -> bool {
        matches!(self.state, State::Sampling(_))
    }

    /// Whether the follower holds output back because it is not sure of a wrapper or a format.
    pub fn is_detecting(&self) -> bool {
        match &self.state {
            State::Sampling(_) => true,
            State::Plain => self.follower.is_detecting(),
            State::Wrapped(sources) => sources.is_detecting(),
        }
    }

    /// The log's wrapper. `None` if it has none, and until that is known.
    pub fn wrapper(&self) -> Option<Wrapper> {
        if let State::Wrapped(sources) = &self.state { Some(sources.wrapper()) } else { None }
    }

    /// The format of the update that was taken last, or else the first that is known.
    pub fn format(&self) -> Option<Format> {
        match &self.state {
            State::Wrapped(sources) => self.source().map(|it| it.format).or(sources.format()),
            _ => self.follower.format(),
        }
    }

    /// The source of the update that was taken last. `None` in a log without a wrapper.
    #[inline]
    pub fn source(&self) -> Option<LogSource<'_>> {
        if let State::Wrapped(sources) = &self.state { sources.last_source() } else { None }
    }

    /// The names of the first 16 sources that showed no format. The list is complete once the log
    /// has finished.
    pub fn passed_over(&self) -> &[Arc<str>] {
        if let State::Wrapped(sources) = &self.state { sources.passed_over() } else { &[] }
    }

    /// Whether any source had a record of a known type. Ask once the log has finished.
    pub fn has_records(&self) -> bool {
        match &self.state {
            State::Wrapped(sources) => sources.has_records(),
            _ => self.follower.has_records(),
        }
    }

    /// Takes the log's next bytes.
    ///
    /// # Errors
    ///
    /// If the follower has to detect the format, and has given up. It then gives no updates.
    pub fn feed(&mut self, bytes: &[u8]) -> Result<(), Undetected> {
        self.feed_pipe(Pipe::Stdout, bytes)
    }

    /// Takes the result of one read from a pipe's file, which is empty at the file's end.
    ///
    /// # Errors
    ///
    /// As [`feed`](Self::feed).
    pub fn feed_read(
        &mut self,
        pipe: Pipe,
        read: Result<&[u8], &dyn Display>,
    ) -> Result<(), Undetected> {
        match read {
            Ok([]) => self.end(pipe, Flow::Closed),
            Ok(bytes) => self.feed_pipe(pipe, bytes),
            Err(error) => self.end(pipe, Flow::Broken(error.to_string())),
        }
    }

    /// The pipe to read when [`next_update`](Self::next_update) gives `None`. If there is none,
    /// it is time to [`finish`](Self::finish).
    pub fn needs(&mut self) -> Option<Pipe> {
        match &mut self.state {
            State::Sampling(sample) => sample.needs(self.follower.has_both_pipes()),
            State::Plain => self.follower.needs(),
            State::Wrapped(sources) => sources.is_open().then_some(Pipe::Stdout),
        }
    }

    /// Says that a live log has gone quiet, so that the follower detects the wrapper and the format
    /// from what it has seen.
    ///
    /// # Errors
    ///
    /// As [`feed`](Self::feed).
    pub fn pause(&mut self) -> Result<(), Undetected> {
        if let State::Sampling(sample) = &mut self.state {
            sample.pause();
            self.end_sample_if_enough()?;
        }
        match &mut self.state {
            State::Sampling(_) => {}
            State::Plain => self.follower.pause(),
            State::Wrapped(sources) => sources.pause(),
        }
        Ok(())
    }

    /// As [`Follower::idle`], for every source.
    pub fn idle(&mut self) {
        match &mut self.state {
            State::Wrapped(sources) => sources.idle(),
            _ => self.follower.idle(),
        }
    }

    /// Takes the end of the log, so that a last line without a newline counts.
    ///
    /// # Errors
    ///
    /// As [`feed`](Self::feed).
    pub fn close(&mut self) -> Result<(), Undetected> {
        self.end(Pipe::Stdout, Flow::Closed)
    }

    /// Takes an error in place of the log's end, so that no run without a final ending succeeds.
    ///
    /// # Errors
    ///
    /// As [`feed`](Self::feed).
    pub fn fail(&mut self, error: impl Display) -> Result<(), Undetected> {
        self.end(Pipe::Stdout, Flow::Broken(error.to_string()))
    }

    /// As [`Follower::stop`], for every source.
    pub fn stop(&mut self, stop: Stop) {
        match &mut self.state {
            State::Wrapped(sources) => sources.stop(stop),
            _ => self.follower.stop(stop),
        }
    }

    /// As [`Follower::set_option`], for the run that began last.
    pub fn set_option(&mut self, option: impl Into<FormatOption>) {
        self.last_options.push(option.into());
    }

    /// Ends the log. The exit belongs to the run that began last.
    ///
    /// # Errors
    ///
    /// As [`feed`](Self::feed).
    pub fn finish(&mut self, exit: Option<Exit>) -> Result<(), Undetected> {
        self.end(Pipe::Stderr, Flow::Closed)?;
        self.close()?;
        let options = std::mem::take(&mut self.last_options);
        if let State::Wrapped(sources) = &mut self.state {
            sources.finish(exit, options);
            return Ok(());
        }
        options.into_iter().for_each(|option| self.follower.set_option(option));
        self.follower.finish(exit)
    }

    /// The next update. `None` means that more bytes are needed, or that [`Update::Finished`] has come.
    #[inline]
    pub fn next_update(&mut self) -> Option<Update> {
        match &mut self.state {
            State::Sampling(_) => None,
            State::Plain if self.follower.has_both_pipes() => self.follower.next_update_in_order(),
            State::Plain => self.follower.next_update(),
            State::Wrapped(sources) => sources.next_update(),
        }
    }

    /// Like [`next_update`](Self::next_update), but it does not wait for a quiet live pipe in order
    /// to merge the two pipes.
    pub fn next_update_now(&mut self) -> Option<Update> {
        match self.state {
            State::Plain => self.follower.next_update(),
            _ => self.next_update(),
        }
    }

    /// The updates that are ready: [`next_update`](Self::next_update) until it gives `None`.
    pub fn updates(&mut self) -> impl Iterator<Item = Update> + use<'_> {
        std::iter::from_fn(|| self.next_update())
    }

    fn feed_pipe(&mut self, pipe: Pipe, bytes: &[u8]) -> Result<(), Undetected> {
        match (&mut self.state, pipe) {
            (State::Sampling(sample), _) => sample.feed(pipe, bytes),
            (State::Plain, _) => self.follower.feed(pipe, bytes)?,
            (State::Wrapped(sources), Pipe::Stdout) => sources.feed(bytes)?,
            // The sample had all that is kept of stderr.
            (State::Wrapped(_), Pipe::Stderr) => {}
        }
        self.end_sample_if_enough()
    }

    fn end(&mut self, pipe: Pipe, flow: Flow) -> Result<(), Undetected> {
        match (&mut self.state, pipe) {
            (State::Sampling(sample), _) => sample.end(pipe, flow),
            (State::Plain, _) => self.follower.end(pipe, flow)?,
            (State::Wrapped(sources), Pipe::Stdout) => sources.end(flow)?,
            (State::Wrapped(_), Pipe::Stderr) => {}
        }
        self.end_sample_if_enough()
    }

    /// Once the sample is large enough, chooses how to read the log, and reads the sample that way.
    fn end_sample_if_enough(&mut self) -> Result<(), Undetected> {
        let has_stderr = self.follower.has_both_pipes();
        let State::Sampling(sample) = &mut self.state else { return Ok(()) };
        if sample.needs(has_stderr).is_some() {
            return Ok(());
        }
        let (unwrapper, mut bytes, mut flows) = sample.take();
        self.state = match unwrapper {
            None => State::Plain,
            Some(unwrapper) if has_stderr && Sample::leaves_one_stream(&unwrapper) => {
                self.follower.pipes.stderr.set_unwrapper(Some(unwrapper.clone()));
                self.follower.pipes.stdout.set_unwrapper(Some(unwrapper));
                State::Plain
            }
            Some(unwrapper) => {
                let mut sources = Box::new(Sources::new(unwrapper, self.follower.clone()));
                let flow = std::mem::take(&mut flows.stderr);
                sources.add_stderr(&std::mem::take(&mut bytes.stderr), flow, Self::MAX_STDERR);
                State::Wrapped(sources)
            }
        };
        for pipe in [Pipe::Stderr, Pipe::Stdout] {
            self.feed_pipe(pipe, bytes.get(pipe))?;
            self.end_if_ended(pipe, std::mem::take(flows.get_mut(pipe)))?;
        }
        Ok(())
    }

    fn end_if_ended(&mut self, pipe: Pipe, flow: Flow) -> Result<(), Undetected> {
        if flow == Flow::Open { Ok(()) } else { self.end(pipe, flow) }
    }
}
