//! Deciding whether a frame is a record, text, a control line or a fault.
//!
//! The result is written to the caller's `kind` rather than returned, since moving a short record
//! through these functions takes about as long as reading it.

pub(crate) mod event;
pub(crate) mod line;
pub(crate) mod recovery;
mod tag;
pub(crate) mod value;

use guestwire_protocol::internal::{Depth, validate};
use guestwire_protocol::{DecodeError, DecodeErrorKind, WireFormat};

use crate::{Control, Fault, FaultKind, ItemKind};

/// What a `kind` holds until its frame is classified.
#[inline]
pub(crate) const fn unclassified<R>() -> ItemKind<R> {
    ItemKind::Control(Control::Blank)
}

/// JSON that a frame presents as a record.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Claimed<'a> {
    pub marker: Option<&'a str>,
    pub json: &'a [u8],
}

impl Claimed<'_> {
    /// Decodes the record into `kind`. After an error, the caller must overwrite `kind`.
    #[inline]
    pub fn decode<F: WireFormat>(
        &self,
        format: F,
        depth: Depth,
        kind: &mut ItemKind<F::Record>,
    ) -> Result<(), DecodeError> {
        *kind = ItemKind::Record(format.blank_record());
        let ItemKind::Record(record) = kind else { unreachable!("it was just set") };
        // Validation is much faster than the lossy conversion, even when that finds nothing to replace.
        match simdutf8::basic::from_utf8(self.json) {
            Ok(json) => format.decode_into(record, self.marker, json, depth),
            // The error's offset must count the original bytes.
            Err(_) => validate(self.json).and_then(|()| {
                format.decode_into(record, self.marker, &String::from_utf8_lossy(self.json), depth)
            }),
        }
    }

    pub fn fault<F: WireFormat>(&self, format: F, cause: Cause) -> ItemKind<F::Record> {
        let tag = tag::find(self.json, format.format().tag_key()).map(Into::into);
        ItemKind::Fault(cause.into_fault().with_claim(self.marker.map(Into::into), tag))
    }
}

/// Why a frame could not be read.
pub(crate) enum Cause {
    NotJson(DecodeError),
    /// Several `data:` lines of one event, which together are not JSON.
    JoinedNotJson(DecodeError),
    Truncated,
    TooLong {
        what: &'static str,
        limit: usize,
    },
}

impl Cause {
    fn of(error: DecodeError, input_ended: bool) -> Self {
        if input_ended && error.kind() == DecodeErrorKind::Unfinished {
            Self::Truncated
        } else {
            Self::NotJson(error)
        }
    }

    fn into_fault(self) -> Fault {
        match self {
            Self::NotJson(error) => {
                Fault::new(FaultKind::Malformed, format!("record is not JSON: {error}"))
            }
            Self::JoinedNotJson(error) => Fault::new(
                FaultKind::Malformed,
                format!(
                    "`data:` lines with no blank line between them form one event, which is not JSON: {error}"
                ),
            ),
            Self::Truncated => Fault::new(FaultKind::Truncated, "input ended inside a record"),
            Self::TooLong { what, limit } => Fault::new(
                FaultKind::TooLong,
                format!("{what} is longer than the {limit}-byte limit"),
            ),
        }
    }
}

/// The fault for an oversized frame. `claimed` is its head, if that starts like a record.
pub(crate) fn too_long<F: WireFormat>(
    format: F,
    claimed: Option<Claimed<'_>>,
    limit: usize,
) -> ItemKind<F::Record> {
    match claimed {
        Some(claimed) => claimed.fault(format, Cause::TooLong { what: "record", limit }),
        None => ItemKind::Fault(Cause::TooLong { what: "line", limit }.into_fault()),
    }
}

fn text<R>(bytes: &[u8]) -> ItemKind<R> {
    ItemKind::Text(String::from_utf8_lossy(bytes).into_owned())
}
