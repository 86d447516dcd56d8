//! Setting up a client.

use std::pin::Pin;
use std::process::Stdio;
use std::task::{Context, Poll};
use std::{fmt, io};

use guestwire_protocol::Format;
use guestwire_protocol::pi::ui;
use tokio::sync::mpsc;

use super::answers::{DialogAnswer, answer_in_task};
use super::client::Client;
use crate::machine::{Machine, SessionOptions};
use crate::model::Update;
use crate::rt::connection::Connection;
use crate::rt::guest::QUEUE;
use crate::rt::link::Link;
use crate::rt::session::{Event, Hooks, Listener, Session};
use crate::rt::supervisor::Supervisor;

/// Sets up a [`Client`].
#[must_use]
pub struct Builder {
    supervisor: Supervisor,
    hooks: Hooks,
}

impl Client {
    /// A builder with a default [`Supervisor`], which cancels every dialog.
    pub fn builder() -> Builder {
        // The channel has no receiver, so it drops every update.
        let listener: Listener = mpsc::channel(1).0;
        let hooks =
            Hooks { on_update: None, on_request: Some(Box::new(drop)), listener: Some(listener) };
        Builder { supervisor: Supervisor::new(Format::Pi), hooks }
    }
}

impl Builder {
    /// Runs Pi with the limits of this supervisor, which must be for [`Format::Pi`]. Its idle
    /// timeout does not run while Pi waits for a prompt, or for the answer to a dialog.
    pub fn with_supervisor(self, supervisor: Supervisor) -> Self {
        Self { supervisor, ..self }
    }

    /// Shows `observe` every update, ahead of any call that the update completes. It must not block.
    pub fn on_update(mut self, observe: impl FnMut(&Update) + Send + 'static) -> Self {
        self.hooks.on_update = Some(Box::new(observe));
        self
    }

    /// Returns a stream of every update. It replaces any stream that an earlier call returned.
    ///
    /// While the stream is not read, Pi is held back and no prompt completes. So read it from another
    /// task, or beside the calls, or drop it.
    pub fn updates(&mut self) -> Updates {
        let (sender, receiver) = mpsc::channel(QUEUE);
        self.hooks.listener = Some(sender);
        Updates(receiver)
    }

    /// Answers the dialogs of Pi's extensions. Otherwise each is cancelled at once, so that none blocks a run.
    ///
    /// The future is dropped if Pi stops waiting for it: at the dialog's own timeout, or at an abort.
    pub fn on_dialog<F>(mut self, mut answer: impl FnMut(ui::Request) -> F + Send + 'static) -> Self
    where
        F: Future<Output = DialogAnswer> + Send + 'static,
    {
        self.hooks.on_request = Some(Box::new(move |request| answer_in_task(request, &mut answer)));
        self
    }

    /// Starts `command`, which must run Pi with `--mode rpc`.
    ///
    /// # Errors
    ///
    /// As [`Supervisor::spawn`], and if the supervisor is for another format.
    ///
    /// # Panics
    ///
    /// As [`Supervisor::spawn`].
    pub fn spawn(self, command: impl Into<tokio::process::Command>) -> io::Result<Client> {
        let mut command = command.into();
        command.stdin(Stdio::piped());
        self.start(|| Link::spawn(command))
    }

    /// Drives a Pi that something else started with `--mode rpc`.
    ///
    /// # Errors
    ///
    /// As [`Supervisor::attach`], and if the connection has no stdin or the supervisor is for another format.
    ///
    /// # Panics
    ///
    /// As [`Supervisor::spawn`].
    pub fn attach(self, connection: Connection) -> io::Result<Client> {
        self.start(|| Link::attach_with_stdin(connection))
    }

    fn start(self, link: impl FnOnce() -> io::Result<Link>) -> io::Result<Client> {
        self.supervisor.check_format(Format::Pi)?;
        let driver = self.supervisor.drive(link, |follower, limits, wiring| {
            // Pi's ids need only differ within one process.
            Machine::session_without_handshake(follower, limits, wiring, SessionOptions::new(0))
        })?;
        Ok(Client(Session::start(driver, self.hooks)))
    }
}

impl fmt::Debug for Builder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Builder").field("supervisor", &self.supervisor).finish_non_exhaustive()
    }
}

/// A client's updates: a `Stream` that ends with [`Update::Finished`]. Dropping it leaves Pi running.
#[derive(Debug)]
pub struct Updates(mpsc::Receiver<Event>);

impl Updates {
    /// The next update, or `None` after the last. It is safe to use in `select!`.
    pub async fn next(&mut self) -> Option<Update> {
        self.0.recv().await?.into_update().ok()
    }
}

impl futures_core::Stream for Updates {
    type Item = Update;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Update>> {
        self.0.poll_recv(context).map(|event| event?.into_update().ok())
    }
}
