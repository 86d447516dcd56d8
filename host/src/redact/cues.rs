//! Many fixed strings, searched for in one pass.

use aho_corasick::{AhoCorasick, Match};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Case {
    Exact,
    Any,
}

#[derive(Debug, Clone)]
pub struct Cues {
    automaton: AhoCorasick,
    sorted: Vec<Vec<u8>>,
}

impl Cues {
    pub fn new<'a>(cues: impl IntoIterator<Item = &'a str>, case: Case) -> Self {
        let mut sorted: Vec<_> = cues.into_iter().map(Vec::from).collect();
        let automaton = AhoCorasick::builder()
            .ascii_case_insensitive(case == Case::Any)
            .build(&sorted)
            .expect("cues that fit in memory fit in an automaton");
        sorted.sort_unstable();
        Self { automaton, sorted }
    }

    /// Every cue in `text` that ends after `start`, also those that overlap, in the order of their ends.
    pub fn find_all<'a>(&'a self, text: &'a str, start: usize) -> impl Iterator<Item = Match> + 'a {
        let earliest = start.saturating_sub(self.automaton.max_pattern_len());
        let input = aho_corasick::Input::new(text).range(earliest..);
        self.automaton.find_overlapping_iter(input).filter(move |cue| cue.end() > start)
    }

    /// Each place from `start` on at which a cue can start that the end of `text` cuts off, in order.
    /// It looks for the cues as they are spelt, in any [`Case`].
    pub fn find_partial<'a>(
        &'a self,
        text: &'a str,
        start: usize,
    ) -> impl Iterator<Item = usize> + 'a {
        let earliest = text.len().saturating_sub(self.automaton.max_pattern_len()).max(start);
        (earliest..text.len()).filter(|place| {
            let part = &text.as_bytes()[*place..];
            let next = self.sorted.partition_point(|cue| &cue[..] <= part);
            self.sorted.get(next).is_some_and(|cue| cue.starts_with(part))
        })
    }
}
