//! A guest's stdin, which tells supervision what passes through it.

use std::pin::Pin;
use std::sync::{Mutex, PoisonError};
use std::task::{Context, Poll, ready};
use std::{fmt, io};

use tokio::io::AsyncWrite;
use tokio::sync::mpsc;

use super::connection::Writer;

pub enum StdinEvent {
    /// Empty unless supervision reads the bytes.
    Wrote(Vec<u8>),
    /// With the writer, if it has yet to be shut down.
    Closed(Option<Writer>),
}

/// A guest's stdin. Drop it, or shut it down, to close it.
///
/// A guest may not read until its own output is taken. So write from another task, or beside the
/// loop over its updates, unless what you write fits in a pipe.
pub struct GuestStdin {
    /// The lock is never taken. It makes any writer `Sync`.
    writer: Mutex<Option<Writer>>,
    /// The supervising task takes these at once, so they do not pile up.
    events: mpsc::UnboundedSender<StdinEvent>,
    copies_bytes: bool,
}

impl GuestStdin {
    pub(super) fn new(
        writer: Writer,
        events: mpsc::UnboundedSender<StdinEvent>,
        copies_bytes: bool,
    ) -> Self {
        Self { writer: Mutex::new(Some(writer)), events, copies_bytes }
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
        let writer = self.writer().as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        let length = ready!(writer.as_mut().poll_write(context, bytes))?;
        let copy = if self.copies_bytes { bytes[..length].to_vec() } else { Vec::new() };
        _ = self.events.send(StdinEvent::Wrote(copy));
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
        _ = self.events.send(StdinEvent::Closed(None));
        Poll::Ready(result)
    }
}

impl Drop for GuestStdin {
    fn drop(&mut self) {
        if let Some(writer) = self.writer().take() {
            _ = self.events.send(StdinEvent::Closed(Some(writer)));
        }
    }
}

impl fmt::Debug for GuestStdin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GuestStdin").finish_non_exhaustive()
    }
}
