//! Picking out the lines and events that could hold a record. The rest is never cut into lines.
//!
//! The framing is not known yet, so a line ends at CR as well as at LF.

use std::ops::ControlFlow;

use memchr::{memchr, memchr2, memrchr2};

use super::signature::SIGNATURES;
use crate::frame::value::{on_one_line, string_length};
use crate::frame::{HEAD_LEN, bom};

/// The most bytes of a line or event that are kept. Of a longer line, only the head counts.
pub(super) const MAX_PIECE: usize = 1 << 20;

/// How many bytes of an oversized object are used for its stand-in.
const MAX_STAND_IN: usize = 64 << 10;

/// A part of the stream that could hold a record.
#[derive(Debug, Clone, Copy)]
pub(super) enum Piece<'a> {
    /// A line, without its ending or a BOM.
    Line(&'a [u8]),
    /// An indented value or an array's element, as one line.
    Value(&'a [u8]),
    /// A server-sent event, from a `data` line on. Its lines also come one by one.
    Event(&'a [u8]),
}

/// The callback that scores a piece. It breaks if it needs no more.
pub(super) type Judge<'a> = dyn FnMut(Piece<'_>) -> ControlFlow<()> + 'a;

#[derive(Debug, Clone)]
pub(super) struct Sieve {
    /// The start of a line whose end has not come.
    open_line: Vec<u8>,
    /// The lines of an event whose end has not come.
    open_event: Vec<u8>,
    /// For each way that a record can start, its next position in the current lines, once that has
    /// been searched for.
    next_starts: Vec<Option<usize>>,
}

impl Sieve {
    pub fn new() -> Self {
        let next_starts = vec![None; SIGNATURES.starts.len()];
        Self { open_line: Vec::new(), open_event: Vec::new(), next_starts }
    }

    pub fn feed(&mut self, mut bytes: &[u8], judge: &mut Judge<'_>) -> ControlFlow<()> {
        // Every line that is not copied is then shorter than `MAX_PIECE`.
        debug_assert!(bytes.len() <= MAX_PIECE);
        if !self.open_line.is_empty()
            && let Some(end) = memchr2(b'\r', b'\n', bytes)
        {
            extend_piece(&mut self.open_line, &bytes[..end]);
            self.close_line(bytes[end], judge)?;
            bytes = &bytes[end + 1..];
        }
        let (lines, rest) = bytes.split_at(line_start(bytes));
        extend_piece(&mut self.open_line, rest);
        self.sift(lines, judge)
    }

    pub fn finish(&mut self, judge: &mut Judge<'_>) -> ControlFlow<()> {
        self.close_line(b'\n', judge)?;
        self.close_event(judge)
    }

    fn close_line(&mut self, ending: u8, judge: &mut Judge<'_>) -> ControlFlow<()> {
        let mut line = std::mem::take(&mut self.open_line);
        if line.len() == MAX_PIECE && bom::skip(&line).starts_with(b"{") {
            line = stand_in(bom::skip(&line));
        } else if line.len() == MAX_PIECE {
            line.truncate(HEAD_LEN);
        }
        line.push(ending);
        let flow = self.sift(&line, judge);
        line.clear();
        self.open_line = line;
        flow
    }

    fn close_event(&mut self, judge: &mut Judge<'_>) -> ControlFlow<()> {
        if !self.open_event.is_empty() {
            judge(Piece::Event(&self.open_event))?;
            self.open_event.clear();
        }
        ControlFlow::Continue(())
    }

    /// Goes through `lines`, which all have their ending.
    fn sift(&mut self, lines: &[u8], judge: &mut Judge<'_>) -> ControlFlow<()> {
        self.next_starts.fill(None);
        let mut at = 0;
        loop {
            if self.open_event.is_empty() {
                let record = self.next_start(lines, at);
                at += line_start(&lines[at..record]);
            }
            let Some(length) = memchr2(b'\r', b'\n', &lines[at..]) else {
                return ControlFlow::Continue(());
            };
            self.take_line(bom::skip(&lines[at..at + length]), lines[at + length], judge)?;
            at += length + 1;
        }
    }

    /// The first place from `at` on where a record could start, or else the end.
    fn next_start(&mut self, lines: &[u8], at: usize) -> usize {
        if SIGNATURES.starts.iter().any(|start| lines[at..].starts_with(start.needle())) {
            return at;
        }
        let mut first = lines.len();
        for (finder, next) in SIGNATURES.starts.iter().zip(&mut self.next_starts) {
            let search = || finder.find(&lines[at..]).map_or(lines.len(), |found| at + found);
            let place = next.filter(|&place| place >= at).unwrap_or_else(search);
            *next = Some(place);
            first = first.min(place);
        }
        first
    }

    fn take_line(&mut self, line: &[u8], ending: u8, judge: &mut Judge<'_>) -> ControlFlow<()> {
        let is_field = line.starts_with(b"data:")
            || (!self.open_event.is_empty() && memchr(b':', line).is_some());
        let completes_crlf = line.is_empty() && ending == b'\n' && self.open_event.ends_with(b"\r");
        if is_field || completes_crlf {
            extend_piece(&mut self.open_event, line);
            extend_piece(&mut self.open_event, &[ending]);
        } else {
            self.close_event(judge)?;
        }
        judge(Piece::Line(line))
    }
}

/// A short object with the first members of a long one. Of a member that is cut, it keeps the
/// whole elements or members.
pub(super) fn stand_in(json: &[u8]) -> Vec<u8> {
    let mut head = on_one_line(&json[..json.len().min(MAX_STAND_IN)]);
    let (mut at, mut depth, mut inner_bracket) = (0, 0_usize, b'}');
    let mut cut = (0, None);
    while let Some(&byte) = head.get(at) {
        match byte {
            b'"' => at += string_length(&head[at..]).unwrap_or(head.len()) - 1,
            b'{' | b'[' => {
                depth += 1;
                if depth == 2 {
                    inner_bracket = if byte == b'{' { b'}' } else { b']' };
                    cut = (at + 1, Some(inner_bracket));
                }
            }
            b'}' | b']' => depth = depth.saturating_sub(1),
            b',' if depth <= 2 => cut = (at, (depth == 2).then_some(inner_bracket)),
            _ => {}
        }
        at += 1;
    }
    head.truncate(cut.0);
    head.extend(cut.1.into_iter().chain([b'}']));
    head
}

/// Where the last line of `bytes` starts.
fn line_start(bytes: &[u8]) -> usize {
    memrchr2(b'\r', b'\n', bytes).map_or(0, |end| end + 1)
}

fn extend_piece(piece: &mut Vec<u8>, bytes: &[u8]) {
    piece.extend_from_slice(&bytes[..bytes.len().min(MAX_PIECE - piece.len())]);
}
