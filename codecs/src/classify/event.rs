//! A server-sent event claims to be a record by having data. Several `data` lines are joined with LF.

use std::borrow::Cow;

use guestwire_protocol::WireFormat;

use super::{Claimed, text};
use crate::frame::Frame;
use crate::frame::sse::Line;
use crate::item::Cause;
use crate::{Control, ItemKind};

pub(crate) const DONE: &str = "[DONE]";

#[inline]
pub(crate) fn classify<F: WireFormat>(format: F, frame: &Frame) -> ItemKind<F::Record> {
    match frame.content().strip_prefix(b"data: ") {
        Some(data) if frame.is_one_line() => classify_data(format, data.into(), false),
        _ => classify_lines(format, frame.content(), frame.cut_short),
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

/// The event's data; owned if it had to be joined.
pub(crate) fn data(frame: &[u8]) -> Option<Cow<'_, [u8]>> {
    let mut start = 0;
    let lines = memchr::memchr2_iter(b'\r', b'\n', frame).chain([frame.len()]);
    let mut values = lines.filter_map(|end| {
        match frame[std::mem::replace(&mut start, end + 1)..end].strip_prefix(b"data")? {
            [b':', b' ', value @ ..] | [b':', value @ ..] | value @ [] => Some(value),
            _ => None,
        }
    });
    let mut data = Cow::Borrowed(values.next()?);
    for value in values {
        data.to_mut().push(b'\n');
        data.to_mut().extend_from_slice(value);
    }
    Some(data)
}
