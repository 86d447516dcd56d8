//! One pipe's bytes, until they are taken as items.

use bytes::BytesMut;
use guestwire_codecs::log::{OffsetMap, Piece, Unwrapper};
use guestwire_codecs::{Control, Decoder, Item, ItemKind};
use guestwire_protocol::{AnyRecord, Format};

#[derive(Debug, Clone, Default)]
pub struct ItemPipe {
    /// The guest's bytes that are in no item yet.
    buffer: BytesMut,
    /// `None` while the pipe is held back until its format is known.
    decoder: Option<Decoder<Format>>,
    /// Whether the decoder may find an item: bytes have come since it was last asked, or it found
    /// an item then.
    is_unsearched: bool,
    next: Option<Item<AnyRecord>>,
    flow: Flow,
    /// How many of the guest's bytes have come, and how many of those were taken as items.
    received: u64,
    taken: u64,
    /// Where the guest's bytes are in a wrapped log, if they come from one.
    offsets: Option<Box<OffsetMap>>,
    /// A wrapper that is taken off here, and the bytes that still have it.
    wrapped: Option<Box<(Unwrapper, BytesMut)>>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub enum Flow {
    #[default]
    Open,
    Closed,
    /// The pipe ended with this error, which counts once the items ahead of it are taken.
    Broken(String),
}

impl Flow {
    pub fn or_closed(self) -> Self {
        if self == Self::Open { Self::Closed } else { self }
    }
}

impl ItemPipe {
    pub fn set_unwrapper(&mut self, unwrapper: Option<Unwrapper>) {
        self.wrapped = unwrapper.map(|unwrapper| Box::new((unwrapper, BytesMut::new())));
    }

    pub fn decoder(&self) -> Option<&Decoder<Format>> {
        self.decoder.as_ref()
    }

    pub fn set_decoder(&mut self, decoder: Decoder<Format>) {
        self.decoder = Some(decoder);
    }

    /// Reads all that has not been taken as `format`.
    pub fn switch_to(&mut self, format: Format) {
        // A fault is the same in every format, and an oversized one has lost its bytes.
        let last = self.next.take_if(|item| !matches!(item.kind, ItemKind::Fault(_)));
        if let Some(decoder) = &mut self.decoder {
            decoder.switch_to(format, last.as_ref(), &mut self.buffer);
            self.is_unsearched = true;
        }
    }

    #[inline]
    pub fn is_open(&self) -> bool {
        matches!(self.flow, Flow::Open)
    }

    pub fn feed(&mut self, bytes: &[u8]) {
        match &mut self.wrapped {
            _ if self.flow != Flow::Open => {}
            Some(wrapped) => wrapped.1.extend_from_slice(bytes),
            None => self.receive(bytes),
        }
    }

    /// Takes a piece of a wrapped log.
    pub fn feed_piece(&mut self, piece: &Piece) {
        self.offsets.get_or_insert_default().push(piece);
        self.receive(&piece.bytes);
    }

    fn receive(&mut self, bytes: &[u8]) {
        self.buffer.extend_from_slice(bytes);
        self.received += bytes.len() as u64;
        self.is_unsearched = true;
    }

    /// Ends the pipe, unless it has already ended.
    pub fn end(&mut self, flow: Flow) {
        if self.is_open() {
            self.flow = flow;
            self.is_unsearched = true;
        }
    }

    /// How many of the guest's bytes have come.
    pub fn received(&self) -> u64 {
        self.received
    }

    /// How many bytes wait behind the next item.
    pub fn backlog(&self) -> usize {
        self.buffer.len() + self.wrapped.as_ref().map_or(0, |wrapped| wrapped.1.len())
    }

    /// The guest's bytes that wait behind the next item, without the first `skipped`. It is empty
    /// only if no more have come.
    pub fn bytes_ahead(&mut self, skipped: usize) -> &[u8] {
        while self.buffer.len() <= skipped && self.unwrap_piece() {}
        self.buffer.get(skipped..).unwrap_or_default()
    }

    /// The next item, if it is whole.
    #[inline]
    pub fn peek(&mut self) -> Option<&Item<AnyRecord>> {
        if self.next.is_none() {
            self.decode();
        }
        self.next.as_ref()
    }

    /// Where the next item ends among the guest's bytes, if it is whole.
    pub fn next_end(&mut self) -> Option<u64> {
        self.peek().map(|item| item.offset + item.length)
    }

    /// Where the last item ends that has been taken.
    pub fn taken(&self) -> u64 {
        self.taken
    }

    /// Takes the next item, with its place in the log.
    #[inline]
    pub fn take(&mut self) -> Option<Item<AnyRecord>> {
        self.taken = self.next_end()?;
        if let (Some(offsets), Some(item)) = (&mut self.offsets, &mut self.next) {
            offsets.place(item);
        }
        self.next.take()
    }

    /// Takes the error that the pipe ended with, once all its items have been taken.
    #[inline]
    pub fn take_error(&mut self) -> Option<String> {
        if !matches!(self.flow, Flow::Broken(_)) || self.peek().is_some() {
            return None;
        }
        let flow = std::mem::replace(&mut self.flow, Flow::Closed);
        if let Flow::Broken(error) = flow { Some(error) } else { None }
    }

    #[inline]
    fn decode(&mut self) {
        while self.next.is_none()
            && self.decoder.is_some()
            && (self.is_unsearched || self.unwrap_piece())
        {
            let has_ended = !self.is_open() && self.backlog() == self.buffer.len();
            self.next = self.decoder.as_mut().and_then(|decoder| match has_ended {
                true => decoder.decode_eof(&mut self.buffer),
                false => decoder.decode(&mut self.buffer),
            });
            self.is_unsearched = self.next.is_some();
        }
    }

    /// Unwraps the next piece into the buffer, and returns whether there was one.
    fn unwrap_piece(&mut self) -> bool {
        let is_open = self.is_open();
        let piece = self.wrapped.as_deref_mut().and_then(|(unwrapper, bytes)| match is_open {
            true => unwrapper.unwrap(bytes),
            false => unwrapper.unwrap_eof(bytes),
        });
        piece.map(|piece| self.feed_piece(&piece)).is_some()
    }
}

/// Turns `item` into plain text, for a pipe that cannot hold records.
pub fn make_plain(item: &mut Item<AnyRecord>) {
    if !matches!(item.kind, ItemKind::Text(_) | ItemKind::Control(Control::Blank)) {
        let text = String::from_utf8_lossy(item.bytes.trim_ascii_end());
        item.kind = ItemKind::Text(text.into_owned());
        item.recovered = false;
    }
}
