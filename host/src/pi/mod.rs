//! A client for Pi's RPC mode.
//!
//! ```no_run
//! use guestwire_host::pi::{Client, Prompted};
//! use guestwire_host::protocol::pi::rpc::{GetSessionStats, Prompt};
//!
//! # async fn host() -> Result<(), Box<dyn std::error::Error>> {
//! let mut command = tokio::process::Command::new("pi");
//! command.args(["--mode", "rpc"]);
//! let pi = Client::builder().on_update(|update| println!("{update:?}")).spawn(command)?;
//!
//! if let Prompted::Ran(outcome) = pi.prompt(Prompt::new("Count the bolts.")).await? {
//!     println!("{}: {:?}", outcome.status, outcome.text);
//! }
//! println!("{:?}", pi.call(GetSessionStats::new()).await?);
//! pi.close().await;
//! # Ok(()) }
//! ```

mod router;

use std::pin::Pin;
use std::sync::Arc;
use std::{fmt, io};

use guestwire_protocol::Format;
use guestwire_protocol::pi::rpc::{Prompt, Request, RequestId};
use guestwire_protocol::pi::{Command, Response, ui};
use tokio::sync::{mpsc, oneshot, watch};

use crate::{Canceller, Outcome, Supervisor, Update};
use router::{Call, Message, Router};

type OnUpdate = Box<dyn FnMut(&Update) + Send>;
type OnDialog =
    Box<dyn FnMut(ui::Request) -> Pin<Box<dyn Future<Output = DialogAnswer> + Send>> + Send>;

/// Sets up a [`Client`].
#[must_use]
pub struct Builder {
    supervisor: Supervisor,
    on_update: OnUpdate,
    on_dialog: OnDialog,
}

impl Builder {
    /// Runs Pi under this supervisor, for its limits. It must be for [`Format::Pi`].
    /// Its idle timeout does not run while Pi waits for the next prompt.
    pub fn with_supervisor(self, supervisor: Supervisor) -> Self {
        Self { supervisor, ..self }
    }

    /// Shows `observe` every update, ahead of any call that the update completes. It must not block.
    pub fn on_update(self, observe: impl FnMut(&Update) + Send + 'static) -> Self {
        Self { on_update: Box::new(observe), ..self }
    }

    /// Answers the dialogs of Pi's extensions. Otherwise each is cancelled at once, so that none blocks a run.
    pub fn on_dialog<F>(self, mut answer: impl FnMut(ui::Request) -> F + Send + 'static) -> Self
    where
        F: Future<Output = DialogAnswer> + Send + 'static,
    {
        Self { on_dialog: Box::new(move |request| Box::pin(answer(request))), ..self }
    }

    /// Starts `command`, which must run Pi with `--mode rpc`.
    ///
    /// # Errors
    ///
    /// If the program cannot be started, or the supervisor is for another format.
    ///
    /// # Panics
    ///
    /// As [`Supervisor::spawn`].
    pub fn spawn(self, command: impl Into<tokio::process::Command>) -> io::Result<Client> {
        if self.supervisor.format() != Format::Pi {
            return Err(io::Error::new(
                io::ErrorKind::InvalidInput,
                "the supervisor is not for the format `pi`",
            ));
        }
        let drain = self.supervisor.drain();
        let guest = self.supervisor.with_stdin(true).spawn(command)?;
        let canceller = guest.canceller();
        let (messages, finished) = Router::start(guest, drain, self.on_update, self.on_dialog);
        Ok(Client { messages, finished, canceller })
    }
}

impl fmt::Debug for Builder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Builder").field("supervisor", &self.supervisor).finish_non_exhaustive()
    }
}

/// A running Pi. Calls can overlap, as an abort does with its prompt. Dropping the last clone cancels Pi.
///
/// A call waits for as long as Pi takes, and fails as soon as Pi is gone.
#[derive(Debug, Clone)]
pub struct Client {
    messages: mpsc::Sender<Message>,
    finished: watch::Receiver<Option<Arc<Outcome>>>,
    canceller: Canceller,
}

impl Client {
    /// A builder with a default [`Supervisor`], which cancels every dialog.
    pub fn builder() -> Builder {
        let on_dialog: OnDialog = Box::new(|_| Box::pin(async { DialogAnswer::Cancel }));
        Builder { supervisor: Supervisor::new(Format::Pi), on_update: Box::new(|_| {}), on_dialog }
    }

