//! Adapters for `std::io`.

mod reader;
mod writer;

pub use reader::Reader;
pub use writer::{Writer, append};
