//! Cutting bytes into frames: a line, a JSON value that is no line, or a server-sent event.
//!
//! Time is linear however the bytes arrive, and a frame over the limit is never held whole.

pub(crate) mod bom;
pub(crate) mod documents;
mod end;
mod lines;
mod shrink;
pub(crate) mod sse;
pub(crate) mod value;

use bytes::{Buf, Bytes, BytesMut};
use guestwire_protocol::internal::Framing;

use end::End;
pub(crate) use end::Shape;
pub(crate) use shrink::Shrinker;

/// How much of an oversized frame is kept.
pub(crate) const HEAD_LEN: usize = 256;

#[derive(Debug, Clone)]
pub(crate) struct Frame {
    /// The whole frame, or its head if it is too long.
    pub bytes: Bytes,
    pub length: u64,
    pub lines: u64,
    pub too_long: bool,
    /// Whether the input ended before the frame did.
    pub cut_short: bool,
    /// The length of a BOM at its start.
    pub bom: usize,
    pub shape: Shape,
    ending: usize,
}

impl Frame {
    /// The data of an event, if the scanner has seen that to be all of its last line.
    #[inline]
    pub fn known_data(&self) -> Option<&[u8]> {
        let Shape::Data { start } = self.shape else { return None };
        self.content().get(start..)
    }

    /// The bytes between a BOM and the final line endings.
    #[inline]
    pub fn content(&self) -> &[u8] {
        let ending = if self.too_long { 0 } else { self.ending };
        &self.bytes[self.bom..self.bytes.len() - ending]
    }
}

#[derive(Debug, Clone)]
enum Scanner {
    Lines,
    Documents(documents::Scanner),
    Events(sse::Scanner),
}

#[derive(Debug, Clone)]
pub(crate) struct Framer {
    scanner: Scanner,
    /// The length of the BOM ahead of the current frame; `None` until its first bytes are in.
    bom: Option<usize>,
    /// How much of the buffer is known to belong to the current frame.
    scanned: usize,
    /// The head of an oversized frame, and how much of that frame has left the buffer.
    dropped: Option<(Bytes, u64)>,
    /// Bytes that were put back. They come ahead of the caller's buffer.
    put_back: BytesMut,
    shrinker: Shrinker,
}

impl Framer {
    pub fn new(framing: &Framing) -> Self {
        let scanner = match framing {
            Framing::Lines(rules) if rules.has_markers() => Scanner::Lines,
            Framing::Lines(_) => Scanner::Documents(documents::Scanner::default()),
            Framing::Sse { .. } => Scanner::Events(sse::Scanner::default()),
        };
        Self {
            scanner,
            bom: None,
            scanned: 0,
            dropped: None,
            put_back: BytesMut::new(),
            shrinker: Shrinker::default(),
        }
    }

    /// Switches to another `framing`, and puts `again` before the bytes that have not been taken
    /// yet.
    pub fn restart(&mut self, framing: &Framing, mut again: BytesMut, buffer: &mut BytesMut) {
        let repeats_last_frame = !again.is_empty();
        again.extend_from_slice(&self.put_back);
        // The buffer is copied only where that costs no more than `again` did.
        if buffer.len() <= again.len() {
            again.extend_from_slice(buffer);
            *buffer = std::mem::take(&mut again);
        }
        let (dropped, shrinker) = (self.dropped.take(), self.shrinker.clone());
        let mut next = Self { put_back: again, dropped, shrinker, ..Self::new(framing) };
        if let (Scanner::Documents(old), Scanner::Documents(new)) =
            (&self.scanner, &mut next.scanner)
        {
            if repeats_last_frame {
                *new = old.ahead_of_last_frame();
            } else {
                // Both formats have the same frames, so the scan of the current one goes on.
                (*new, next.bom, next.scanned) = (old.clone(), self.bom, self.scanned);
            }
        }
        *self = next;
    }

    /// Says that the last frame was a record of a known type.
    pub fn note_record(&mut self) {
        if let Scanner::Documents(scanner) = &mut self.scanner {
            scanner.note_record();
        }
    }

