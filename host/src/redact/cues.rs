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
    /// In lower case, for [`Case::Any`].
    sorted: Vec<Vec<u8>>,
    case: Case,
}

impl Cues {
    pub fn new<'a>(cues: impl IntoIterator<Item = &'a str>, case: Case) -> Self {
        let mut sorted: Vec<_> = cues.into_iter().map(|cue| case.fold(cue)).collect();
        let automaton = AhoCorasick::builder()
            .ascii_case_insensitive(case == Case::Any)
            .build(&sorted)
            .expect("cues that fit in memory fit in an automaton");
        sorted.sort_unstable();
        Self { automaton, sorted, case }
    }

    /// Every cue in `text` from `start` on, also those that overlap, in the order of their ends.
    pub fn find_all<'a>(&'a self, text: &'a str, start: usize) -> impl Iterator<Item = Match> + 'a {
        let input = aho_corasick::Input::new(text).range(start..);
        self.automaton.find_overlapping_iter(input)
    }

    /// Where a cue starts that the end of `text` cuts off.
    pub fn find_partial(&self, text: &str, start: usize) -> Option<usize> {
        let earliest = text.len().saturating_sub(self.automaton.max_pattern_len()).max(start);
        let earliest = text.ceil_char_boundary(earliest);
        let end = self.case.fold(&text[earliest..]);
        let place = (0..end.len()).find(|place| {
            let part = &end[*place..];
            let next = self.sorted.partition_point(|cue| &cue[..] <= part);
            self.sorted.get(next).is_some_and(|cue| cue.starts_with(part))
        });
        place.map(|place| earliest + place)
    }
}

impl Case {
    fn fold(self, text: &str) -> Vec<u8> {
        match self {
            Self::Exact => text.into(),
            Self::Any => text.to_ascii_lowercase().into(),
        }
    }
}
