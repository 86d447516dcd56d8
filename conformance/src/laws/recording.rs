//! A recording, with the facts about it that do not come from a dialect.

/// The output of a real guest, and the facts that the laws hold a dialect to.
///
/// Unless you say otherwise, the recording is taken to open with its run's start, and to have an
/// ending only in its last record.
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

/// What shows that a new run begins when the recording is joined to the end of another log.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Start {
    Record,
    NewId,
    Nothing,
}

impl Recording {
    /// A recording of `bytes`. `name` identifies it in a [`Violation`](super::Violation).
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        let (name, bytes) = (name.into(), bytes.into());
        Self { name, bytes, start: Start::Record, endings: None, ends_by_exit: false, tokens: None }
    }

    /// Says that the recording's first record does not mark a new run. The recording is then never
    /// joined to the end of another log.
    pub fn without_start(self) -> Self {
        Self { start: Start::Nothing, ..self }
    }

    /// Says that the format has no start record, and that a new id marks a new run. The recording's
    /// ids are changed when it is joined to the end of another log.
    pub fn starting_by_id(self) -> Self {
        Self { start: Start::NewId, ..self }
    }

    /// Sets the lines, from 1, at which a run in the recording can become a success.
    pub fn with_endings(self, lines: impl IntoIterator<Item = u64>) -> Self {
        Self { endings: Some(lines.into_iter().collect()), ..self }
    }

    /// Says that exit code 0 can be a run's only ending. Cut copies of the recording are then read
    /// without an exit code.
    pub fn ending_by_exit(self) -> Self {
        Self { ends_by_exit: true, ..self }
    }

    /// Sets the recording's total tokens, as you counted them: the input without cached tokens, and
    /// the output.
    pub fn with_tokens(self, input: u64, output: u64) -> Self {
        Self { tokens: Some([input, output]), ..self }
    }
}
