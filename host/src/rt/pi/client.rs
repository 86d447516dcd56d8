//! The host's end of a running Pi.

use std::sync::Arc;

use guestwire_protocol::pi::rpc::{Prompt, Request};
use guestwire_protocol::{Format, WireForm};
use tokio::sync::{mpsc, oneshot, watch};

use super::task::{Call, Hooks, Task};
use crate::model::Outcome;
use crate::rt::driver::{Canceller, Driver};
use crate::rt::guest::unsupervised;
use crate::watch::pi::{CallError, PromptLimits, Prompted};

/// A running Pi. Calls can overlap, as an abort does with its prompt. Dropping the last clone cancels Pi.
///
/// A call waits for as long as Pi takes, and fails as soon as Pi is gone.
#[derive(Debug, Clone)]
pub struct Client {
    calls: mpsc::Sender<Call>,
    /// Apart from the calls, which wait while Pi reads nothing.
    close: mpsc::UnboundedSender<()>,
    finished: watch::Receiver<Option<Arc<Outcome>>>,
    canceller: Canceller,
}

impl Client {
    pub(super) fn start(driver: Driver, hooks: Hooks) -> Self {
        let (calls, called) = mpsc::channel(1);
        let (close, closed) = mpsc::unbounded_channel();
        let (report, finished) = watch::channel(None);
        let canceller = driver.canceller.clone();
        tokio::spawn(Task::new(driver, hooks, report).run(called, closed));
        Self { calls, close, finished, canceller }
    }

    /// Sends a command under an id of the client's own, and gives its response's data, if that has any.
    ///
    /// An [`Abort`](guestwire_protocol::pi::rpc::Abort) also cancels the open dialogs, which Pi would wait for.
    ///
    /// # Errors
    ///
    /// If Pi refuses the command, its response cannot be read, or it is gone.
    pub async fn call<R: Request>(&self, request: R) -> Result<Option<R::Data>, CallError> {
        let response =
            self.ask(|reply| Call::Command(Box::new(|id| request.into_command(id)), reply)).await?;
        let data_is_ill_typed = response.drift().iter().any(|drift| drift.pointer == "/data");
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
        self.prompt_within(prompt, PromptLimits::new()).await
    }

    /// As [`prompt`](Self::prompt), with a deadline or a budget of its own.
    ///
    /// Past either, the run is aborted and Pi lives on. Only a Pi that ignores the abort for the
    /// supervisor's grace period is stopped.
    ///
    /// # Errors
    ///
    /// As [`prompt`](Self::prompt).
    pub async fn prompt_within(
        &self,
        prompt: Prompt,
        limits: PromptLimits,
    ) -> Result<Prompted, CallError> {
        self.ask(|reply| Call::Prompt(Box::new(prompt), limits, reply)).await
    }

    /// Stops Pi's process. To stop only its run, [`call`](Self::call) [`Abort`](guestwire_protocol::pi::rpc::Abort).
    pub fn cancel(&self) {
        self.canceller.cancel();
    }

    /// Closes Pi's stdin, waits until it is gone, and gives its last run's outcome with the exit and stderr.
    /// If Pi has not exited after the supervisor's drain time, it is cancelled.
    pub async fn close(self) -> Arc<Outcome> {
        _ = self.close.send(());
        self.outcome().await
    }

    async fn ask<T>(
        &self,
        call: impl FnOnce(oneshot::Sender<Result<T, CallError>>) -> Call,
    ) -> Result<T, CallError> {
        let (reply, replied) = oneshot::channel();
        _ = self.calls.send(call(reply)).await;
        match replied.await {
            Ok(result) => result,
            Err(_) => Err(CallError::Gone(self.outcome().await)),
        }
    }

    async fn outcome(&self) -> Arc<Outcome> {
        let mut finished = self.finished.clone();
        let outcome =
            finished.wait_for(Option::is_some).await.ok().and_then(|outcome| outcome.clone());
        outcome.unwrap_or_else(|| unsupervised(Some(Format::Pi)))
    }
}
