//! Activities and outcomes as JSON. Users store it, so keys and values are only ever added.
//!
//! It is written by hand, since serde's data model would respell a payload's numbers and lose its
//! lone surrogates. One table for each type gives the writer, the reader and the schema.

mod activity;
mod exact;
mod object;
mod outcome;
mod serde_bridge;
mod value;

pub use activity::activity_shape;
pub use outcome::outcome_shape;
pub use value::{Named, is_writable, utc_day};
