//! Regular expressions that are compiled at their first use, since most texts need few of them.

use std::ops::Range;
use std::sync::OnceLock;

use regex_lite::Regex;

#[derive(Debug)]
pub struct Pattern {
    source: &'static str,
    compiled: OnceLock<Regex>,
}

impl Pattern {
    pub const fn new(source: &'static str) -> Self {
        Self { source, compiled: OnceLock::new() }
    }

    fn regex(&self) -> &Regex {
        self.compiled.get_or_init(|| Regex::new(self.source).expect("a rule's pattern is valid"))
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.regex().is_match(text)
    }

    pub fn find(&self, text: &str) -> Option<Range<usize>> {
        self.regex().find(text).map(|found| found.range())
    }

    /// The first group that took part in the match.
    pub fn find_group(&self, text: &str) -> Option<Range<usize>> {
        self.regex().captures(text)?.iter().skip(1).flatten().next().map(|group| group.range())
    }
}

/// At most the first `most` bytes of `text`.
pub fn first_bytes(text: &str, most: usize) -> &str {
    &text[..text.floor_char_boundary(most)]
}

/// At most the last `most` bytes of `text`.
pub fn last_bytes(text: &str, most: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(most))..]
}
