//! Pi's output as other hosts rewrite it.
//!
//! The real translators are JavaScript that copies members without looking at them. So these work
//! on a record's JSON too, and whatever Pi adds or changes passes through where it would there.

mod agentctl;
mod alineo;

use guestwire_codecs::Item;
use guestwire_protocol::{AnyRecord, Json, Map, Text, WireForm};

pub use agentctl::PiToAgentctl;
pub use alineo::PiToAlineo;

/// A key and its value. As in `JSON.stringify`, a member without a value is left out.
type Member = (&'static str, Option<Json>);

/// One of Pi's records.
struct Source(Map<Json>);

impl Source {
    /// The item's tag, if it is a record of Pi's.
    fn tag(item: &Item<AnyRecord>) -> Option<&str> {
        if let AnyRecord::Pi(event) = item.record()? { Some(event.tag()) } else { None }
    }

    fn read(item: &Item<AnyRecord>) -> Self {
        // The bytes have Pi's own key order, which the typed record does not keep.
        let json = Json::from_json(&String::from_utf8_lossy(&item.bytes)).ok();
        let json = json.or_else(|| item.record().map(WireForm::to_json));
        Self(json.iter().flat_map(Json::members).collect())
    }

    fn get(&self, key: &str) -> Option<Json> {
        self.0.get(key).cloned()
    }

    fn text(&self, key: &str) -> Text {
        self.0.get(key).and_then(Json::to_text).unwrap_or_default()
    }

    fn copy(&self, key: &'static str) -> Member {
        (key, self.get(key))
    }
}

fn string(text: impl Into<Text>) -> Option<Json> {
    Some(text.into().into())
}

fn object(members: impl IntoIterator<Item = Member>) -> Json {
    Json::object(members.into_iter().filter_map(|(key, value)| Some((key, value?))))
}

fn is_truthy(json: &Json) -> bool {
    !matches!(json.as_str(), "null" | "false" | "\"\"") && json.as_str().parse() != Ok(0.0)
}
