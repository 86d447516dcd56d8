//! Naming an agent, and setting up its session.

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use guestwire_protocol::Format;
use tokio::process::Command;

use super::handle::Session;
use super::task::Hooks;
use crate::machine::{CallError, Machine, SessionOptions, session_arguments};
use crate::model::Budget;
use crate::rt::connection::Connection;
use crate::rt::link::Link;
use crate::rt::supervisor::{Supervisor, invalid};

/// An agent to hold a session with: its format, and a command that starts it or a connection to it.
#[derive(Debug)]
pub struct Agent {
    format: Format,
    endpoint: Endpoint,
}

#[derive(Debug)]
enum Endpoint {
    Command(Box<Command>),
    Connection(Connection),
}

impl Agent {
    /// Claude Code. See [`new`](Self::new).
    pub fn claude(command: impl Into<Command>) -> Self {
        Self::new(Format::Claude, command)
    }

    /// Pi. See [`new`](Self::new).
    pub fn pi(command: impl Into<Command>) -> Self {
        Self::new(Format::Pi, command)
    }

    /// Any agent that speaks ACP. `command` must start it in that mode, as `gemini --acp` does.
    pub fn acp(command: impl Into<Command>) -> Self {
        Self::new(Format::Acp, command)
    }

    /// Codex, through its app-server. See [`new`](Self::new).
    pub fn codex(command: impl Into<Command>) -> Self {
        Self::new(Format::CodexApp, command)
    }

    /// An agent that `command` starts. The [arguments that a session needs](session_arguments) are added after its own.
    pub fn new(format: Format, command: impl Into<Command>) -> Self {
        Self { format, endpoint: Endpoint::Command(Box::new(command.into())) }
    }

    /// An agent that something else has started with
    /// [the arguments that a session needs](session_arguments), such as one in a remote sandbox.
    /// The connection must have a stdin.
    pub fn attached(format: Format, connection: Connection) -> Self {
        Self { format, endpoint: Endpoint::Connection(connection) }
    }
}

/// Sets up a [`Session`].
#[derive(Debug)]
#[must_use]
pub struct Builder {
    agent: Agent,
    supervisor: Supervisor,
    resume: Option<String>,
    folder: Option<String>,
}

impl Session {
    /// A builder for a new session with no limits.
    pub fn builder(agent: Agent) -> Builder {
        Builder { supervisor: Supervisor::new(agent.format), agent, resume: None, folder: None }
    }
}

impl Builder {
    /// Resumes an earlier session, by its [`id`](Session::id). An attached agent must have been
    /// started with the [arguments](session_arguments) for that id.
    pub fn with_resume(self, id: impl Into<String>) -> Self {
        Self { resume: Some(id.into()), ..self }
    }

    /// Tells Codex or an ACP agent which folder to work in, as an absolute path on its own machine.
    /// The default is the command's working directory. An attached ACP agent has no default, and
    /// needs this.
    pub fn with_folder(self, folder: impl Into<String>) -> Self {
        Self { folder: Some(folder.into()), ..self }
    }

    /// Takes every setting from `supervisor`, which must be for the agent's format. The setters
    /// below are shorthand for the supervisor's own.
    pub fn with_supervisor(self, supervisor: Supervisor) -> Self {
        Self { supervisor, ..self }
    }

    /// Stops the agent this long after its start. See [`PromptBuilder::with_timeout`](super::PromptBuilder::with_timeout) for one turn.
    pub fn with_timeout(self, timeout: impl Into<Option<Duration>>) -> Self {
        Self { supervisor: self.supervisor.with_timeout(timeout), ..self }
    }

    /// Stops the agent once it has been silent for this long. Time spent waiting for a prompt or an
    /// answer does not count.
    pub fn with_idle_timeout(self, timeout: impl Into<Option<Duration>>) -> Self {
        Self { supervisor: self.supervisor.with_idle_timeout(timeout), ..self }
    }

    /// Stops the agent once all turns together have spent more than this. For a resumed session, see [`Budget::with_spent`].
    pub fn with_budget(self, budget: Budget) -> Self {
        Self { supervisor: self.supervisor.with_budget(budget), ..self }
    }

    /// Keeps the agent's input and output as a [recording](Supervisor::with_recording).
    pub fn with_recording(self, prefix: impl Into<PathBuf>) -> Self {
        Self { supervisor: self.supervisor.with_recording(prefix), ..self }
    }

    /// Starts the agent, or attaches to it, and waits until it takes prompts.
    ///
    /// # Errors
    ///
    /// As [`Supervisor::spawn`], if no session can drive the format, and if the agent fails its
    /// handshake. The error's source is then a [`CallError`], which has the outcome of an agent that is gone.
    ///
    /// # Panics
    ///
    /// As [`Supervisor::spawn`].
    pub async fn spawn(self) -> io::Result<Session> {
        let Self { agent: Agent { format, endpoint }, supervisor, resume, mut folder } = self;
        let mut arguments = session_arguments(format, resume.as_deref()).map_err(invalid)?;
        supervisor.check_format(format)?;
        if let Endpoint::Command(command) = &endpoint {
            let command = command.as_std();
            // Callers tend to pass `app-server` themselves, and the subcommand must not be given twice.
            if format == Format::CodexApp {
                arguments.retain(|added| command.get_args().all(|own| own != added.as_str()));
            }
            let own_folder = std::path::absolute(command.get_current_dir().unwrap_or(".".as_ref()));
            folder = folder.or_else(|| own_folder.ok()?.into_os_string().into_string().ok());
        }
        let link = || match endpoint {
            Endpoint::Command(mut command) => {
                command.args(arguments).stdin(Stdio::piped());
                Link::spawn(*command)
            }
            Endpoint::Connection(connection) => Link::attach_with_stdin(connection),
        };
        let options = SessionOptions { resume, folder, ..SessionOptions::new(random()) };
        let driver = supervisor.drive(link, |follower, limits, wiring| {
            Machine::session(follower, limits, wiring, options)
        })?;
        let session = Session::start(driver, Hooks::default());
        session.handshake().await.map_err(|error| io::Error::other(HandshakeError(error)))?;
        Ok(session)
    }
}

/// The standard library seeds each `RandomState` from the system.
fn random() -> u128 {
    let state = RandomState::new();
    u128::from(state.hash_one(0)) << 64 | u128::from(state.hash_one(1))
}

/// A failed handshake. Its message has the last line of stderr, where an agent that cannot start
/// says why.
#[derive(Debug)]
struct HandshakeError(CallError);

impl std::fmt::Display for HandshakeError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("the session did not begin")?;
        let CallError::Gone(outcome) = &self.0 else { return Ok(()) };
        let stderr = [outcome.stderr.head(), outcome.stderr.tail()].concat();
        match stderr.trim_end().lines().next_back() {
            Some(line) => write!(f, ": {line}"),
            None => Ok(()),
        }
    }
}

impl std::error::Error for HandshakeError {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(&self.0)
    }
}
