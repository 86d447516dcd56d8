//! A guest's text for a document: its control characters spelled out, and cut in the middle if it is long.

use std::fmt;

use crate::transcript::wording::{counted, inert};

/// Spelling out can make a text five times as long, so a long line is taken in parts of this size.
const MAX_PART: usize = 64 << 10;

#[derive(Debug, Clone)]
pub struct Clipped {
    /// How much is kept of each end.
    half: usize,
    head: String,
    /// Holds up to twice `half`, so that trimming it takes linear time in all.
    tail: String,
    dropped: usize,
}

impl Clipped {
    pub fn new(text: &str, max_bytes: usize) -> Self {
        let mut clipped =
            Self { half: max_bytes / 2, head: String::new(), tail: String::new(), dropped: 0 };
        clipped.push(text);
        clipped
    }

    pub fn push(&mut self, text: &str) {
        for piece in text.split_inclusive('\n') {
            let line = piece.strip_suffix('\n').map(|line| line.strip_suffix('\r').unwrap_or(line));
            let mut rest = line.unwrap_or(piece);
            while !rest.is_empty() {
                let (part, after) = rest.split_at(rest.floor_char_boundary(MAX_PART));
                self.push_inert(&inert(part));
                rest = after;
            }
            if line.is_some() {
                self.push_inert("\n");
            }
        }
    }

    fn push_inert(&mut self, text: &str) {
        let room = if self.tail.is_empty() { self.half - self.head.len() } else { 0 };
        let (head, rest) = text.split_at(text.floor_char_boundary(room));
        self.head.push_str(head);
        self.tail.push_str(rest);
        if self.tail.len() > 2 * self.half {
            let start = self.tail_start();
            self.dropped += start;
            self.tail = self.tail[start..].to_owned();
        }
    }

    fn tail_start(&self) -> usize {
        self.tail.ceil_char_boundary(self.tail.len().saturating_sub(self.half))
    }

    /// About how many bytes it shows.
    pub fn weight(&self) -> usize {
        self.head.len() + self.tail.len().min(self.half)
    }
}

impl fmt::Display for Clipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (head, tail) = (&self.head, &self.tail[self.tail_start()..]);
        match self.dropped + self.tail_start() {
            0 => write!(f, "{head}{tail}"),
            cut => write!(f, "{head}\n\n[{} cut]\n\n{tail}", counted(cut as u64, "byte")),
        }
    }
}
