//! The small types that fields are made of.

mod json;
mod map;
mod text;
mod text_or;
mod time;
mod wire_forms;

pub use json::Json;
pub use map::Map;
pub use text::Text;
pub use text_or::TextOr;
pub use time::{Timestamp, UnixMillis};

/// A value that can be `null` on the wire, which reads as `None`.
///
/// A field of type `Option<Nullable<T>>` tells absent (`None`) from `null` (`Some(None)`).
pub type Nullable<T> = Option<T>;
