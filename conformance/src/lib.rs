//! Rules, golden cases and JSON Schemas for the event streams of sandboxed agents.
//!
//! | To test | Use |
//! |---|---|
//! | A guest, by what it writes | [`check`], or a validator with a format's [`schema()`] |
//! | A decoder, in Rust or as a command | [`suite`] |
//! | A dialect, on its recordings | [`laws`] |
//! | A host, on generated streams | `strategies` (feature `proptest`) |
//!
//! Only `suite` uses processes and files. It and `laws` are left out where there are none, as in WebAssembly.

pub mod check;
#[cfg(any(unix, windows))]
pub mod laws;
mod schema;
#[cfg(feature = "proptest")]
pub mod strategies;
#[cfg(any(unix, windows))]
pub mod suite;

pub use schema::{event_schema, item_schema, outcome_schema, schema};
