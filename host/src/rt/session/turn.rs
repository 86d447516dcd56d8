//! One prompt, from its start to its outcome.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use tokio::sync::{mpsc, oneshot};

use super::event::Event;
use super::handle::Session;
use super::task::{Order, Signal};
use crate::machine::{CallError, Machine, Prompt, TurnEnd, TurnId};
use crate::model::{Budget, Outcome};
use crate::rt::guest::{QUEUE, unsupervised};

impl Session {
    /// Sets up a turn. Nothing is sent until it is [started](PromptBuilder::start).
    pub fn prompt(&self, text: impl Into<String>) -> PromptBuilder {
        PromptBuilder { session: self.clone(), prompt: Prompt::new(text) }
    }
}

/// Sets up a [`Turn`].
#[derive(Debug)]
#[must_use = "nothing is sent until it is started"]
pub struct PromptBuilder {
    session: Session,
    prompt: Prompt,
}

impl PromptBuilder {
    /// Adds an image with a media type such as `image/png`.
    pub fn with_image(self, media_type: impl Into<String>, bytes: &[u8]) -> Self {
        Self { prompt: self.prompt.with_image(media_type, bytes), ..self }
    }

    /// Interrupts the turn this long after its start. It is then `timed_out`, and the session lives on.
    pub fn with_timeout(mut self, timeout: impl Into<Option<Duration>>) -> Self {
        self.prompt.limits = self.prompt.limits.with_timeout(timeout);
        self
    }

    /// Interrupts the turn once it has spent more than this. It is then `cancelled`, and the session lives on.
    pub fn with_budget(mut self, budget: Budget) -> Self {
        self.prompt.limits = self.prompt.limits.with_budget(budget);
        self
    }

    /// Starts the turn. If an earlier one is still open, the prompt is sent when that is over.
    ///
    /// # Errors
    ///
    /// If the agent is gone.
    pub async fn start(self) -> Result<Turn, CallError> {
        let Self { session, prompt } = self;
        let (listener, events) = mpsc::channel(QUEUE);
        let ((started, id), (end, ended)) = (oneshot::channel(), oneshot::channel());
        let begin = Box::new(|machine: &mut Machine, now| machine.prompt(prompt, now));
        let order = Order::Prompt { begin, reader: Some((listener, started)), end };
        let id = session.order(order, id).await?;
        Ok(Turn { session, id, events, ended })
    }
}

/// A prompt that has been given: a `Stream` of [`Event`]s, and then an outcome. Dropping it
/// interrupts the turn.
///
/// While its events are not read, the agent is held back and later turns wait. Its deadline runs all the same.
#[derive(Debug)]
#[must_use = "dropping a turn interrupts it"]
pub struct Turn {
    session: Session,
    id: TurnId,
    events: mpsc::Receiver<Event>,
    ended: oneshot::Receiver<TurnEnd>,
}

impl Turn {
    /// The next event, or `None` once the turn has its outcome. It is safe to use in `select!`.
    pub async fn next(&mut self) -> Option<Event> {
        self.events.recv().await
    }

    /// Asks the agent to stop this turn, unless it is over. Its events go on until the agent has done
    /// so, and it is then `cancelled`. Only an agent that ignores this for the grace period is stopped.
    pub fn interrupt(&self) {
        self.session.signal(Signal::Interrupt(self.id));
    }

    /// Discards the remaining events, which denies their approvals, and gives this prompt's
    /// outcome. A turn that fails, or that the agent's death cuts short, has one too.
    pub async fn outcome(mut self) -> Arc<Outcome> {
        while self.next().await.is_some() {}
        (&mut self.ended).await.map_or_else(|_| unsupervised(None), |end| end.outcome)
    }
}

impl futures_core::Stream for Turn {
    type Item = Event;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Event>> {
        self.events.poll_recv(context)
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        self.interrupt();
    }
}
