//! Telling what a frame is: a record, text, a control line or a fault.

pub(crate) mod event;
pub(crate) mod line;
pub(crate) mod recovery;
mod tag;

use guestwire_protocol::internal::validate;
use guestwire_protocol::{DecodeError, DecodeErrorKind, WireFormat};

use crate::item::{Cause, Claim};
use crate::{Fault, ItemKind};

/// JSON that a frame presents as a record.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Claimed<'a> {
    pub marker: Option<&'a str>,
    pub json: &'a [u8],
}

impl Claimed<'_> {
    #[inline]
    pub fn decode<F: WireFormat>(&self, format: F) -> Result<F::Record, DecodeError> {
        // Validation is much faster than the lossy conversion, even when that finds nothing to replace.
        match simdutf8::basic::from_utf8(self.json) {
            Ok(json) => format.decode(self.marker, json),
            // The error's offset must count the original bytes.
            Err(_) => validate(self.json)
                .and_then(|()| format.decode(self.marker, &String::from_utf8_lossy(self.json))),
        }
    }

    pub fn fault<R>(&self, cause: Cause) -> ItemKind<R> {
        let claim = Claim { marker: self.marker.map(Into::into), tag: tag::find(self.json) };
        ItemKind::Fault(Fault::new(cause, Some(claim)))
    }
}

impl Cause {
    fn of(error: DecodeError, input_ended: bool) -> Self {
        if input_ended && error.kind() == DecodeErrorKind::Unfinished {
            Self::Truncated
        } else {
            Self::NotJson(error)
        }
    }
}

/// The fault for an oversized frame, whose head may make a claim.
pub(crate) fn too_long<R>(claimed: Option<Claimed<'_>>, limit: usize) -> ItemKind<R> {
    let cause = Cause::TooLong { limit };
    claimed.map_or_else(
        || ItemKind::Fault(Fault::new(cause.clone(), None)),
        |claimed| claimed.fault(cause.clone()),
    )
}

fn text<R>(bytes: &[u8]) -> ItemKind<R> {
    ItemKind::Text(String::from_utf8_lossy(bytes).into_owned())
}
