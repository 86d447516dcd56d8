//! The host's end of a supervised guest.

use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use guestwire_protocol::Format;
use tokio::io::AsyncWrite;
use tokio::process::ChildStdin;
use tokio::sync::{Notify, mpsc, oneshot};

use crate::{Outcome, Tracker, Update};

/// A running guest: a `Stream` of [`Update`]s that always ends with [`Update::Finished`].
///
/// Dropping it cancels the guest. If the runtime shuts down before the grace period is over, the
/// process group is killed at once.
#[derive(Debug)]
#[must_use = "dropping a guest cancels it"]
pub struct Guest {
    pub(super) updates: mpsc::Receiver<Update>,
    pub(super) canceller: Canceller,
    pub(super) stdin: Option<GuestStdin>,
    pub(super) process_id: Option<u32>,
    pub(super) format: Format,
    pub(super) outcome: Option<Arc<Outcome>>,
}

impl Guest {
    /// The next update, or `None` after the last. It is safe to use in `select!`.
    pub async fn next(&mut self) -> Option<Update> {
        std::future::poll_fn(|context| self.poll_update(context)).await
    }

    /// Closes stdin unless it was taken, passes over the updates that are left, and gives the last run's outcome.
    pub async fn outcome(mut self) -> Arc<Outcome> {
        self.stdin = None;
        while self.next().await.is_some() {}
        // There is none only if the supervising runtime was shut down.
        self.outcome.unwrap_or_else(|| Tracker::new(self.format).finish(None).1)
    }

    /// The guest's stdin, once, if the supervisor was built [`with_stdin`](super::Supervisor::with_stdin).
    pub fn take_stdin(&mut self) -> Option<GuestStdin> {
        self.stdin.take()
    }

    /// Begins to stop the guest. Updates go on until it is gone.
    pub fn cancel(&self) {
        self.canceller.cancel();
    }

    /// A handle that cancels the guest from elsewhere.
    pub fn canceller(&self) -> Canceller {
        self.canceller.clone()
    }

    /// The id that the guest's process, and its group, had at the start.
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

/// Cancels a [`Guest`] from any task or thread. Dropping it does nothing.
#[derive(Debug, Clone)]
pub struct Canceller(pub(super) Arc<Notify>);

impl Canceller {
    /// See [`Guest::cancel`].
    pub fn cancel(&self) {
        self.0.notify_one();
    }
}

/// A guest's stdin. Drop it, or shut it down, to close it.
///
/// A guest may not read until its own output is taken. So write from another task, or beside the
/// loop over its updates, unless what you write fits in a pipe.
#[derive(Debug)]
pub struct GuestStdin {
    /// The sender is never used: its drop tells the driver that stdin is closed.
    pub(super) pipe: Option<(ChildStdin, oneshot::Sender<()>)>,
}

impl AsyncWrite for GuestStdin {
    fn poll_write(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        match &mut self.get_mut().pipe {
            Some((pipe, _)) => Pin::new(pipe).poll_write(context, bytes),
            None => Poll::Ready(Err(io::ErrorKind::BrokenPipe.into())),
        }
    }

    fn poll_flush(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.get_mut()
            .pipe
            .as_mut()
            .map_or(Poll::Ready(Ok(())), |(pipe, _)| Pin::new(pipe).poll_flush(context))
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        let flushed = std::task::ready!(self.as_mut().poll_flush(context));
        self.pipe = None;
        Poll::Ready(flushed)
    }
}
