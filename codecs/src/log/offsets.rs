//! From places in a guest's bytes to places in the log.

use std::collections::VecDeque;
use std::time::SystemTime;

use super::piece::Piece;
use crate::{Item, ItemKind};

/// How many pieces are remembered. An item that ends in an earlier one is placed roughly.
const MAX_SPANS: usize = 8192;

/// Gives the items of one source's pipe the log's own line, offset, length and time.
///
/// For each piece in turn: [`push`](Self::push) it, give its bytes to the decoder, and
/// [`place`](Self::place) every item that comes out. Its memory is bounded.
#[derive(Debug, Clone, Default)]
pub struct OffsetMap {
    /// The pieces that no item covers yet. An SSE event can turn out to have ended several lines back.
    spans: VecDeque<Span>,
    /// Where the pieces ahead of `spans` end in the log.
    earlier_end: u64,
    /// How many of the guest's bytes have been pushed.
    pushed: u64,
    /// The line of the last piece.
    last_line: u64,
    /// Where the next item starts, once it has a piece.
    open: Option<Place>,
}

#[derive(Debug, Clone, Copy)]
struct Place {
    line: u64,
    offset: u64,
    time: Option<SystemTime>,
}

/// A piece, in the guest's bytes and in the log's.
#[derive(Debug, Clone, Copy)]
struct Span {
    guest_start: u64,
    guest_end: u64,
    start: Place,
    lead: u64,
    end: u64,
}

impl OffsetMap {
    /// A map at the start of a pipe.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the pipe's next piece.
    pub fn push(&mut self, piece: &Piece) {
        if self.spans.len() > MAX_SPANS
            && let Some(span) = self.spans.pop_front()
        {
            self.earlier_end = span.end;
        }
        if piece.ends_earlier_line {
            self.pushed += 1;
            if let Some(earlier) = self.spans.back_mut() {
                earlier.guest_end = self.pushed;
            }
        }
        let start = Place { line: piece.line, offset: piece.offset, time: piece.time };
        let guest_start = self.pushed;
        self.pushed += (piece.bytes.len() as u64).saturating_sub(piece.ends_earlier_line.into());
        self.last_line = piece.line;
        let end = piece.offset + piece.length;
        self.spans.push_back(Span {
            guest_start,
            guest_end: self.pushed,
            start,
            lead: piece.lead,
            end,
        });
        self.open.get_or_insert(start);
    }

    /// Changes the position of the decoder's next item to its position in the log. Its length then
    /// covers everything within it there, which can include other sources' lines.
    pub fn place<R>(&mut self, item: &mut Item<R>) {
        let Some(start) = self.open else {
            // The end of a cut array has no bytes, and so no piece.
            if item.length == 0 && self.pushed > 0 {
                (item.line, item.offset) = (self.last_line, self.earlier_end);
            }
            return;
        };
        if item.length == 0 && matches!(item.kind, ItemKind::Fault(_)) {
            (item.line, item.offset, item.logged_at) = (start.line, start.offset, start.time);
            return;
        }
        let end = self.advance_to(item.offset + item.length);
        item.line = start.line;
        item.logged_at = start.time;
        item.offset = start.offset;
        item.length = end.saturating_sub(start.offset);
    }

    /// Forgets the pieces that end at `guest_end` or earlier, since no item is left to end in one.
    fn forget_up_to(&mut self, guest_end: u64) {
        while let Some(span) = self.spans.front().filter(|span| span.guest_end <= guest_end) {
            self.earlier_end = span.end;
            self.spans.pop_front();
        }
    }

    /// Where an item ends in the log. The next one opens there.
    fn advance_to(&mut self, guest_end: u64) -> u64 {
        self.forget_up_to(guest_end);
        self.open = self.spans.front().map(|span| span.start);
        match (self.spans.front(), &mut self.open) {
            (Some(span), Some(open)) if span.guest_start < guest_end => {
                open.offset = span.end.min(open.offset + span.lead + guest_end - span.guest_start);
                open.offset
            }
            _ => self.earlier_end,
        }
    }
}
