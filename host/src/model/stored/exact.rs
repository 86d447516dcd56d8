//! Lossless round trips. Where an object cannot be written exactly, its member `exact` holds the
//! original JSON as a string, so that the object is read back unchanged.

use guestwire_protocol::{Json, Text, WireForm, guestwire as wire};

const KEY: &str = "exact";

/// The original object, if `object` has the member `exact`.
pub fn restore(object: &Json) -> Option<Json> {
    Json::from_json(&object.get(KEY)?.to_text()?).ok()
}

/// Adds the member `exact` if serde would change `object`. serde's data model has no lone
/// surrogates, and no numbers beyond `f64`.
pub fn keep_through_serde(object: Json) -> Json {
    if Json::new(&object).is_ok_and(|through_serde| through_serde == object) {
        return object;
    }
    let exact = (Text::from(KEY), Text::from(object.as_str()).into());
    Json::object(object.members().filter(|(key, _)| key != KEY).chain([exact]))
}

/// Turns the lone surrogates of an entry into U+FFFD, since many parsers refuse them. Only a
/// guest's own JSON can have any.
pub fn without_lone_surrogates(mut entry: wire::Outcome) -> wire::Outcome {
    let [result, storage] = [&entry.result, &entry.storage].map(|json| well_formed(json.as_ref()?));
    if result.is_some() || storage.is_some() {
        entry.exact = Some(entry.to_json().as_str().into());
        entry.result = result.or(entry.result.take());
        entry.storage = storage.or(entry.storage.take());
    }
    entry
}

/// `None` if `json` needs no change.
fn well_formed(json: &Json) -> Option<Json> {
    let places = Some(lone_surrogates(json.as_str())).filter(|places| !places.is_empty())?;
    let mut json = json.as_str().to_owned();
    for place in places {
        json.replace_range(place..place + ESCAPE_LENGTH, "\\ufffd");
    }
    Json::from_json(&json).ok()
}

const ESCAPE_LENGTH: usize = "\\u0000".len();

/// The offsets in valid JSON of the `\u` escapes that are half of a surrogate pair.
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