    /// Sends a command under an id of the client's own, and gives its response's data, if that has any.
    ///
    /// # Errors
    ///
    /// If Pi refuses the command, its response cannot be read, or it is gone.
    pub async fn call<R: Request>(&self, request: R) -> Result<Option<R::Data>, CallError> {
        let response =
            self.ask(|reply| Call::Command(Box::new(|id| request.into_command(id)), reply)).await?;
        let data_is_ill_typed = guestwire_protocol::WireForm::drift(&response)
            .iter()
            .any(|drift| drift.pointer == "/data");
        R::reply(response)
            .filter(|_| !data_is_ill_typed)
            .map(|reply| reply.data)
            .ok_or(CallError::Unreadable)
    }

    /// Sends a prompt, and waits until its run has settled: after every retry and compaction.
    ///
    /// A prompt that is queued into a run gets that run's outcome. A failed run is an outcome, not an error.
    /// Pi before 0.80.4 does not say when a run has settled, so there the client asks for its state.
    ///
    /// # Errors
    ///
    /// As [`call`](Self::call), except that a run which Pi's death cuts short still has its outcome.
    pub async fn prompt(&self, prompt: Prompt) -> Result<Prompted, CallError> {
        self.ask(|reply| Call::Prompt(prompt, reply)).await
    }

    /// Stops Pi's process. To stop only its run, [`call`](Self::call) [`Abort`](guestwire_protocol::pi::rpc::Abort).
    pub fn cancel(&self) {
        self.canceller.cancel();
    }

    /// Closes Pi's stdin, waits until it is gone, and gives its last run's outcome with the exit and stderr.
    /// If Pi has not exited after the supervisor's drain time, it is cancelled.
    pub async fn close(self) -> Arc<Outcome> {
        _ = self.messages.send(Message::Close).await;
        self.outcome().await
    }

    async fn ask<T>(
        &self,
        call: impl FnOnce(oneshot::Sender<Result<T, CallError>>) -> Call,
    ) -> Result<T, CallError> {
        let (reply, replied) = oneshot::channel();
        _ = self.messages.send(Message::Call(call(reply))).await;
        match replied.await {
            Ok(result) => result,
            Err(_) => Err(CallError::Gone(self.outcome().await)),
        }
    }

    async fn outcome(&self) -> Arc<Outcome> {
        let outcome = self
            .finished
            .clone()
            .wait_for(Option::is_some)
            .await
            .ok()
            .and_then(|outcome| outcome.clone());
        // There is none only if a callback panicked, or the runtime was shut down.
        outcome.unwrap_or_else(|| crate::Tracker::new(Format::Pi).finish(None).1)
    }
}

/// What became of a prompt.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Prompted {
    /// It started or joined a run, which ended like this.
    Ran(Arc<Outcome>),
    /// An extension took it, as with a slash command, and no run followed.
    Handled,
}

/// The host's answer to an extension's dialog.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum DialogAnswer {
    /// For `select`, `input` and `editor`.
    Value(String),
    /// For `confirm`.
    Confirmed(bool),
    /// For any: the user gives no answer.
    Cancel,
}

/// Why a call has no result.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum CallError {
    /// Pi refused the command, for this reason.
    Refused(String),
    /// The response was malformed, too long or of the wrong shape.
    Unreadable,
    /// Pi is gone. The outcome has its exit and its stderr.
    Gone(Arc<Outcome>),
}

impl fmt::Display for CallError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(reason) => write!(f, "Pi refused the command: {reason}"),
            Self::Unreadable => f.write_str("Pi's response could not be read"),
            Self::Gone(outcome) => match outcome.exit {
                Some(exit) => write!(f, "Pi {exit} before it answered"),
                None => f.write_str("Pi was gone before it answered"),
            },
        }
    }
}

impl std::error::Error for CallError {}

/// Gives a command its id.
type Unsent = Box<dyn FnOnce(RequestId) -> Command + Send>;

/// Where a call's result goes.
type Reply<T> = oneshot::Sender<Result<T, CallError>>;

/// A response that says `success`.
type Accepted = Result<Response, CallError>;
