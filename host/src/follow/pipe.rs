//! One pipe's bytes, until they are taken as items.

use bytes::{Buf, BytesMut};
use guestwire_codecs::log::{OffsetMap, Piece};
use guestwire_codecs::{Control, Decoder, Item, ItemKind};
use guestwire_protocol::{AnyRecord, Format};

use crate::model::Pipe;

/// Something for each of a guest's two pipes.
#[derive(Debug, Clone, Copy, Default)]
pub struct PerPipe<T> {
    pub stdout: T,
    pub stderr: T,
}

impl<T> PerPipe<T> {
    #[inline]
    pub fn get_mut(&mut self, pipe: Pipe) -> &mut T {
        match pipe {
            Pipe::Stdout => &mut self.stdout,
            Pipe::Stderr => &mut self.stderr,
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct ItemPipe {
    buffer: BytesMut,
    fed: u64,
    /// Whether the decoder may find an item. It has not been asked since the last bytes, or found one.
    is_unsearched: bool,
    flow: Flow,
    /// Where its bytes are in a wrapped log, if they come from one.
    offsets: Option<Box<OffsetMap>>,
    /// `None` until the format is known.
    pub decoder: Option<Decoder<Format>>,
    pub next: Option<Item<AnyRecord>>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub enum Flow {
    #[default]
    Open,
    Closed,
    /// It ended with this error, which counts once the items ahead of it are taken.
    Broken(String),
}

impl ItemPipe {
    #[inline]
    pub fn is_open(&self) -> bool {
        matches!(self.flow, Flow::Open)
    }

    pub fn feed(&mut self, bytes: &[u8]) {
        if self.is_open() {
            self.buffer.extend_from_slice(bytes);
            self.fed += bytes.len() as u64;
            self.is_unsearched = true;
        }
    }

    /// Takes a piece of a wrapped log. The items of the last one must all have been taken.
    pub fn feed_piece(&mut self, piece: &Piece) {
        self.offsets.get_or_insert_default().push(piece);
        self.feed(&piece.bytes);
    }

    /// How many bytes it has been given.
    pub fn fed(&self) -> u64 {
        self.fed
    }

    /// Where the next item ends, if it is whole.
    pub fn next_end(&mut self) -> Option<u64> {
        self.has_item();
        self.next.as_ref().map(|item| item.offset + item.length)
    }

    /// Takes the pipe's end, unless it has ended.
    pub fn end(&mut self, flow: Flow) {
        if self.is_open() {
            self.flow = flow;
            self.is_unsearched = true;
        }
    }

    /// Decodes the next item into `next`, if it is whole. Gives whether there is one.
    #[inline]
    pub fn has_item(&mut self) -> bool {
        if self.is_unsearched && self.next.is_none() {
            self.next = self.decode();
        }
        self.next.is_some()
    }

    /// Takes some of the lines that come next, up to the first that is no typed record.
    pub fn take_typed_lines(&mut self) -> Vec<Item<AnyRecord>> {
        let is_ready = self.is_unsearched && self.next.is_none() && self.offsets.is_none();
        let mut batch = Vec::new();
        if let Some(decoder) = self.decoder.as_mut().filter(|_| is_ready) {
            let length = decoder.decode_typed_lines(&self.buffer, &mut batch);
            self.buffer.advance(length);
        }
        batch
    }

    /// [`feed`](Self::feed) and [`take_typed_lines`](Self::take_typed_lines), with no copy of what is taken.
    pub fn feed_and_take_typed_lines(&mut self, bytes: &[u8]) -> Vec<Item<AnyRecord>> {
        let (line_end, rest) = bytes.split_at(memchr::memchr(b'\n', bytes).map_or(0, |at| at + 1));
        self.feed(line_end);
        let mut batch = self.take_typed_lines();
        let has_caught_up = self.is_open() && self.buffer.is_empty() && !batch.is_empty();
        let decoder = self.decoder.as_mut().filter(|_| has_caught_up);
        let length = decoder.map_or(0, |decoder| decoder.decode_typed_lines(rest, &mut batch));
        self.fed += length as u64;
        self.feed(&rest[length..]);
        batch
    }

    #[inline]
    fn decode(&mut self) -> Option<Item<AnyRecord>> {
        let decoder = self.decoder.as_mut()?;
        let mut item = match self.flow {
            Flow::Open => decoder.decode(&mut self.buffer),
            _ => decoder.decode_eof(&mut self.buffer),
        };
        if let (Some(offsets), Some(item)) = (&mut self.offsets, &mut item) {
            offsets.place(item);
        }
        self.is_unsearched = item.is_some();
        item
    }

    /// The error that it ended with, once, when its items are used up.
    #[inline]
    pub fn take_error(&mut self) -> Option<String> {
        if !matches!(self.flow, Flow::Broken(_)) || self.has_item() {
            return None;
        }
        let flow = std::mem::replace(&mut self.flow, Flow::Closed);
        if let Flow::Broken(error) = flow { Some(error) } else { None }
    }
}

/// What looks like a record on the wrong pipe is not one.
pub fn make_plain(item: &mut Item<AnyRecord>) {
    if !matches!(item.kind, ItemKind::Text(_) | ItemKind::Control(Control::Blank)) {
        let text = String::from_utf8_lossy(item.bytes.trim_ascii_end());
        item.kind = ItemKind::Text(text.into_owned());
        item.recovered = false;
    }
}
