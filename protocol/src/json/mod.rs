//! JSON as JavaScript reads and writes it.
//!
//! `JSON.stringify` writes lone surrogates, numbers past `u64` and nesting of any depth, and a
//! record must survive one ill-typed member. `serde_json` can carry these in a `RawValue`, but each
//! member is then read twice. The small cursor in this module does it in one pass.
//!
//! Nothing here recurses on the input's depth without a bound.

mod equality;
mod nesting;
mod reader;
pub(crate) mod scan;
pub(crate) mod serde_bridge;
mod tokens;
mod unescape;
mod write;

pub(crate) use equality::same_value;
pub use reader::{Depth, Reader, Stop};
pub(crate) use reader::{Mark, StartTest};
pub(crate) use tokens::{Token, Tokens};
pub(crate) use write::{respell_numbers, write_compact, write_escaped, write_f64, write_string};
