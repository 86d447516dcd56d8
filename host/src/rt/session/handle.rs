//! The host's end of a running session.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use guestwire_protocol::{AnyRecord, Format};
use tokio::sync::{mpsc, oneshot, watch};

use super::event::Events;
use super::task::{Hooks, Order, Signal, State, Task};
use crate::machine::{AgentCommand, CallError, CallId, Machine};
use crate::model::Outcome;
use crate::rt::driver::{Canceller, Driver, RecordingError};
use crate::rt::guest::{QUEUE, unsupervised};

/// A conversation with a running agent. Clones share it.
///
/// Dropping the last clone and the last [`Turn`](super::Turn) stops the agent at once.
/// [`close`](Self::close) lets it exit by itself.
#[derive(Debug, Clone)]
pub struct Session(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    orders: mpsc::Sender<Order>,
    signals: mpsc::UnboundedSender<Signal>,
    state: watch::Receiver<State>,
    canceller: Canceller,
    recording_error: RecordingError,
    format: Option<Format>,
    process_id: Option<u32>,
}

impl Drop for Shared {
    fn drop(&mut self) {
        _ = self.signals.send(Signal::Abandon);
    }
}

impl Session {
    pub(in crate::rt) fn start(driver: Driver, hooks: Hooks) -> Self {
        let (orders, ordered) = mpsc::channel(1);
        let (signals, signalled) = mpsc::unbounded_channel();
        let (publisher, state) = watch::channel(State::default());
        let shared = Shared {
            orders,
            signals,
            state,
            canceller: driver.canceller.clone(),
            recording_error: driver.feed.recording_error.clone(),
            format: driver.feed.machine.format(),
            process_id: driver.control.process_id(),
        };
        tokio::spawn(Task::new(driver, hooks, publisher).run(ordered, signalled));
        Self(Arc::new(shared))
    }

    /// The id to [resume](super::Builder::with_resume) the session by. Claude Code reports a new
    /// session's id only in its first run.
    pub fn id(&self) -> Option<String> {
        self.0.state.borrow().session_id.clone()
    }

    /// The process id that the agent was started with. `None` for an attached agent.
    pub fn process_id(&self) -> Option<u32> {
        self.0.process_id
    }

    /// The events that come while no turn is open, such as those of a sub-agent in the background,
    /// and [`Event::Finished`](super::Event::Finished). It replaces any earlier such stream.
    ///
    /// Until this is called, those events wait, and the next turn delivers them ahead of its own.
    /// From then on, read the stream or drop it, since the turns wait while it is full.
    pub fn events(&self) -> Events {
        let (listener, events) = mpsc::channel(QUEUE);
        self.signal(Signal::Listen(listener));
        Events(events)
    }

    /// Changes the model for the prompts that follow. Pi takes its name as `PROVIDER/MODEL`.
    ///
    /// # Errors
    ///
    /// If the agent refuses, or is gone.
    pub async fn set_model(&self, model: impl Into<String>) -> Result<(), CallError> {
        let model = model.into();
        self.request(move |machine, now| machine.set_model(&model, now)).await.map(drop)
    }

    /// Sends one of the agent's own commands, and gives its typed reply. It waits for as long as the agent takes.
    ///
    /// ```no_run
    /// use guestwire_host::protocol::claude::{PermissionMode, SetPermissionModeRequest};
    ///
    /// # async fn host(session: guestwire_host::session::Session) -> Result<(), Box<dyn std::error::Error>> {
    /// session.call(SetPermissionModeRequest::new(PermissionMode::Plan)).await?;
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    ///
    /// If the command is another agent's, or the agent refuses it, gives a response that cannot be read, or is gone.
    pub async fn call<F, C: AgentCommand<F>>(&self, command: C) -> Result<C::Reply, CallError> {
        C::reply(*self.request(|machine, now| machine.call(command, now)).await?)
    }

    /// Completes when no turn is open and the agent has no work left in the background, or when it is gone.
    pub async fn idle(&self) {
        self.wait_for(|state| (state.is_idle || state.outcome.is_some()).then_some(())).await;
    }

    /// Stops the agent's process. To stop only a turn, [interrupt](super::Turn::interrupt) the turn.
    pub fn cancel(&self) {
        self.0.canceller.cancel();
    }

    /// Closes the agent's stdin, waits until it is gone, and gives its last run's outcome with the exit
    /// and stderr. If it has not exited after the drain time, it is cancelled.
    pub async fn close(&self) -> Arc<Outcome> {
        self.signal(Signal::Close);
        self.last_outcome().await
    }

    /// Takes the error that cut the [recording](super::Builder::with_recording) short, if there was
    /// one. Call it after [`close`](Self::close).
    pub fn take_recording_error(&self) -> Option<io::Error> {
        self.0.recording_error.take()
    }

    pub(super) async fn handshake(&self) -> Result<(), CallError> {
        match self.wait_for(|state| state.handshake.clone()).await {
            Some(result) => result,
            None => Err(self.gone().await),
        }
    }

    pub(super) fn signal(&self, signal: Signal) {
        _ = self.0.signals.send(signal);
    }

    /// Gives `order` to the task, and waits for its `reply`.
    pub(in crate::rt) async fn order<T>(
        &self,
        order: Order,
        reply: oneshot::Receiver<T>,
    ) -> Result<T, CallError> {
        _ = self.0.orders.send(order).await;
        match reply.await {
            Ok(reply) => Ok(reply),
            Err(_) => Err(self.gone().await),
        }
    }

    pub(in crate::rt) async fn gone(&self) -> CallError {
        CallError::Gone(self.last_outcome().await)
    }

    async fn request(
        &self,
        send: impl FnOnce(&mut Machine, Duration) -> Result<CallId, CallError> + Send + 'static,
    ) -> Result<Box<AnyRecord>, CallError> {
        let (reply, replied) = oneshot::channel();
        self.order(Order::Call(Box::new(send), reply), replied).await?
    }

    async fn last_outcome(&self) -> Arc<Outcome> {
        let outcome = self.wait_for(|state| state.outcome.clone()).await;
        outcome.unwrap_or_else(|| unsupervised(self.0.format))
    }

    /// Waits until `find` returns something for the session's state. `None` if the task is gone
    /// first, as after its runtime's shutdown.
    async fn wait_for<T>(&self, find: impl Fn(&State) -> Option<T>) -> Option<T> {
        let mut state = self.0.state.clone();
        let found = state.wait_for(|state| find(state).is_some()).await;
        found.ok().and_then(|state| find(&state))
    }
}
