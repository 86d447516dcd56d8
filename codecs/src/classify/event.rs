//! A server-sent event claims to be a record by having data. Several `data` lines are joined with LF.

use std::borrow::Cow;

use guestwire_protocol::internal::Depth;
use guestwire_protocol::{DecodeError, WireFormat};

use super::{Cause, Claimed, text};
use crate::frame::Frame;
use crate::frame::sse::{DONE, Line, data};
use crate::{Control, ItemKind};

#[inline]
pub(crate) fn classify<F: WireFormat>(format: F, frame: &Frame, kind: &mut ItemKind<F::Record>) {
    let joined;
    let data = match frame.known_data() {
        Some(data) => data,
        None => match find_data(format, frame.content(), frame.cut_short) {
            Ok(data) => {
                joined = data;
                &joined
            }
            Err(without_data) => {
                *kind = without_data;
                return;
            }
        },
    };
    let claimed = Claimed { marker: None, json: data };
    if data.trim_ascii() == DONE.as_bytes() {
        *kind = ItemKind::Control(Control::Done);
    } else if let Err(error) = claimed.decode(format, Depth::Whole, kind) {
        *kind = claimed.fault(format, cause(error, data, frame.cut_short));
    }
}

/// The frame's data. If it has none, the error is the kind of item that the frame is instead.
fn find_data<F: WireFormat>(
    format: F,
    frame: &[u8],
    input_ended: bool,
) -> Result<Cow<'_, [u8]>, ItemKind<F::Record>> {
    match Line::of(frame, true) {
        Some(Line::Field) => {}
        Some(Line::Comment) => return Err(ItemKind::Control(Control::Comment)),
        Some(Line::Blank) => return Err(ItemKind::Control(Control::Blank)),
        Some(Line::Text) | None => return Err(text(frame)),
    }
    data(frame).ok_or_else(|| match input_ended && frame.starts_with(b"event") {
        true => Claimed { marker: None, json: &[] }.fault(format, Cause::Truncated),
        false => ItemKind::Control(Control::Comment),
    })
}

fn cause(error: DecodeError, data: &[u8], input_ended: bool) -> Cause {
    match Cause::of(error, input_ended) {
        _ if input_ended && DONE.as_bytes().starts_with(data) => Cause::Truncated,
        Cause::NotJson(error) if data.contains(&b'\n') => Cause::JoinedNotJson(error),
        cause => cause,
    }
}
