//! Putting the mask in place of secrets, in a text that is whole or that comes in pieces.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use super::credentials::search_credentials;
use super::exact::ExactValues;
use super::pattern::last_bytes;
use super::readings::{End, readings};
use super::search::{Found, LOOK_BEHIND, Search};
use crate::recent::Key;

pub const MASK: &str = "[redacted]";

/// The most different masked values that are counted.
const MAX_COUNTED: usize = 100_000;

/// Text that is held back is searched again at each piece while it is shorter than this.
const SHORT: usize = 1024;

/// This many bytes of a secret's start give nothing away.
const HARMLESS_START: usize = 4;

/// What to mask.
#[derive(Debug, Clone)]
pub struct Secrets {
    pub has_credentials: bool,
    pub exact: Option<Arc<ExactValues>>,
}

impl Secrets {
    /// Searches every reading of `text` from `start` on, and gives places in `text` itself.
    fn search(&self, text: &str, start: usize, end: End) -> Search {
        let mut all = Search::default();
        if text.len() == start || (!self.has_credentials && self.exact.is_none()) {
            return all;
        }
        for reading in readings(text, end) {
            let (mut search, start) = (Search::default(), reading.place_of(start));
            if self.has_credentials {
                search_credentials(&reading.text, start, &mut search);
            }
            if let Some(exact) = &self.exact {
                exact.search(&reading.text, start, &mut search);
            }
            all.found.extend(search.found.into_iter().map(|Found { cue, secret }| Found {
                cue: reading.to_original(cue),
                secret: reading.to_original(secret.start)..reading.end_to_original(secret.end),
            }));
            let undecided = search.undecided.map(|at| reading.to_original(at));
            undecided.into_iter().chain(reading.cut_off).for_each(|at| all.wait_at(at));
            if let Some(at) = search.partial {
                all.wait_at_partial(reading.to_original(at));
            }
        }
        all
    }
}

/// Masks texts, and remembers which values it has masked.
#[derive(Debug)]
pub struct Masker<'a> {
    pub secrets: &'a Secrets,
    pub masked: &'a mut HashSet<Key>,
}

impl Masker<'_> {
    pub fn whole(&mut self, text: &str) -> String {
        let found = self.secrets.search(text, 0, End::Final).found;
        self.write(text, 0..text.len(), found)
    }

    /// Masks a text that a limit has cut short, so that its end can be most of a secret.
    pub fn cut_short(&mut self, text: &str) -> String {
        let Search { mut found, partial, .. } = self.secrets.search(text, 0, End::Final);
        let partial = partial.filter(|at| text.len() - at > HARMLESS_START);
        found.extend(partial.map(|cue| Found { cue, secret: cue..text.len() }));
        self.write(text, 0..text.len(), found)
    }

    /// Whether `value` is a secret because of what stands ahead of it, such as its name.
    pub fn is_named_secret(&self, ahead: &str, value: &str) -> bool {
        let ahead = last_bytes(ahead, LOOK_BEHIND);
        let found = self.secrets.search(&format!("{ahead}{value}"), 0, End::Final).found;
        let start = ahead.len() + usize::from(value.starts_with('"'));
        found.iter().any(|it| it.cue < ahead.len() && it.secret.end > start)
    }

    /// The part `range` of `text`, with one mask for each stretch of secrets.
    fn write(&mut self, text: &str, range: Range<usize>, mut found: Vec<Found>) -> String {
        found.retain(|found| {
            (range.start + 1..=range.end).contains(&found.secret.end) && found.cue < range.end
        });
        found.sort_unstable_by_key(|found| found.secret.start);
        let (mut out, mut copied) = (String::new(), range.start);
        let mut secrets = found.into_iter().map(|found| found.secret).peekable();
        while let Some(mut secret) = secrets.next() {
            while let Some(next) = secrets.next_if(|next| next.start <= secret.end) {
                secret.end = secret.end.max(next.end);
            }
            out.extend([&text[copied..secret.start.max(copied)], MASK]);
            copied = secret.end;
            self.count(&text[secret]);
        }
        out + &text[copied..range.end]
    }

    pub fn count(&mut self, value: &str) {
        if self.masked.len() < MAX_COUNTED {
            self.masked.insert(Key::of(value));
        }
    }
}

/// A text that comes in pieces.
#[derive(Debug, Clone, Default)]
pub struct OpenText {
    /// The end of the text that was already returned, which rules look back at, and then all that
    /// is held back.
    text: String,
    given: usize,
    /// How much was held back after the last search.
    held: usize,
}

impl OpenText {
    /// Adds a piece, and returns the masked text that later pieces can no longer change.
    pub fn push(&mut self, piece: &str, masker: &mut Masker<'_>) -> String {
        self.text.push_str(piece);
        // Searching a long secret again at each small piece would take quadratic time.
        if self.held > SHORT && self.text.len() - self.given < self.held + self.held / 4 {
            return String::new();
        }
        let Search { mut found, undecided, .. } =
            masker.secrets.search(&self.text, self.given, End::Open);
        // A secret is held back together with its cue, since the next search starts where the held
        // text does.
        found.sort_unstable_by_key(|found| found.cue);
        let decided = found.iter().rev().fold(undecided.unwrap_or(self.text.len()), |at, found| {
            if found.cue < at && at < found.secret.end { found.cue } else { at }
        });
        let decided = decided.max(self.given);
        let out = masker.write(&self.text, self.given..decided, found);
        self.given = last_bytes(&self.text[..decided], LOOK_BEHIND).len();
        self.text.drain(..decided - self.given);
        self.held = self.text.len() - self.given;
        out
    }

    /// Returns the rest, masked, at the end of the text.
    pub fn finish(self, masker: &mut Masker<'_>) -> String {
        let found = masker.secrets.search(&self.text, self.given, End::Final).found;
        masker.write(&self.text, self.given..self.text.len(), found)
    }
}
