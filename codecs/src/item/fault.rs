//! Input that could not be read.

use std::fmt;

/// Input that could not be read. Its message says why, and never quotes the input.
#[derive(Debug, Clone, PartialEq)]
pub struct Fault(Box<Details>);

#[derive(Debug, Clone, PartialEq)]
struct Details {
    kind: FaultKind,
    message: String,
    marker: Option<String>,
    tag: Option<String>,
}

/// What kind of [`Fault`] an item is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FaultKind {
    /// The input starts like a record, but is not JSON.
    Malformed,
    /// The input ended inside a record, or an array of records [was cut](Fault::is_cut_array).
    Truncated,
    /// The line or event is over the size limit, and was skipped.
    TooLong,
}

impl FaultKind {
    /// `malformed`, `truncated` or `too_long`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Malformed => "malformed",
            Self::Truncated => "truncated",
            Self::TooLong => "too_long",
        }
    }

    pub(super) fn from_name(name: &str) -> Option<Self> {
        [Self::Malformed, Self::Truncated, Self::TooLong]
            .into_iter()
            .find(|kind| kind.name() == name)
    }
}

const CUT_ARRAY: &str = "an array of records stops without its closing bracket";

impl Fault {
    /// A fault that displays as `message`.
    pub fn new(kind: FaultKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, message: message.into(), marker: None, tag: None }))
    }

    /// Sets the [`marker`](Self::marker).
    #[must_use]
    pub fn with_marker(mut self, marker: impl Into<String>) -> Self {
        self.0.marker = Some(marker.into());
        self
    }

    /// Sets the [`tag`](Self::tag).
    #[must_use]
    pub fn with_tag(mut self, tag: impl Into<String>) -> Self {
        self.0.tag = Some(tag.into());
        self
    }

    /// Sets what the lost record said about itself.
    pub(crate) fn with_claim(mut self, marker: Option<String>, tag: Option<String>) -> Self {
        self.0.marker = marker;
        self.0.tag = tag;
        self
    }

    pub(crate) fn cut_array() -> Self {
        Self::new(FaultKind::Truncated, CUT_ARRAY)
    }

    /// Whether the fault marks where an array of records stops without its closing bracket, so that
    /// any number of records may be lost. Its item has no bytes.
    pub fn is_cut_array(&self) -> bool {
        self.0.kind == FaultKind::Truncated && self.0.message == CUT_ARRAY
    }

    /// What kind of fault it is.
    pub fn kind(&self) -> FaultKind {
        self.0.kind
    }

    /// The marker that the lost record started with.
    pub fn marker(&self) -> Option<&str> {
        self.0.marker.as_deref()
    }

    /// The lost record's `type`, if what is left of it gives one. This tells a lost ending from a lost log line.
    pub fn tag(&self) -> Option<&str> {
        self.0.tag.as_deref()
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Fault {}
