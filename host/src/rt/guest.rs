//! The host's end of a supervised guest.

use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use guestwire_protocol::Format;
use tokio::sync::mpsc;
use tokio::sync::mpsc::error::TrySendError;

use super::driver::{Canceller, Driver, RecordingError};
use super::stdin::GuestStdin;
use crate::machine::Output;
use crate::model::{Outcome, Update};
use crate::runs::Engine;

/// How many updates can wait for the host. The number is small, since each can hold a record of the
/// largest size.
pub const QUEUE: usize = 8;

/// A running guest: a `Stream` of [`Update`]s that always ends with [`Update::Finished`].
///
/// Dropping it cancels the guest. If the runtime shuts down before the grace period is over, a
/// child's process group is killed at once.
#[derive(Debug)]
#[must_use = "dropping a guest cancels it"]
pub struct Guest {
    updates: mpsc::Receiver<Update>,
    canceller: Canceller,
    stdin: Option<GuestStdin>,
    process_id: Option<u32>,
    format: Option<Format>,
    outcome: Option<Arc<Outcome>>,
    recording_error: RecordingError,
}

impl Guest {
    pub(super) fn start(mut driver: Driver) -> Self {
        let (host, updates) = mpsc::channel(QUEUE);
        let guest = Self {
            updates,
            canceller: driver.canceller.clone(),
            stdin: driver.stdin.take().map(|pipe| GuestStdin::new(pipe, &driver.feed.stdin_log)),
            process_id: driver.control.process_id(),
            format: driver.feed.machine.format(),
            outcome: None,
            recording_error: driver.feed.recording_error.clone(),
        };
        tokio::spawn(supervise(driver, host));
        guest
    }

    /// The next update, or `None` after the last. It is safe to use in `select!`.
    pub async fn next(&mut self) -> Option<Update> {
        std::future::poll_fn(|context| self.poll_update(context)).await
    }

    /// Closes stdin unless it was taken, discards the remaining updates, and gives the last run's
    /// outcome.
    pub async fn outcome(mut self) -> Arc<Outcome> {
        self.stdin = None;
        while self.next().await.is_some() {}
        self.outcome.unwrap_or_else(|| unsupervised(self.format))
    }

    /// Takes the guest's stdin. The first call returns it if the supervisor was built
    /// [`with_stdin`](crate::Supervisor::with_stdin) or the connection
    /// [has one](crate::Connection::with_stdin).
    pub fn take_stdin(&mut self) -> Option<GuestStdin> {
        self.stdin.take()
    }

    /// Takes the error that cut the [recording](crate::Supervisor::with_recording) short, if there
    /// was one. Call it after [`Update::Finished`].
    pub fn take_recording_error(&mut self) -> Option<io::Error> {
        self.recording_error.take()
    }

    /// Begins to stop the guest. Updates go on until it is gone.
    pub fn cancel(&self) {
        self.canceller.cancel();
    }

    /// A handle that cancels the guest from elsewhere.
    pub fn canceller(&self) -> Canceller {
        self.canceller.clone()
    }

    /// The process id that a child was started with, which is also the id of its process group.
    pub fn process_id(&self) -> Option<u32> {
        self.process_id
    }

    fn poll_update(&mut self, context: &mut Context<'_>) -> Poll<Option<Update>> {
        let update = self.updates.poll_recv(context);
        if let Poll::Ready(Some(Update::Finished(outcome))) = &update {
            self.outcome = Some(Arc::clone(outcome));
        }
        update
    }
}

impl futures_core::Stream for Guest {
    type Item = Update;

    fn poll_next(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Update>> {
        self.get_mut().poll_update(context)
    }
}

/// The outcome when the supervising task is gone, as after its runtime's shutdown.
pub fn unsupervised(format: Option<Format>) -> Arc<Outcome> {
    Engine::new(format).finish(None)
}

/// Why [`deliver`] stopped.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Delivery {
    NeedsInput,
    NeedsRoom,
    Finished,
}

/// Hands over updates for as long as there are any, and the host has room.
///
/// A host that has gone gets nothing, but the pipes are still emptied so that the guest can exit.
fn deliver(host: &mpsc::Sender<Update>, driver: &mut Driver) -> Delivery {
    loop {
        let room = match host.try_reserve() {
            Err(TrySendError::Full(())) => return Delivery::NeedsRoom,
            room => room.ok(),
        };
        let Some(Output::Update(update)) = driver.feed.next_output() else {
            return Delivery::NeedsInput;
        };
        let is_last = matches!(update, Update::Finished(_));
        if let Some(room) = room {
            room.send(update);
        }
        if is_last {
            return Delivery::Finished;
        }
    }
}

async fn supervise(mut driver: Driver, host: mpsc::Sender<Update>) {
    let mut has_host = true;
    loop {
        let delivery = deliver(&host, &mut driver);
        if delivery == Delivery::Finished {
            return;
        }
        tokio::select! {
            biased;
            () = driver.turn() => {}
            () = host.closed(), if has_host => {
                has_host = false;
                driver.canceller.cancel();
            }
            _ = host.reserve(), if delivery == Delivery::NeedsRoom => {}
        }
    }
}
