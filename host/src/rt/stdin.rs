//! A guest's stdin, which tells supervision what passes through it.

use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::task::{Context, Poll, ready};
use std::{fmt, io};

use tokio::io::AsyncWrite;
use tokio::sync::Notify;

use super::connection::Writer;

pub enum StdinEvent {
    Wrote(Vec<u8>),
    /// Stdin was closed. This holds the writer, if it has yet to be shut down.
    Closed(Option<Writer>),
}

/// What has passed through a guest's stdin. The supervising task takes it at once, so it does not pile up.
#[derive(Default)]
pub struct StdinLog {
    events: Mutex<Vec<StdinEvent>>,
    changed: Notify,
}

impl StdinLog {
    pub async fn changed(&self) {
        self.changed.notified().await;
    }

    /// Takes the events so far. They include every write that the guest can have seen, since a
    /// writer holds the lock while it writes.
    pub fn take(&self) -> Vec<StdinEvent> {
        std::mem::take(&mut self.lock())
    }

    fn add(&self, mut events: MutexGuard<'_, Vec<StdinEvent>>, event: StdinEvent) {
        events.push(event);
        self.changed.notify_one();
    }

    fn lock(&self) -> MutexGuard<'_, Vec<StdinEvent>> {
        self.events.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A guest's stdin. Drop it, or shut it down, to close it.
///
/// A guest may not read until its own output is taken. So write from another task, or beside the
/// loop over its updates, unless what you write fits in a pipe.
pub struct GuestStdin {
    /// The lock is never taken. It makes any writer `Sync`.
    writer: Mutex<Option<Writer>>,
    /// The reference is weak so that the log is dropped with the supervising task. A writer that
    /// waits in the log would otherwise stay open.
    log: Weak<StdinLog>,
}

impl GuestStdin {
    pub(super) fn new(writer: Writer, log: &Arc<StdinLog>) -> Self {
        Self { writer: Mutex::new(Some(writer)), log: Arc::downgrade(log) }
    }

    fn report_closed(&self, writer: Option<Writer>) {
        if let Some(log) = self.log.upgrade() {
            log.add(log.lock(), StdinEvent::Closed(writer));
        }
    }

    fn writer(&mut self) -> &mut Option<Writer> {
        self.writer.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

impl AsyncWrite for GuestStdin {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        let log = self.log.upgrade().unwrap_or_default();
        let writer = self.writer().as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        let events = log.lock();
        let length = ready!(writer.as_mut().poll_write(context, bytes))?;
        log.add(events, StdinEvent::Wrote(bytes[..length].to_vec()));
        Poll::Ready(Ok(length))
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.writer()
            .as_mut()
            .map_or(Poll::Ready(Ok(())), |writer| writer.as_mut().poll_flush(context))
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        let Some(writer) = self.writer() else { return Poll::Ready(Ok(())) };
        let result = ready!(writer.as_mut().poll_shutdown(context));
        // A pipe closes only when it is dropped.
        *self.writer() = None;
        self.report_closed(None);
        Poll::Ready(result)
    }
}

impl Drop for GuestStdin {
    fn drop(&mut self) {
        if let Some(writer) = self.writer().take() {
            self.report_closed(Some(writer));
        }
    }
}

impl fmt::Debug for GuestStdin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GuestStdin").finish_non_exhaustive()
    }
}
