//! One interface to a guest's pipes and controls, whether it is a child process or attached.

use std::future::pending;
use std::io;
use std::process::Stdio;

use tokio::process::Command;

use super::connection::{Boxed, Connection, Stopper, Writer};
use super::process::Process;
use super::reader::Reader;
use crate::machine::{Action, Input, StdinState, Transport, Wiring};
use crate::model::{Exit, PerPipe};

pub struct Link {
    pub readers: PerPipe<Option<Reader>>,
    pub stdin: Option<Writer>,
    pub stdin_state: StdinState,
    pub control: Control,
}

impl Link {
    /// Starts `command` with stdout and stderr piped. The caller has configured its stdin.
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        let spawned = Process::spawn(command.stdout(Stdio::piped()).stderr(Stdio::piped()));
        let mut process = spawned.map_err(|error| {
            let program = command.as_std().get_program().display();
            io::Error::new(error.kind(), format!("cannot start {program}: {error}"))
        })?;
        let child = &mut process.child;
        let stdout = child.stdout.take().map(Reader::Stdout);
        let stderr = child.stderr.take().map(Reader::Stderr);
        let stdin = child.stdin.take().map(|pipe| Box::pin(pipe) as Writer);
        let stdin_state = if stdin.is_some() { StdinState::Open } else { StdinState::Closed };
        let control = Control::Child(Box::new(process));
        Ok(Self { readers: PerPipe { stdout, stderr }, stdin, stdin_state, control })
    }

    pub fn attach(connection: Connection) -> Self {
        let Connection { stdout, stderr, stdin, exit, stop } = connection;
        let stdin_state = if stdin.is_some() { StdinState::Open } else { StdinState::Elsewhere };
        let control = Control::Attached { exit, stop, is_released: false };
        let readers = PerPipe {
            stdout: Some(Reader::Attached(stdout)),
            stderr: stderr.map(Reader::Attached),
        };
        Self { readers, stdin, stdin_state, control }
    }

    pub fn attach_with_stdin(connection: Connection) -> io::Result<Self> {
        let why = "the connection has no stdin, which the agent takes its commands from";
        let has_stdin = connection.stdin.is_some();
        has_stdin
            .then(|| Self::attach(connection))
            .ok_or(io::Error::new(io::ErrorKind::InvalidInput, why))
    }

    pub fn wiring(&self) -> Wiring {
        let (transport, has_stderr) = (self.control.transport(), self.readers.stderr.is_some());
        Wiring { transport, has_stderr, stdin: self.stdin_state }
    }

    /// Says whether the guest does nothing until it gets a command on stdin.
    pub fn awaiting_command(mut self, awaits: bool) -> Self {
        if awaits && self.stdin.is_some() {
            self.stdin_state = StdinState::AwaitsCommand;
        }
        self
    }
}

/// How a guest is stopped, and how its exit is reported.
pub enum Control {
    Child(Box<Process>),
    Attached { exit: Option<Boxed<Option<Exit>>>, stop: Option<Stopper>, is_released: bool },
}

impl Control {
    pub fn transport(&self) -> Transport {
        match self {
            Self::Child(_) => Transport::Child,
            Self::Attached { exit, stop, .. } => {
                Transport::Attached { reports_exit: exit.is_some(), can_stop: stop.is_some() }
            }
        }
    }

    pub fn process_id(&self) -> Option<u32> {
        if let Self::Child(process) = self { process.child.id() } else { None }
    }

    pub fn perform(&mut self, action: Action) {
        match (self, action) {
            (Self::Child(process), action) => process.perform(action),
            (Self::Attached { stop, .. }, Action::Signal(signal)) => {
                if let Some(stop) = stop {
                    tokio::spawn(stop(signal));
                }
            }
            (Self::Attached { exit, is_released, .. }, Action::CleanUp(_)) => {
                *exit = None;
                *is_released = true;
            }
        }
    }

    pub fn on_output(&mut self) {
        if let Self::Child(process) = self {
            process.on_output();
        }
    }

    /// An exit that has happened, though the runtime has not reported it yet.
    pub fn take_exit(&mut self) -> Option<Input<'static>> {
        if let Self::Child(process) = self { process.take_exit() } else { None }
    }

    /// Waits for the guest's exit, its suspension or the end of its clean-up. It is safe to use in
    /// `select!`.
    pub async fn next_input(&mut self) -> Input<'static> {
        match self {
            Self::Child(process) => process.next_input().await,
            Self::Attached { exit, is_released, .. } => {
                if std::mem::take(is_released) {
                    return Input::CleanedUp { left_behind: false };
                }
                let Some(waiting) = exit else { return pending().await };
                let input = Input::Exited(waiting.await);
                *exit = None;
                input
            }
        }
    }
}
