//! A server-sent event claims to be a record by having data. Several `data` lines are joined with LF.

use std::borrow::Cow;

use guestwire_protocol::WireFormat;

use super::{Cause, Claimed, text};
use crate::frame::Frame;
use crate::frame::sse::{DONE, Line, data};
use crate::{Control, ItemKind};

#[inline]
pub(crate) fn classify<F: WireFormat>(format: F, frame: &Frame) -> ItemKind<F::Record> {
    match frame.known_data() {
        Some(data) => classify_data(format, data.into(), false),
        None => classify_lines(format, frame.content(), frame.cut_short),
    }
}

fn classify_lines<F: WireFormat>(
    format: F,
    frame: &[u8],
    input_ended: bool,
) -> ItemKind<F::Record> {
    match Line::of(frame, true) {
        Some(Line::Field) => {}
        Some(Line::Comment) => return ItemKind::Control(Control::Comment),
        Some(Line::Blank) => return ItemKind::Control(Control::Blank),
        Some(Line::Text) | None => return text(frame),
    }
    let Some(data) = data(frame) else {
        let nothing = Claimed { marker: None, json: &[] };
        let awaits_data = input_ended && frame.starts_with(b"event");
        return if awaits_data {
            nothing.fault(Cause::Truncated)
        } else {
            ItemKind::Control(Control::Comment)
        };
    };
    classify_data(format, data, input_ended)
}

#[inline]
fn classify_data<F: WireFormat>(
    format: F,
    data: Cow<'_, [u8]>,
    input_ended: bool,
) -> ItemKind<F::Record> {
    if data.trim_ascii() == DONE.as_bytes() {
        return ItemKind::Control(Control::Done);
    }
    let claimed = Claimed { marker: None, json: &data };
    match claimed.decode(format) {
        Ok(record) => ItemKind::Record(record),
        Err(_) if input_ended && DONE.as_bytes().starts_with(&data) => {
            claimed.fault(Cause::Truncated)
        }
        Err(error) => claimed.fault(match (Cause::of(error, input_ended), &data) {
            (Cause::NotJson(error), Cow::Owned(_)) => Cause::JoinedNotJson(error),
            (cause, _) => cause,
        }),
    }
}
