//! Rules, golden cases and JSON Schemas for the event streams of sandboxed agents.
//!
//! | To test | Use |
//! |---|---|
//! | A guest, by what it writes | [`check`], or a validator with a format's [`schema()`] |
//! | A decoder, in Rust or as a command | [`suite`] |
//! | A host, on generated streams | `strategies` (feature `proptest`) |
//!
//! Only `suite` uses processes and files. It is left out where there are none, as in WebAssembly.

pub mod check;
mod schema;
#[cfg(feature = "proptest")]
pub mod strategies;
#[cfg(any(unix, windows))]
pub mod suite;

pub use schema::{event_schema, item_schema, outcome_schema, schema};
