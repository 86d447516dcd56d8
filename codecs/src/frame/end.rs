//! What a scanner reports.

/// Where a scanner found a frame to end.
#[derive(Debug, Clone, Copy)]
pub(crate) struct End {
    pub at: usize,
    /// How many of the bytes before `at` are line endings, or a value's comma.
    pub ending: usize,
    pub lines: u64,
    pub cut_short: bool,
    pub shape: Shape,
}

/// What a frame is made of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    /// A line, or an event that is not of the shape `Data`.
    Lines,
    /// An event whose data is the rest of its last line, from `start` on.
    Data { start: usize },
    /// An indented value or an array's element, or as much as there is of a torn one.
    Value,
    /// An array's bracket or comma, or a blank line between its elements.
    Punctuation,
    /// The place where an array stops without its closing bracket. It has no bytes.
    CutArray,
}
