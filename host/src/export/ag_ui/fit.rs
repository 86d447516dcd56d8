//! Keeping a frame under the official client's limit of 10 Mi UTF-16 units.

use std::borrow::Cow;

use guestwire_protocol::{Json, Text};

/// The UTF-16 units that a frame has for the guest's text. The rest is for keys, ids and names.
pub const ROOM: usize = 9 << 20;

/// Escaping makes at most this many units of one byte.
const MAX_GROWTH: usize = 6;

/// As much of `text` as takes `room` units in JSON. An ellipsis marks a cut.
pub fn fit(text: &str, room: usize) -> Cow<'_, str> {
    if text.len() <= room / MAX_GROWTH {
        return text.into();
    }
    let mut used = 0;
    let past_room = text.char_indices().find(|&(_, next)| {
        used += match next {
            '"' | '\\' | '\n' | '\r' | '\t' => 2,
            '\0'..' ' | '\u{2028}' | '\u{2029}' => MAX_GROWTH,
            _ => next.len_utf16(),
        };
        used > room
    });
    past_room.map_or(text.into(), |(cut, _)| format!("{}…", &text[..cut]).into())
}

/// `json`, or if that takes over `room` units, the start of its text as a string.
pub fn fit_json(json: &Json, room: usize) -> Json {
    let text = json.as_str();
    if text.len() <= room || text.encode_utf16().nth(room).is_none() {
        return json.clone();
    }
    Text::from(&*fit(text, room)).into()
}
