//! The host's end of a running Pi.

use std::sync::Arc;

use guestwire_protocol::pi::rpc::{Prompt, Request};
use tokio::sync::oneshot;

use super::answers::Prompted;
use crate::machine::{AgentCommand, CallError, Machine, PromptLimits, Reception};
use crate::model::Outcome;
use crate::rt::session::{Order, Session};

/// A running Pi. Calls can overlap, as an abort does with its prompt. Dropping the last clone cancels Pi.
///
/// A call waits for as long as Pi takes, and fails as soon as Pi is gone.
#[derive(Debug, Clone)]
pub struct Client(pub(super) Session);

impl Client {
    /// Sends a command under an id of the client's own, and gives its response's data, if that has any.
    ///
    /// An [`Abort`](guestwire_protocol::pi::rpc::Abort) also cancels the open dialogs, which Pi would wait for.
    ///
    /// # Errors
    ///
    /// If Pi refuses the command, its response cannot be read, or it is gone.
    pub async fn call<R: Request>(&self, request: R) -> Result<Option<R::Data>, CallError> {
        self.0.call(request).await
    }

    /// Sends a prompt, and waits until its run is over, including every retry and compaction.
    ///
    /// A prompt that is queued into a run gets that run's outcome. A failed run is an outcome, not
    /// an error. Pi before 0.80.4 does not report when a run is over for good, so the client asks
    /// such a Pi for its state.
    ///
    /// # Errors
    ///
    /// As [`call`](Self::call), except that a run which Pi's death cuts short still has its outcome.
    pub async fn prompt(&self, prompt: Prompt) -> Result<Prompted, CallError> {
        self.prompt_within(prompt, PromptLimits::new()).await
    }

    /// As [`prompt`](Self::prompt), with a deadline or a budget of its own.
    ///
    /// When either is exceeded, the run is aborted and Pi lives on. Only a Pi that ignores the
    /// abort for the supervisor's grace period is stopped.
    ///
    /// # Errors
    ///
    /// As [`prompt`](Self::prompt).
    pub async fn prompt_within(
        &self,
        prompt: Prompt,
        limits: PromptLimits,
    ) -> Result<Prompted, CallError> {
        let begin = Box::new(move |machine: &mut Machine, now| {
            machine.send_prompt(|id| prompt.into_record(id), limits, now)
        });
        let (end, ended) = oneshot::channel();
        let end = self.0.order(Order::Prompt { begin, reader: None, end }, ended).await?;
        match end.reception {
            Reception::Ran => Ok(Prompted::Ran(end.outcome)),
            Reception::Handled => Ok(Prompted::Handled),
            Reception::Refused(reason) => Err(CallError::Refused(reason)),
            Reception::Unanswered => Err(self.0.gone().await),
        }
    }

    /// Stops Pi's process. To stop only its run, [`call`](Self::call) [`Abort`](guestwire_protocol::pi::rpc::Abort).
    pub fn cancel(&self) {
        self.0.cancel();
    }

    /// Closes Pi's stdin, waits until it is gone, and gives its last run's outcome with the exit and stderr.
    /// If Pi has not exited after the supervisor's drain time, it is cancelled.
    pub async fn close(self) -> Arc<Outcome> {
        self.0.close().await
    }
}
