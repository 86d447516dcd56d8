use std::fmt;

/// Why JSON text could not be read. The message never quotes the text, which may hold secrets.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DecodeError {
    kind: DecodeErrorKind,
    offset: usize,
}

/// The cause of a [`DecodeError`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum DecodeErrorKind {
    /// The text is not JSON.
    #[non_exhaustive]
    Syntax {
        /// What could have stood there, in words.
        expected: &'static str,
    },
    /// The text is the start of a JSON value, and then ends.
    Unfinished,
    /// The text is JSON, but the type cannot hold it.
    #[non_exhaustive]
    WrongShape {
        /// The required key that was absent or ill-typed.
        needs: Option<&'static str>,
    },
    /// The format has no such marker, or needs one and got none.
    WrongMarker,
}

impl DecodeError {
    /// The cause.
    pub fn kind(&self) -> DecodeErrorKind {
        self.kind
    }

    /// The place, in bytes from the start of the JSON text. It is 0 if the text as a whole is at fault.
    pub fn offset(&self) -> usize {
        self.offset
    }

    pub(crate) fn syntax(offset: usize, expected: &'static str) -> Self {
        Self { kind: DecodeErrorKind::Syntax { expected }, offset }
    }

    pub(crate) fn unfinished(offset: usize) -> Self {
        Self { kind: DecodeErrorKind::Unfinished, offset }
    }

    pub(crate) fn wrong_shape(needs: Option<&'static str>) -> Self {
        Self { kind: DecodeErrorKind::WrongShape { needs }, offset: 0 }
    }

    pub(crate) fn wrong_marker() -> Self {
        Self { kind: DecodeErrorKind::WrongMarker, offset: 0 }
    }
}

impl fmt::Display for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let offset = self.offset;
        match self.kind {
            DecodeErrorKind::Syntax { expected } => {
                write!(f, "expected {expected} at byte {offset} of the JSON")
            }
            DecodeErrorKind::Unfinished => {
                write!(f, "the JSON stops unfinished after {offset} bytes")
            }
            DecodeErrorKind::WrongShape { needs: Some(key) } => {
                write!(f, "`{key}` is absent or of the wrong type")
            }
            DecodeErrorKind::WrongShape { needs: None } => {
                f.write_str("the JSON value is of the wrong type")
            }
            DecodeErrorKind::WrongMarker => {
                f.write_str("the marker is missing or not one of this format's")
            }
        }
    }
}

impl std::error::Error for DecodeError {}
