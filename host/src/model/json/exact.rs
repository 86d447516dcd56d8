//! An object that has to be written with a loss holds its whole JSON as a string too, so that it
//! still comes back equal.

use guestwire_protocol::internal::write_string;
use guestwire_protocol::{Json, Text};

pub const KEY: &str = "exact";

/// The object as it was ahead of any loss.
pub fn restore(object: &Json) -> Option<Json> {
    Json::from_json(&object.get(KEY)?.to_text()?).ok()
}

/// For serde's data model, which has no lone surrogate and no number past `f64`.
pub fn keep_through_serde(object: Json) -> Json {
    if Json::new(&object).is_ok_and(|through_serde| through_serde == object) {
        return object;
    }
    let exact = (Text::from(KEY), Text::from(object.as_str()).into());
    Json::object(object.members().filter(|(key, _)| key != KEY).chain([exact]))
}

/// Turns the lone surrogates of the object at the end of `out` into U+FFFD. Many parsers refuse them.
pub fn replace_lone_surrogates(out: &mut String, start: usize) {
    let places = lone_surrogates(&out[start..]);
    if places.is_empty() {
        return;
    }
    let exact = out[start..].to_owned();
    for place in places {
        out.replace_range(start + place..start + place + ESCAPE_LENGTH, "\\ufffd");
    }
    out.pop();
    out.extend([",\"", KEY, "\":"]);
    write_string(&exact, out);
    out.push('}');
}

const ESCAPE_LENGTH: usize = "\\u0000".len();

/// Where valid JSON has the escape of half a pair.
fn lone_surrogates(json: &str) -> Vec<usize> {
    let unit = |at: usize| {
        let digits = json.get(at..at + ESCAPE_LENGTH)?.strip_prefix("\\u")?;
        u16::from_str_radix(digits, 16).ok()
    };
    let (mut places, mut at) = (Vec::new(), 0);
    while let Some(offset) = json[at..].find('\\') {
        at += offset;
        at += match (unit(at), unit(at + ESCAPE_LENGTH)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => 2 * ESCAPE_LENGTH,
            (Some(0xD800..=0xDFFF), _) => {
                places.push(at);
                ESCAPE_LENGTH
            }
            _ => "\\n".len(),
        };
    }
    places
}
