//! The loop that reads a log's files into its follower.

use std::fmt;
use std::io::{self, Read};

use guestwire_codecs::Undetected;

use super::log::LogFollower;
use crate::model::{Exit, PerPipe, Pipe, Update};

const READ_SIZE: usize = 64 << 10;

/// The updates of a stored log, read from a file or a pipe as they are asked for.
///
/// ```
/// use guestwire_host::{Follower, LogFollower, LogReader, Update};
///
/// let log = &b"agent-1  | {\"type\":\"agent_start\"}\n"[..]; // Or a `File`.
/// for update in LogReader::new(LogFollower::new(Follower::detecting()), log) {
///     if let Update::Finished(outcome) = update? {
///         println!("{}: {}", outcome.status, outcome.reason);
///     }
/// }
/// # Ok::<(), guestwire_host::ReadError>(())
/// ```
///
/// After [`ReadError::Io`] the reader still gives the updates of what was read before, and no run
/// that the error cut off succeeds. For a log in rotated parts, [chain](Read::chain) them, the
/// oldest first.
///
/// To do something ahead of each wait for input, such as a flush, call
/// [`next_buffered`](Self::next_buffered) and [`read`](Self::read) in turn.
pub struct LogReader<R> {
    follower: LogFollower,
    files: PerPipe<Option<R>>,
    exit: Option<Exit>,
    chunk: Box<[u8]>,
    is_finished: bool,
}

/// Why a [`LogReader`] could not read a log, or not all of it.
#[derive(Debug)]
#[non_exhaustive]
pub enum ReadError {
    /// The log shows no format. No update comes.
    Undetected(Undetected),
    /// The file of this pipe could not be read to its end.
    Io(Pipe, io::Error),
}

impl<R: Read> LogReader<R> {
    /// Reads `log` into `follower`, which must not have been fed.
    pub fn new(follower: LogFollower, log: R) -> Self {
        let files = PerPipe { stdout: Some(log), stderr: None };
        Self { follower, files, exit: None, chunk: vec![0; READ_SIZE].into(), is_finished: false }
    }

    /// Also reads the guests' stderr, which was stored apart.
    #[must_use]
    pub fn with_stderr(mut self, stderr: R) -> Self {
        self.follower = self.follower.with_both_pipes(true);
        self.files.stderr = Some(stderr);
        self
    }

    /// Says how the guest's process ended.
    #[must_use]
    pub fn with_exit(self, exit: impl Into<Option<Exit>>) -> Self {
        Self { exit: exit.into(), ..self }
    }

    /// The follower, which knows the log's format and sources.
    pub fn follower(&self) -> &LogFollower {
        &self.follower
    }

    /// The follower, to tell it that a live log has gone quiet.
    pub fn follower_mut(&mut self) -> &mut LogFollower {
        &mut self.follower
    }

    /// The file that `pipe` is read from.
    pub fn file(&self, pipe: Pipe) -> Option<&R> {
        self.files.get(pipe).as_ref()
    }

    /// The next update, if it can be had without reading.
    #[inline]
    pub fn next_buffered(&mut self) -> Option<Update> {
        self.follower.next_update()
    }

    /// Reads once, from the file that the follower needs. Gives `false` when no more updates can come.
    ///
    /// # Errors
    ///
    /// If that file cannot be read, or the log turns out to have no format.
    pub fn read(&mut self) -> Result<bool, ReadError> {
        if self.is_finished {
            return Ok(false);
        }
        let Some(pipe) = self.follower.needs() else {
            self.is_finished = true;
            return self.follower.finish(self.exit).map(|()| true).map_err(ReadError::Undetected);
        };
        let read =
            self.files.get_mut(pipe).as_mut().map_or(Ok(0), |file| file.read(&mut self.chunk));
        let taken = match &read {
            Ok(length) => self.follower.feed_read(pipe, Ok(&self.chunk[..*length])),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(true),
            Err(error) => self.follower.feed_read(pipe, Err(error)),
        };
        self.is_finished = taken.is_err();
        read.map_err(|error| ReadError::Io(pipe, error))?;
        taken.map(|()| true).map_err(ReadError::Undetected)
    }
}

impl<R: Read> Iterator for LogReader<R> {
    type Item = Result<Update, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(update) = self.next_buffered() {
                return Some(Ok(update));
            }
            match self.read() {
                Ok(true) => {}
                Ok(false) => return None,
                Err(error) => return Some(Err(error)),
            }
        }
    }
}

impl<R> fmt::Debug for LogReader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LogReader").field("follower", &self.follower).finish_non_exhaustive()
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Undetected(undetected) => undetected.fmt(f),
            Self::Io(Pipe::Stdout, error) => write!(f, "cannot read the log: {error}"),
            Self::Io(Pipe::Stderr, error) => write!(f, "cannot read the log's stderr: {error}"),
        }
    }
}

impl std::error::Error for ReadError {}
