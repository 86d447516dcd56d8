use std::{fmt, io};

use bytes::BytesMut;
use guestwire_protocol::WireFormat;

use crate::{Decoder, Item};

const READ_SIZE: usize = 64 * 1024;

/// The items of a file or pipe, as they arrive. It buffers, so the source need not.
///
/// An I/O error is yielded once. What was read before it is then decoded as if the input had ended
/// there, unless the error is `WouldBlock` or `TimedOut`, after which reading goes on.
pub struct Reader<F: WireFormat, R> {
    decoder: Decoder<F>,
    source: R,
    chunk: Box<[u8]>,
    buffer: BytesMut,
    ended: bool,
}

impl<F: WireFormat, R: io::Read> Reader<F, R> {
    /// Reads `source` as a format, or with a [`Decoder`] that has options set.
    pub fn new(decoder: impl Into<Decoder<F>>, source: R) -> Self {
        Self {
            decoder: decoder.into(),
            source,
            chunk: vec![0; READ_SIZE].into(),
            buffer: BytesMut::new(),
            ended: false,
        }
    }

    /// The next item, if it can be had without reading. After `None`, flush what you have written.
    #[inline]
    pub fn next_buffered(&mut self) -> Option<Item<F::Record>> {
        self.decoder.next(&mut self.buffer, self.ended)
    }

    fn fill(&mut self) -> io::Result<()> {
        use io::ErrorKind::{Interrupted, TimedOut, WouldBlock};
        match self.source.read(&mut self.chunk) {
            Ok(0) => self.ended = true,
            Ok(length) => self.buffer.extend_from_slice(&self.chunk[..length]),
            Err(error) if error.kind() == Interrupted => {}
            Err(error) => {
                self.ended = !matches!(error.kind(), WouldBlock | TimedOut);
                return Err(error);
            }
        }
        Ok(())
    }
}

impl<F: WireFormat, R: io::Read> Iterator for Reader<F, R> {
    type Item = io::Result<Item<F::Record>>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            match self.next_buffered() {
                None if !self.ended => {}
                item => return item.map(Ok),
            }
            if let Err(error) = self.fill() {
                return Some(Err(error));
            }
        }
    }
}

impl<F: WireFormat, R> fmt::Debug for Reader<F, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader")
            .field("format", &self.decoder.format())
            .field("ended", &self.ended)
            .finish_non_exhaustive()
    }
}
