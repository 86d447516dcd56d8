//! A guest's pipes, as one sequence of items.

use std::future::poll_fn;
use std::io;
use std::pin::{Pin, pin};
use std::task::{Context, Poll};
use std::time::Duration;

use bytes::BytesMut;
use guestwire_codecs::{Control, Decoder, Item, ItemKind};
use guestwire_protocol::{AnyRecord, Format};
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::time::timeout;

use crate::{Pipe, Tracker};

/// What a pipe holds on Linux, so that one read takes all that a guest has written.
const READ_SIZE: usize = 64 * 1024;

/// Enough reads to take all that a pipe holds now, which is at most 1 MiB.
pub(super) const EMPTYING_READS: u32 = 32;

/// A pipe that gives nothing for this long holds nothing.
pub(super) const QUIET: Duration = Duration::from_millis(20);

pub(super) struct Pipes {
    stdout: ItemPipe,
    stderr: Option<ItemPipe>,
    /// How often one pipe may still be read while an item of the other is held back.
    catch_up_reads: u32,
    /// Whether the other pipe has been found empty since the last read.
    has_caught_up: bool,
}

impl Pipes {
    pub fn new(stdout: ItemPipe, stderr: Option<ItemPipe>) -> Self {
        Self { stdout, stderr, catch_up_reads: EMPTYING_READS, has_caught_up: false }
    }

    /// The next item, unless it takes a [`fill`](Self::fill) to tell which that is.
    pub fn take(&mut self, tracker: &Tracker) -> Option<(Pipe, Item<AnyRecord>)> {
        let may_catch_up = !self.has_caught_up && self.catch_up_reads > 0;
        let is_unread = |pipe: &mut ItemPipe| pipe.peek().is_none() && pipe.is_open();
        let may_lag = may_catch_up && self.each().any(is_unread);
        let next =
            tracker.next_pipe(self.stdout.peek(), self.stderr.as_mut().and_then(ItemPipe::peek))?;
        let pipe = if next == Pipe::Stdout { &mut self.stdout } else { self.stderr.as_mut()? };
        if tracker.reads_stderr() && tracker.engine().leaves_run(pipe.next.as_ref()?) {
            // The end of this run may have been written to the other pipe, and not be read yet.
            if may_lag {
                return None;
            }
            self.catch_up_reads = EMPTYING_READS;
        }
        let mut item = pipe.next.take()?;
        if next == Pipe::Stderr && !tracker.reads_stderr() {
            make_plain(&mut item);
        }
        Some((next, item))
    }

    /// Whether an item waits for the other pipe to catch up.
    pub fn hold_an_item(&mut self) -> bool {
        self.each().any(|pipe| pipe.next.is_some())
    }

    /// Reads each pipe that has no item waiting once, so that neither can starve the other.
    pub async fn fill(&mut self) -> io::Result<()> {
        if !self.hold_an_item() {
            self.has_caught_up = false;
            return self.read().await;
        }
        let read = timeout(QUIET, self.read()).await;
        self.has_caught_up = read.is_err();
        self.catch_up_reads = self.catch_up_reads.saturating_sub(1);
        read.unwrap_or(Ok(()))
    }

    pub fn are_open(&mut self) -> bool {
        self.each().any(|pipe| pipe.is_open())
    }

    pub fn close(&mut self) {
        self.each().for_each(ItemPipe::close);
    }

    async fn read(&mut self) -> io::Result<()> {
        // A source that is always ready must not keep the timers from running.
        tokio::task::coop::consume_budget().await;
        poll_fn(|context| {
            let results = self.each().filter_map(|pipe| match pipe.poll_fill(context) {
                Poll::Ready(result) => Some(result),
                Poll::Pending => None,
            });
            results.reduce(Result::and).map_or(Poll::Pending, Poll::Ready)
        })
        .await
    }

    fn each(&mut self) -> impl Iterator<Item = &mut ItemPipe> {
        std::iter::once(&mut self.stdout).chain(&mut self.stderr)
    }
}

/// What looks like a record on the wrong pipe is not one.
fn make_plain(item: &mut Item<AnyRecord>) {
    if !matches!(item.kind, ItemKind::Text(_) | ItemKind::Control(Control::Blank)) {
        item.kind =
            ItemKind::Text(String::from_utf8_lossy(item.bytes.trim_ascii_end()).into_owned());
        item.recovered = false;
    }
}

/// One source of bytes, with its decoder and its next item.
pub(super) struct ItemPipe {
    /// `None` once the input has ended.
    source: Option<Pin<Box<dyn AsyncRead + Send>>>,
    decoder: Decoder<Format>,
    buffer: BytesMut,
    next: Option<Item<AnyRecord>>,
}

impl ItemPipe {
    pub fn new(decoder: Decoder<Format>, source: Pin<Box<dyn AsyncRead + Send>>) -> Self {
        Self { source: Some(source), decoder, buffer: BytesMut::new(), next: None }
    }

    /// The next item, if it can be had without reading.
    fn peek(&mut self) -> Option<&Item<AnyRecord>> {
        if self.next.is_none() {
            let decode = if self.is_open() { Decoder::decode } else { Decoder::decode_eof };
            self.next = decode(&mut self.decoder, &mut self.buffer);
        }
        self.next.as_ref()
    }

    fn is_open(&self) -> bool {
        self.source.is_some()
    }

    fn close(&mut self) {
        self.source = None;
    }

    /// Reads once. A pipe that is closed, or has an item waiting, is never ready.
    fn poll_fill(&mut self, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        let (Some(source), None) = (&mut self.source, &self.next) else { return Poll::Pending };
        if self.buffer.capacity() - self.buffer.len() < READ_SIZE {
            self.buffer.reserve(2 * READ_SIZE);
        }
        let read = std::task::ready!(pin!(source.read_buf(&mut self.buffer)).poll(context));
        if !matches!(read, Ok(1..)) {
            self.close();
        }
        Poll::Ready(read.map(drop))
    }
}

#[cfg(test)]
mod tests {
    use tokio::io::AsyncWriteExt;

    use super::*;

    /// Real pipes show this order only by chance.
    #[tokio::test(start_paused = true)]
    async fn each_new_run_waits_for_the_result_that_the_other_pipe_is_slow_to_give() {
        let runs = 0..3 * EMPTYING_READS;
        let stderr: String = runs
            .clone()
            .map(|run| {
                format!(
                    "__WORKFLOW_EVENT__{{\"type\":\"workflow_complete\",\"runId\":\"{run}\"}}\n"
                )
            })
            .collect();
        let expected = [Pipe::Stderr, Pipe::Stdout].repeat(runs.len());
        let (mut guest, stdout) = tokio::io::duplex(1024);
        tokio::spawn(async move {
            for run in runs {
                tokio::time::sleep(QUIET / 2).await;
                let result = format!(
                    "__WORKFLOW_RESULT__{{\"runId\":\"{run}\",\"status\":\"completed\"}}\n"
                );
                guest.write_all(result.as_bytes()).await.unwrap();
            }
        });
        let pipe = |source| ItemPipe::new(Decoder::new(Format::Compose), source);
        let mut pipes =
            Pipes::new(pipe(Box::pin(stdout)), Some(pipe(Box::pin(io::Cursor::new(stderr)))));

        let (mut tracker, mut order) = (Tracker::new(Format::Compose), Vec::new());
        while order.len() < expected.len() {
            match pipes.take(&tracker) {
                Some((pipe, item)) => {
                    tracker.push_from(pipe, &item).for_each(drop);
                    order.push(pipe);
                }
                None => pipes.fill().await.unwrap(),
            }
        }
        assert_eq!(order, expected);
    }
}
