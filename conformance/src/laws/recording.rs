//! A recording, with what is known of it apart from any dialect.

/// The output of a real guest, and the facts that the laws hold a dialect to.
///
/// Unless you say otherwise, it opens with its run's start, and only its last record is an ending.
#[derive(Debug, Clone)]
#[must_use]
pub struct Recording {
    pub(super) name: String,
    pub(super) bytes: Vec<u8>,
    pub(super) start: Start,
    pub(super) endings: Option<Vec<u64>>,
    pub(super) ends_by_exit: bool,
    pub(super) tokens: Option<[u64; 2]>,
}

/// What shows that a recording's first run is not the last of a log ahead of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Start {
    Record,
    NewId,
    Nothing,
}

impl Recording {
    /// `name` stands for it in a [`Violation`](super::Violation).
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        let (name, bytes) = (name.into(), bytes.into());
        Self { name, bytes, start: Start::Record, endings: None, ends_by_exit: false, tokens: None }
    }

    /// Says that its first record is not one that only a new run writes, so it is never joined to
    /// the end of another log.
    pub fn without_start(self) -> Self {
        Self { start: Start::Nothing, ..self }
    }

    /// Says that its format has no start, and that a new id tells of a new run. Its ids are changed
    /// when it is joined to the end of another log.
    pub fn starting_by_id(self) -> Self {
        Self { start: Start::NewId, ..self }
    }

    /// Gives the lines, from 1, at which a run of it can become a success.
    pub fn with_endings(self, lines: impl IntoIterator<Item = u64>) -> Self {
        Self { endings: Some(lines.into_iter().collect()), ..self }
    }

    /// Says that exit code 0 can be its only ending, so that a cut copy is judged without one.
    pub fn ending_by_exit(self) -> Self {
        Self { ends_by_exit: true, ..self }
    }

    /// Gives the tokens that it reports in all, as you counted them: the input without cached ones, and the output.
    pub fn with_tokens(self, input: u64, output: u64) -> Self {
        Self { tokens: Some([input, output]), ..self }
    }
}
