//! Reading and writing JSON objects member by member.
//!
//! The real translators of Pi are JavaScript that copies members without looking at them. So ours
//! work on a record's JSON too, and whatever Pi adds or changes passes through where it would there.

use guestwire_codecs::Item;
use guestwire_protocol::{AnyRecord, Json, Map, Text, WireForm};

/// A key and its value. As in `JSON.stringify`, a member without a value is left out.
pub type Member = (&'static str, Option<Json>);

/// One of Pi's records.
pub struct PiRecord(pub Map<Json>);

impl PiRecord {
    /// The item's tag, if it is a record of Pi's.
    pub fn tag(item: &Item<AnyRecord>) -> Option<&str> {
        if let AnyRecord::Pi(event) = item.record()? { Some(event.tag()) } else { None }
    }

    pub fn read(item: &Item<AnyRecord>) -> Self {
        // The bytes have Pi's own key order, which the typed record does not keep.
        let json = Json::from_json(&String::from_utf8_lossy(&item.bytes)).ok();
        let json = json.or_else(|| item.record().map(WireForm::to_json));
        Self(json.iter().flat_map(Json::members).collect())
    }

    pub fn get(&self, key: &str) -> Option<Json> {
        self.0.get(key).cloned()
    }

    pub fn text(&self, key: &str) -> Text {
        self.0.get(key).and_then(Json::to_text).unwrap_or_default()
    }

    pub fn copy(&self, key: &'static str) -> Member {
        (key, self.get(key))
    }
}

pub fn string(text: impl Into<Text>) -> Option<Json> {
    Some(text.into().into())
}

pub fn object(members: impl IntoIterator<Item = Member>) -> Json {
    Json::object(members.into_iter().filter_map(|(key, value)| Some((key, value?))))
}

pub fn is_truthy(json: &Json) -> bool {
    !matches!(json.as_str(), "null" | "false" | "\"\"") && json.as_str().parse() != Ok(0.0)
}
