//! One source of bytes, with its decoder and its next item.

use std::io;
use std::pin::{Pin, pin};
use std::task::{Context, Poll};

use bytes::BytesMut;
use guestwire_codecs::{Decoder, Item};
use guestwire_protocol::{AnyRecord, Format};
use tokio::io::{AsyncRead, AsyncReadExt};

/// What a pipe holds on Linux, so that one read takes all that a guest has written.
const READ_SIZE: usize = 64 * 1024;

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
    pub fn peek(&mut self) -> Option<&Item<AnyRecord>> {
        if self.next.is_none() {
            let decode = if self.is_open() { Decoder::decode } else { Decoder::decode_eof };
            self.next = decode(&mut self.decoder, &mut self.buffer);
        }
        self.next.as_ref()
    }

    pub fn take(&mut self) -> Option<Item<AnyRecord>> {
        self.next.take()
    }

    pub fn is_open(&self) -> bool {
        self.source.is_some()
    }

    pub fn close(&mut self) {
        self.source = None;
    }

    /// Reads once. A closed pipe is never ready.
    pub fn poll_fill(&mut self, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        let Some(source) = &mut self.source else { return Poll::Pending };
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
