//! An item's serde form: the keys of [`Item::to_json`], and the others that it needs to deserialize
//! as an equal item.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use base64::prelude::{BASE64_STANDARD, Engine};
use bytes::Bytes;
use guestwire_protocol::internal::StoredRecord;
use guestwire_protocol::{Format, Json, Timestamp};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::Value;

use super::{Control, Fault, FaultKind, Item, ItemKind};

/// `serde_json` refuses more than 128 levels, and the caller's own types take some of them.
const MAX_DEPTH: usize = 100;

const NANOS_PER_SECOND: u128 = 1_000_000_000;

impl<R: StoredRecord> Serialize for Item<R> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Stored::new(self).serialize(serializer)
    }
}

impl<'de, R: StoredRecord> Deserialize<'de> for Item<R> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Stored::deserialize(deserializer)?.into_item().map_err(de::Error::custom)
    }
}

/// [`Item`] documents the keys.
#[derive(Default, Serialize, Deserialize)]
#[serde(expecting = "an item")]
struct Stored {
    kind: String,
    line: u64,
    offset: u64,
    length: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    time: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    time_ns: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    format: Option<Format>,
    #[serde(skip_serializing_if = "Option::is_none")]
    marker: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    recovered: bool,
    #[serde(skip_deserializing, skip_serializing_if = "Vec::is_empty")]
    untyped: Vec<String>,
    #[serde(default, deserialize_with = "even_null", skip_serializing_if = "Option::is_none")]
    value: Option<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value_json: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    control: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fault: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tag: Option<String>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    bytes: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    bytes_base64: Option<String>,
}

/// `null` is a record like any other JSON.
fn even_null<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Json>, D::Error> {
    Json::deserialize(deserializer).map(Some)
}

impl Stored {
    fn new<R: StoredRecord>(item: &Item<R>) -> Self {
        let &Item { line, offset, length, recovered, logged_at, .. } = item;
        let kind = item.kind.name().into();
        let mut stored = Self { kind, line, offset, length, recovered, ..Self::default() };
        if let Some(instant) = logged_at {
            let time = Timestamp::from(instant);
            stored.time_ns = (time.instant() != logged_at).then(|| write_nanos(instant));
            stored.time = Some(time);
        }
        match str::from_utf8(&item.bytes) {
            Ok(text) => stored.bytes = text.into(),
            Err(_) => stored.bytes_base64 = Some(BASE64_STANDARD.encode(&item.bytes)),
        }
        match &item.kind {
            ItemKind::Record(record) => stored.set_record(record),
            ItemKind::Text(text) => stored.text = Some(text.clone()),
            ItemKind::Control(control) => stored.control = Some(control.name().into()),
            ItemKind::Fault(fault) => {
                stored.fault = Some(fault.kind().name().into());
                stored.message = Some(fault.to_string());
                stored.marker = fault.marker().map(Into::into);
                stored.tag = fault.tag().map(Into::into);
            }
        }
        stored
    }

    fn set_record<R: StoredRecord>(&mut self, record: &R) {
        self.format = record.stored_format();
        self.marker = record.marker().map(Into::into);
        self.untyped = record.drift().into_iter().map(|part| part.pointer).collect();

        // Trying it out finds whatever serde would change: lone surrogates, numbers, repeated keys.
        let json = record.to_json();
        let through_serde = serde_json::to_string(&json)
            .and_then(|text| serde_json::from_str::<Value>(&text))
            .ok()
            .filter(|value| depth(value) <= MAX_DEPTH);
        let comes_back = through_serde.as_ref().is_some_and(|value| {
            R::restore(self.format, record.marker(), &value.to_string()).as_ref() == Ok(record)
        });
        self.value_json = (!comes_back).then(|| json.as_str().into());
        self.value = through_serde.map(|_| json);
    }

    fn into_item<R: StoredRecord>(mut self) -> Result<Item<R>, String> {
        let kind = self.take_kind()?;
        let logged_at = match (&self.time_ns, &self.time) {
            (Some(nanos), _) => Some(read_nanos(nanos).ok_or("`time_ns` is not a time")?),
            (None, Some(time)) => Some(time.instant().ok_or("`time` is not an RFC 3339 time")?),
            (None, None) => None,
        };
        let bytes = match self.bytes_base64 {
            Some(encoded) => {
                BASE64_STANDARD.decode(encoded).map_err(|_| "`bytes_base64` is not base64")?
            }
            None => self.bytes.into_bytes(),
        };
        let Self { line, offset, length, recovered, .. } = self;
        Ok(Item { kind, line, offset, length, recovered, bytes: Bytes::from(bytes), logged_at })
    }

    fn take_kind<R: StoredRecord>(&mut self) -> Result<ItemKind<R>, String> {
        Ok(match self.kind.as_str() {
            "record" => {
                let json = self.value_json.as_deref().or(self.value.as_ref().map(Json::as_str));
                let json = json.ok_or("a record needs a `value`")?;
                ItemKind::Record(R::restore(self.format, self.marker.as_deref(), json)?)
            }
            "text" => ItemKind::Text(self.text.take().ok_or("text needs a `text`")?),
            "control" => {
                let control = self.control.as_deref().and_then(Control::from_name);
                ItemKind::Control(control.ok_or("`control` is not `done`, `comment` or `blank`")?)
            }
            "fault" => {
                let kind = self.fault.as_deref().and_then(FaultKind::from_name);
                let kind = kind.ok_or("`fault` is not `malformed`, `truncated` or `too_long`")?;
                let fault =
                    Fault::new(kind, self.message.take().unwrap_or_else(|| kind.name().into()));
                ItemKind::Fault(fault.with_claim(self.marker.take(), self.tag.take()))
            }
            _ => return Err("`kind` is not `record`, `text`, `control` or `fault`".into()),
        })
    }
}

/// The recursion is bounded, since `serde_json` parsed the value.
fn depth(value: &Value) -> usize {
    match value {
        Value::Array(elements) => 1 + elements.iter().map(depth).max().unwrap_or(0),
        Value::Object(members) => 1 + members.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

/// Nanoseconds since 1970, as a string, since JavaScript's numbers cannot hold them.
fn write_nanos(instant: SystemTime) -> String {
    match instant.duration_since(UNIX_EPOCH) {
        Ok(after) => after.as_nanos().to_string(),
        Err(before) => format!("-{}", before.duration().as_nanos()),
    }
}

fn read_nanos(text: &str) -> Option<SystemTime> {
    let nanos: i128 = text.parse().ok()?;
    let seconds = u64::try_from(nanos.unsigned_abs() / NANOS_PER_SECOND).ok()?;
    let distance = Duration::new(seconds, (nanos.unsigned_abs() % NANOS_PER_SECOND) as u32);
    if nanos < 0 { UNIX_EPOCH.checked_sub(distance) } else { UNIX_EPOCH.checked_add(distance) }
}
