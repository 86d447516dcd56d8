//! What applies to every run of a stream.

use guestwire_protocol::Format;

#[derive(Debug)]
pub struct Settings {
    pub format: Format,
    pub content: bool,
    pub service_name: String,
    /// Where a run without times is put, in nanoseconds since 1970.
    pub fallback_time: u64,
}
