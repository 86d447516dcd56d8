//! Bytes to items and back: the framing rules, the adapters and every recording.

mod built;
mod detect;
mod documents;
mod faults;
mod javascript;
mod lines;
mod reading;
mod recordings;
mod recovery;
mod sse;
mod stored;
mod support;
mod switching;
#[cfg(feature = "tokio")]
mod tokio;
mod wrappers;
mod writing;
