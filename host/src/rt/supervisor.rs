//! The settings that guests are supervised by.

use std::io;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use guestwire_codecs::Decoder;
use guestwire_protocol::internal::declaration;
use guestwire_protocol::{Format, FormatOption, WireFormat};
use tokio::io::AsyncRead;
use tokio::process::Command;

use super::connection::Connection;
use super::driver::{Driver, Extras};
use super::guest::Guest;
use super::interrupt::interrupt_signal;
use super::link::Link;
use super::recording::Recording;
use crate::follow::Follower;
use crate::machine::{CallError, Limits, Machine, Wiring};
use crate::model::{Budget, Usage};

/// Starts a guest, or attaches to one, and watches it. One supervisor can start any number.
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
/// - Stopping a guest is SIGTERM to its process group and, on Linux, to all else that it started, the [grace](Self::with_grace) period, then SIGKILL.
/// - When the guest exits, its pipes are [drained](Self::with_drain) for a bounded time, and what
///   is left of its group is stopped. A guest that stays after its ending is stopped after the same time.
/// - If the host's process is killed, a small `/bin/sh` that it started stops the groups of its guests.
///
/// Off Unix there are no process groups: the guest alone is killed, at once.
#[derive(Debug, Clone)]
pub struct Supervisor {
    /// This follower is never fed. Each guest's follower is a copy of it.
    follower: Follower,
    limits: Limits,
    pipes_stdin: bool,
    cancels_on_interrupt: bool,
    recording: Option<PathBuf>,
}

impl Supervisor {
    /// A supervisor for a format, or for a [`Decoder`] that has options set. It has no time limit.
    pub fn new<F: WireFormat>(decoder: impl Into<Decoder<F>>) -> Self {
        Self::following(Follower::new(decoder))
    }

