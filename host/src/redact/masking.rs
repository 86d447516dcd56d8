//! Masking one text, which can come in pieces.

use super::cursor::{Cursor, MAX_ESCAPING, Miss};
use super::patterns::{Alphabet, LOOK_BEHIND, Patterns};

pub const MASK: &str = "[redacted]";

/// The state of one text, for each set of patterns. The second set reads what the first leaves.
#[derive(Debug, Clone, Default)]
pub struct Masking([Stage; 2]);

impl Masking {
    /// Gives as much as is decided of the text so far.
    pub fn push(&mut self, patterns: &[Patterns], piece: &str) -> String {
        let stages = self.0.iter_mut().zip(patterns);
        stages.fold(piece.to_owned(), |text, (stage, patterns)| stage.push(patterns, &text))
    }

    /// Gives the rest, at the end of the text.
    pub fn finish(mut self, patterns: &[Patterns]) -> String {
        // No secret goes on past a NUL, so it decides every match.
        let mut rest = self.push(patterns, "\0");
        rest.extend(self.0.iter().rev().map(Stage::undecided));
        rest.pop();
        rest
    }

    /// Gives the rest of a text that was cut short, where what is undecided can be most of a secret.
    pub fn finish_cut(self, patterns: &[Patterns]) -> String {
        let undecided: usize = self.0.iter().map(|stage| stage.undecided().len()).sum();
        if undecided > 4 { MASK.into() } else { self.finish(patterns) }
    }
}

#[derive(Debug, Clone, Default)]
struct Stage {
    /// The end of what was decided, which patterns look back at, and then all that is not.
    text: String,
    decided: usize,
    /// The secret that is under way, and has had its mask.
    in_secret: Option<Alphabet>,
}

impl Stage {
    fn undecided(&self) -> &str {
        &self.text[self.decided..]
    }

    fn push(&mut self, patterns: &Patterns, piece: &str) -> String {
        self.text.push_str(piece);
        let (text, mut out) = (self.text.as_str(), String::new());
        let (mut at, mut copied) = (self.decided, self.decided);
        while at < text.len() {
            if let Some(alphabet) = self.in_secret {
                let mut cursor = Cursor { text, at, escaping: MAX_ESCAPING };
                match alphabet.read(&mut cursor) {
                    Ok(()) => at = cursor.at,
                    Err(Miss::No) => self.in_secret = None,
                    Err(Miss::Undecided) => break,
                }
                copied = at;
                continue;
            }
            match patterns.find(text, at) {
                Ok(found) => {
                    out.extend([&text[copied..found.start], MASK]);
                    self.in_secret = found.rest;
                    at = found.end;
                    copied = at;
                }
                Err(Miss::No) => at = text.ceil_char_boundary(at + 1),
                Err(Miss::Undecided) => break,
            }
        }
        out.push_str(&text[copied..at]);
        let kept = text.floor_char_boundary(at.saturating_sub(LOOK_BEHIND));
        self.text = text[kept..].to_owned();
        self.decided = at - kept;
        out
    }
}
