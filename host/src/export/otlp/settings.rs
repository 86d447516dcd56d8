//! What applies to every run of a stream.

use std::collections::BTreeMap;

use guestwire_protocol::Format;

#[derive(Debug)]
pub struct Settings {
    pub format: Format,
    pub content: bool,
    /// The resource's attributes, `service.name` among them.
    pub resource: BTreeMap<String, String>,
    /// The parent of a run that names none.
    pub traceparent: Option<String>,
    /// Where a run without times is put, in nanoseconds since 1970.
    pub fallback_time: u64,
}