    /// A supervisor that reads each guest with a copy of `follower`. The follower must not have
    /// been fed.
    ///
    /// With [`Follower::detecting`], output is plain text until a record shows its format. A guest is
    /// then stopped at once if that format does not report what its budget limits.
    pub fn following(mut follower: Follower) -> Self {
        follower.begin(follower.format());
        Self {
            follower,
            limits: Limits::default(),
            pipes_stdin: false,
            cancels_on_interrupt: false,
            recording: None,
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
    /// Pings and blank lines do not count as output. The timeout does not run while the guest
    /// waits: for a slow host, through a back-off that it announced, for the answer to a question,
    /// or for its next prompt.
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

    /// See [`Follower::with_options`](crate::Follower::with_options).
    #[must_use]
    pub fn with_options(self, options: impl IntoIterator<Item: Into<FormatOption>>) -> Self {
        Self { follower: self.follower.with_options(options), ..self }
    }

    /// Gives the guest a pipe for stdin, which [`Guest::take_stdin`] hands out. Otherwise its stdin
    /// is empty.
    #[must_use]
    pub fn with_stdin(self, pipes_stdin: bool) -> Self {
        Self { pipes_stdin, ..self }
    }

    /// Cancels the guest when the host gets Ctrl-C, SIGTERM or SIGQUIT, or SIGHUP while one of its
    /// standard streams is a terminal. The guest has its own process group, so it does not get
    /// those signals from the terminal.
    ///
    /// It is off by default, since from then on those signals no longer end the host's process.
    #[must_use]
    pub fn with_cancel_on_interrupt(self, cancels_on_interrupt: bool) -> Self {
        Self { cancels_on_interrupt, ..self }
    }

    /// Stops the guest once its runs together have spent more than `budget`.
    ///
    /// Starting a guest fails if its format does not report what the budget limits.
    #[must_use]
    pub fn with_budget(mut self, budget: Budget) -> Self {
        self.limits.budget = budget;
        self
    }

    /// See [`Follower::with_earlier_usage`](crate::Follower::with_earlier_usage).
    #[must_use]
    pub fn with_earlier_usage(self, usage: Usage) -> Self {
        Self { follower: self.follower.with_earlier_usage(usage), ..self }
    }

    /// Keeps a guest's raw output in `PREFIX.stdout` and `PREFIX.stderr`, what the host sent and did in
    /// `PREFIX.stdin`, and how the guest ended in `PREFIX.exit`.
    ///
    /// Each guest that starts replaces the files. Starting one fails if they cannot be made. A
    /// later failure to write is an error of the current run, and [`Guest::take_recording_error`]
    /// returns it.
    #[must_use]
    pub fn with_recording(self, prefix: impl Into<PathBuf>) -> Self {
        Self { recording: Some(prefix.into()), ..self }
    }

    /// Starts `command`, with its stdin, stdout, stderr and process group set by the supervisor.
    ///
    /// # Errors
    ///
    /// If the program cannot be started, the budget cannot be measured or the recording cannot be made.
    ///
    /// # Panics
    ///
    /// Outside a tokio runtime that has I/O and time enabled.
    pub fn spawn(&self, command: impl Into<Command>) -> io::Result<Guest> {
        let mut command = command.into();
        command.stdin(if self.pipes_stdin { Stdio::piped() } else { Stdio::null() });
        let awaits = awaits_command(self.format(), &command);
        self.supervise(|| Ok(Link::spawn(command)?.awaiting_command(awaits)))
    }

    /// Watches a guest that something else started, such as one in a remote sandbox.
    ///
    /// # Errors
    ///
    /// If the budget cannot be measured, the recording cannot be made, or the handlers for
    /// [`with_cancel_on_interrupt`](Self::with_cancel_on_interrupt) cannot be installed.
    ///
    /// # Panics
    ///
    /// As [`spawn`](Self::spawn).
    pub fn attach(&self, connection: Connection) -> io::Result<Guest> {
        self.supervise(|| Ok(Link::attach(connection)))
    }

    /// Watches a stream that no child process writes, such as the body of an HTTP response.
    /// Stopping the guest drops `source`.
    ///
    /// # Errors
    ///
    /// As [`attach`](Self::attach).
    ///
    /// # Panics
    ///
    /// As [`spawn`](Self::spawn).
    pub fn read(&self, source: impl AsyncRead + Send + 'static) -> io::Result<Guest> {
        self.attach(Connection::new(source))
    }

    fn supervise(&self, link: impl FnOnce() -> io::Result<Link>) -> io::Result<Guest> {
        self.drive(link, |follower, limits, wiring| Ok(Machine::new(follower, limits, wiring)))
            .map(Guest::start)
    }

    pub(super) fn check_format(&self, format: Format) -> io::Result<()> {
        match self.format() == Some(format) {
            true => Ok(()),
            false => Err(invalid(format!("the supervisor is not for the format `{format}`"))),
        }
    }

    fn format(&self) -> Option<Format> {
        self.follower.format()
    }

    /// Calls `link` only when the settings are known to work, so that no guest is started in vain.
    pub(super) fn drive(
        &self,
        link: impl FnOnce() -> io::Result<Link>,
        machine: impl FnOnce(Follower, Limits, Wiring) -> Result<Machine, CallError>,
    ) -> io::Result<Driver> {
        let mut follower = self.follower.clone();
        follower.engine.set_budget(self.limits.budget);
        if let Some(why) = follower.engine.unmeasured_budget() {
            return Err(invalid(why));
        }
        let mut extras = Extras {
            recording: self.recording.as_deref().map(Recording::open).transpose()?,
            interrupt: self.cancels_on_interrupt.then(interrupt_signal).transpose()?,
        };
        let link = link()?;
        if let Some(recording) = &mut extras.recording {
            recording.begin()?;
            follower = follower.with_recording();
        }
        let machine = machine(follower, self.limits, link.wiring()).map_err(invalid)?;
        Ok(Driver::new(machine, link, extras))
    }
}

pub fn invalid(why: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, why)
}

/// Whether `command` starts a guest that waits for a command on stdin. Such a guest writes nothing
/// until then, so only its arguments can show this.
fn awaits_command(format: Option<Format>, command: &Command) -> bool {
    let formats = if format.is_some() { format.as_slice() } else { Format::ALL };
    let arguments: Vec<_> = command.as_std().get_args().collect();
    formats.iter().filter_map(|format| declaration(*format).command_flag).any(|[option, value]| {
        arguments.windows(2).any(|pair| pair == [option, value])
            || arguments.contains(&format!("{option}={value}").as_ref())
    })
}
