//! A child process and an attached guest, as one thing.

use std::future::pending;
use std::io;
use std::process::Stdio;

use tokio::process::Command;

use super::connection::{Boxed, Connection, Stopper, Writer};
use super::process::Process;
use super::reader::Reader;
use crate::model::Exit;
use crate::model::PerPipe;
use crate::watch::{Action, Event, StdinKind, Transport};

pub struct Link {
    pub readers: PerPipe<Option<Reader>>,
    pub stdin: Option<Writer>,
    pub stdin_kind: StdinKind,
    pub control: Control,
}

impl Link {
    /// `command` says what its stdin is.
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
        let stdin_kind = if stdin.is_some() { StdinKind::Open } else { StdinKind::Closed };
        let control = Control::Child(Box::new(process));
        Ok(Self { readers: PerPipe { stdout, stderr }, stdin, stdin_kind, control })
    }

    pub fn attach(connection: Connection) -> Self {
        let Connection { stdout, stderr, stdin, exit, stop } = connection;
        let stdin_kind = if stdin.is_some() { StdinKind::Open } else { StdinKind::Elsewhere };
        let control = Control::Attached { exit, stop, is_released: false };
        let readers = PerPipe {
            stdout: Some(Reader::Attached(stdout)),
            stderr: stderr.map(Reader::Attached),
        };
        Self { readers, stdin, stdin_kind, control }
    }

    /// Says whether the guest does nothing until it gets a command on stdin.
    pub fn awaiting_command(mut self, awaits: bool) -> Self {
        if awaits && self.stdin.is_some() {
            self.stdin_kind = StdinKind::AwaitsCommand;
        }
        self
    }
}

/// How a guest is stopped, and its exit heard of.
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

    /// An exit that has happened, though the runtime has not heard of it.
    pub fn take_exit(&mut self) -> Option<Event<'static>> {
        if let Self::Child(process) = self { process.take_exit() } else { None }
    }

    /// It is safe to use in `select!`.
    pub async fn next_event(&mut self) -> Event<'static> {
        match self {
            Self::Child(process) => process.next_event().await,
            Self::Attached { exit, is_released, .. } => {
                if std::mem::take(is_released) {
                    return Event::CleanedUp { left_behind: false };
                }
                let Some(waiting) = exit else { return pending().await };
                let event = Event::Exited(waiting.await);
                *exit = None;
                event
            }
        }
    }
}
