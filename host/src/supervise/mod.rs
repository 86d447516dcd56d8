//! Running a guest without ever hanging on it.
//!
//! One task a guest does two things side by side: [`driver`] reads its pipes and keeps its clocks,
//! and [`process`] sees its process group to its end. Neither waits for the other.

mod driver;
mod guest;
mod pipes;
mod process;
mod rpc;

use std::io;
use std::process::Stdio;
use std::time::Duration;

use guestwire_codecs::Decoder;
use guestwire_protocol::{Format, WireFormat};
use tokio::io::AsyncRead;
use tokio::process::Command;

use crate::{ThymePhase, Tracker};
use driver::Driver;
pub use guest::{Canceller, Guest, GuestStdin};
use pipes::{ItemPipe, Pipes};
use process::Process;

/// Starts a guest and watches it. One supervisor can start any number.
///
/// ```no_run
/// use guestwire_host::{ActivityKind, Supervisor, Update, protocol::Format};
/// use std::time::Duration;
///
/// # async fn host(command: tokio::process::Command) -> std::io::Result<()> {
/// let mut guest = Supervisor::new(Format::Compose).with_timeout(Duration::from_secs(600)).spawn(command)?;
/// while let Some(update) = guest.next().await {
///     match update {
///         Update::Activity(activity) => println!("{:?}", activity.kind),
///         Update::Finished(outcome) => println!("{}: {}", outcome.status, outcome.reason),
///         _ => {}
///     }
/// }
/// # Ok(()) }
/// ```
///
/// - Both pipes are read from the start. A host that falls behind slows the guest down; nothing queues without bound.
/// - Stopping a guest is SIGTERM to its process group, the [grace](Self::with_grace) period, then SIGKILL.
/// - When the guest exits, its pipes are [drained](Self::with_drain) for a bounded time, and what
///   is left of its group is stopped. A guest that stays after its ending is stopped after the same time.
///
/// Off Unix there are no process groups: the guest alone is killed, at once.
#[derive(Debug, Clone)]
pub struct Supervisor {
    decoder: Decoder<Format>,
    limits: Limits,
    thyme_phase: ThymePhase,
    pipes_stdin: bool,
    cancels_on_interrupt: bool,
}

#[derive(Debug, Clone, Copy)]
struct Limits {
    timeout: Option<Duration>,
    idle_timeout: Option<Duration>,
    grace: Duration,
    drain: Duration,
}

impl Supervisor {
    /// A supervisor for a format, or for a [`Decoder`] that has options set. It has no time limit.
    pub fn new<F: WireFormat>(decoder: impl Into<Decoder<F>>) -> Self {
        let limits = Limits {
            timeout: None,
            idle_timeout: None,
            grace: Duration::from_secs(5),
            drain: Duration::from_secs(2),
        };
        Self {
            decoder: decoder.into().into_any(),
            limits,
            thyme_phase: ThymePhase::Run,
            pipes_stdin: false,
            cancels_on_interrupt: false,
        }
    }

    /// Stops the guest this long after its start.
    #[must_use]
    pub fn with_timeout(mut self, timeout: impl Into<Option<Duration>>) -> Self {
        self.limits.timeout = timeout.into();
        self
    }

    /// Stops the guest once it has written no record or line of text for this long.
    ///
    /// Pings and blank lines do not count as output. Time spent waiting for the host does not count as silence.
    #[must_use]
    pub fn with_idle_timeout(mut self, timeout: impl Into<Option<Duration>>) -> Self {
        self.limits.idle_timeout = timeout.into();
        self
    }

    /// Sets the time between SIGTERM and SIGKILL. The default is 5 s.
    #[must_use]
    pub fn with_grace(mut self, grace: Duration) -> Self {
        self.limits.grace = grace;
        self
    }

    /// Sets how long the pipes may stay open after the guest's exit, and how long the guest may stay
    /// after its ending. The default is 2 s; raise it for a guest that pauses between runs.
    #[must_use]
    pub fn with_drain(mut self, drain: Duration) -> Self {
        self.limits.drain = drain;
        self
    }

    /// See [`Tracker::with_thyme_phase`].
    #[must_use]
    pub fn with_thyme_phase(self, thyme_phase: ThymePhase) -> Self {
        Self { thyme_phase, ..self }
    }

    /// Gives the guest a pipe for stdin, to be had from [`Guest::take_stdin`]. Otherwise its stdin is empty.
    #[must_use]
    pub fn with_stdin(self, pipes_stdin: bool) -> Self {
        Self { pipes_stdin, ..self }
    }

    /// Cancels the guest when the host gets Ctrl-C, SIGTERM or SIGQUIT, or SIGHUP while one of
    /// its standard streams is a terminal.
    /// In a group of its own, the guest would not get those signals.
    ///
    /// It is off by default, since from then on those signals no longer end the host's process.
    #[must_use]
    pub fn with_cancel_on_interrupt(self, cancels_on_interrupt: bool) -> Self {
        Self { cancels_on_interrupt, ..self }
    }

    /// Starts `command`, with its stdin, stdout, stderr and process group set by the supervisor.
    ///
    /// # Errors
    ///
    /// If the program cannot be started.
    ///
    /// # Panics
    ///
    /// Outside a tokio runtime that has I/O and time enabled.
    pub fn spawn(&self, command: impl Into<Command>) -> io::Result<Guest> {
        let interrupt = self.interrupt()?;
        let mut command = command.into();
        command.stdin(if self.pipes_stdin { Stdio::piped() } else { Stdio::null() });
        let (process, stdin, stdout, stderr) = Process::spawn(command)?;
        let pipes = Pipes::new(self.pipe(stdout), Some(self.pipe(stderr)));
        Ok(Driver::start(
            self.tracker().with_both_pipes(true),
            self.limits,
            pipes,
            Some((process, stdin)),
            interrupt,
        ))
    }

    /// Watches a stream that no child process writes, such as the body of an HTTP response.
    /// To stop it is to drop `source`.
    ///
    /// # Errors
    ///
    /// If it is to [cancel on an interrupt](Self::with_cancel_on_interrupt), and cannot listen for one.
    ///
    /// # Panics
    ///
    /// As [`spawn`](Self::spawn).
    pub fn read(&self, source: impl AsyncRead + Send + 'static) -> io::Result<Guest> {
        Ok(Driver::start(
            self.tracker(),
            self.limits,
            Pipes::new(self.pipe(source), None),
            None,
            self.interrupt()?,
        ))
    }

    pub(crate) fn format(&self) -> Format {
        self.decoder.format()
    }

    pub(crate) fn drain(&self) -> Duration {
        self.limits.drain
    }

    fn pipe(&self, source: impl AsyncRead + Send + 'static) -> ItemPipe {
        ItemPipe::new(self.decoder.clone(), Box::pin(source))
    }

    fn tracker(&self) -> Tracker {
        Tracker::new(self.format()).with_thyme_phase(self.thyme_phase)
    }

    fn interrupt(&self) -> io::Result<process::Interrupt> {
        if self.cancels_on_interrupt {
            process::interrupt()
        } else {
            Ok(Box::pin(std::future::pending()))
        }
    }
}
