//! Taking indented values and the elements of arrays out of a stream, ahead of the [`Sieve`].

use std::ops::ControlFlow;

use bytes::{Buf, BytesMut};

use super::sieve::{Judge, MAX_PIECE, Piece, Sieve, stand_in};
use crate::frame::{Shape, bom, documents, value};

/// Passes each indented value or array element to the judge as one piece, and all other bytes to
/// the sieve.
#[derive(Debug, Clone)]
pub(super) struct Splitter {
    scanner: documents::Scanner,
    buffer: BytesMut,
    /// How much of the buffer is known to belong to the current frame.
    scanned: usize,
    /// A shortened stand-in for the current value, once that is too long to keep.
    stand_in: Option<Vec<u8>>,
    sieve: Sieve,
}

impl Splitter {
    pub fn new() -> Self {
        let (scanner, buffer) = Default::default();
        Self { scanner, buffer, scanned: 0, stand_in: None, sieve: Sieve::new() }
    }

    pub fn feed(&mut self, bytes: &[u8], judge: &mut Judge<'_>) -> ControlFlow<()> {
        self.buffer.extend_from_slice(bytes);
        self.split(false, judge)
    }

    pub fn finish(&mut self, judge: &mut Judge<'_>) -> ControlFlow<()> {
        self.split(true, judge)?;
        self.sieve.finish(judge)
    }

    fn split(&mut self, eof: bool, judge: &mut Judge<'_>) -> ControlFlow<()> {
        loop {
            if self.scanner.is_idle() {
                let bracket =
                    memchr::memchr2(b'{', b'[', &self.buffer).unwrap_or(self.buffer.len());
                let lines =
                    memchr::memrchr(b'\n', &self.buffer[..bracket]).map_or(0, |end| end + 1);
                self.pass_on(lines, judge)?;
            }
            if self.scanned == 0 && bom::may_go_on(&self.buffer) && !eof {
                return ControlFlow::Continue(());
            }
            let (bom, room) =
                (bom::length(&self.buffer), if self.stand_in.is_some() { 0 } else { MAX_PIECE });
            let Some(end) = self.scanner.scan(&self.buffer, bom, &mut self.scanned, room, eof)
            else {
                if self.scanner.is_in_line() {
                    return self.pass_on(self.buffer.len(), judge);
                }
                if self.scanned > room {
                    self.stand_in.get_or_insert_with(|| stand_in(bom::skip(&self.buffer)));
                    self.buffer.advance(std::mem::replace(&mut self.scanned, 1) - 1);
                }
                return ControlFlow::Continue(());
            };
            if end.shape == Shape::Lines {
                self.pass_on(end.at, judge)?;
                continue;
            }
            let frame = self.buffer.split_to(end.at);
            self.scanned = 0;
            if end.shape == Shape::Value {
                let json =
                    self.stand_in.take().unwrap_or_else(|| match &frame[..end.at - end.ending] {
                        json if json.len() > MAX_PIECE => stand_in(bom::skip(json)),
                        json => value::on_one_line(bom::skip(json)),
                    });
                judge(Piece::Value(&json))?;
            }
        }
    }

    fn pass_on(&mut self, length: usize, judge: &mut Judge<'_>) -> ControlFlow<()> {
        self.scanned = 0;
        let bytes = self.buffer.split_to(length);
        bytes.chunks(MAX_PIECE).try_for_each(|chunk| self.sieve.feed(chunk, judge))
    }
}