    /// Takes the next frame off `buffer`, if it is whole.
    #[inline]
    pub fn next(&mut self, buffer: &mut BytesMut, limit: usize, eof: bool) -> Option<Frame> {
        self.shrinker.note(buffer);
        let frame = match self.put_back.is_empty() {
            true => self.cut(buffer, limit, eof),
            false => self.cut_put_back(buffer, limit, eof),
        };
        self.shrinker.shrink(buffer);
        frame
    }

    /// A frame that starts in `put_back` can end in `buffer`, whose lines then move over one by one.
    #[cold]
    fn cut_put_back(&mut self, buffer: &mut BytesMut, limit: usize, eof: bool) -> Option<Frame> {
        let mut put_back = std::mem::take(&mut self.put_back);
        let frame = loop {
            let frame = self.cut(&mut put_back, limit, eof && buffer.is_empty());
            if frame.is_some() || buffer.is_empty() {
                break frame;
            }
            let line = memchr::memchr2(b'\r', b'\n', buffer).map_or(buffer.len(), |end| end + 1);
            put_back.extend_from_slice(&buffer.split_to(line));
        };
        if !put_back.is_empty() {
            self.put_back = put_back;
        }
        frame
    }

    /// Goes on to the next frame, once the current one is taken.
    #[inline]
    fn advance(&mut self) {
        (self.scanned, self.bom) = (0, None);
    }

    #[inline]
    fn cut(&mut self, buffer: &mut BytesMut, limit: usize, eof: bool) -> Option<Frame> {
        let bom = self.bom.or_else(|| self.read_bom(buffer, eof))?;
        // The caller may have taken bytes back out of its buffer.
        self.scanned = self.scanned.min(buffer.len());
        let room = if self.dropped.is_some() { 0 } else { limit };
        let end = match &mut self.scanner {
            Scanner::Lines => lines::scan(buffer, &mut self.scanned, eof),
            Scanner::Documents(scanner) => scanner.scan(buffer, bom, &mut self.scanned, room, eof),
            Scanner::Events(scanner) => scanner.scan(buffer, &mut self.scanned, room, eof),
        };
        match end {
            Some(end) => Some(self.take(buffer, end, bom, limit)),
            None => {
                self.drop_excess(buffer, limit);
                None
            }
        }
    }

    #[inline]
    fn read_bom(&mut self, buffer: &[u8], eof: bool) -> Option<usize> {
        if bom::may_go_on(buffer) && !eof {
            return None;
        }
        let length = bom::length(buffer);
        (self.scanned, self.bom) = (self.scanned.max(length), Some(length));
        self.bom
    }

    #[inline]
    fn take(&mut self, buffer: &mut BytesMut, end: End, bom: usize, limit: usize) -> Frame {
        let End { at, ending, lines, cut_short, shape } = end;
        self.advance();
        let (mut bytes, mut length) = (buffer.split_to(at).freeze(), at as u64);
        let too_long = self.dropped.is_some() || at.saturating_sub(bom + ending) > limit;
        if too_long {
            let (head, dropped) = self.dropped.take().unwrap_or_else(|| (head_of(&bytes), 0));
            (bytes, length) = (head, length + dropped);
        }
        Frame {
            bytes,
            length,
            lines,
            too_long,
            cut_short,
            bom: if shape == Shape::CutArray { 0 } else { bom },
            ending: ending.min(at.saturating_sub(bom)),
            shape,
        }
    }

    fn drop_excess(&mut self, buffer: &mut BytesMut, limit: usize) {
        // The margin covers a BOM and line endings, which do not count, and leaves a whole head.
        if self.dropped.is_some() || self.scanned > limit.saturating_add(HEAD_LEN) {
            let (_, dropped) = self.dropped.get_or_insert_with(|| (head_of(buffer), 0));
            // One byte stays, so that the frame is still seen to be open at the end of input.
            let excess = self.scanned.saturating_sub(1);
            buffer.advance(excess);
            *dropped += excess as u64;
            self.scanned -= excess;
        }
    }
}

/// Copies the head of a frame, so that it does not keep the whole frame alive.
fn head_of(frame: &[u8]) -> Bytes {
    Bytes::copy_from_slice(&frame[..frame.len().min(HEAD_LEN)])
}
