//! Logs as they are stored: what Docker, Kubernetes, the journal, CI or a terminal put around a guest's output.
//!
//! A [`WrapperDetector`] names the [`Wrapper`]. An [`Unwrapper`] takes it off, and gives the guests'
//! own bytes as [`Piece`]s. An [`OffsetMap`] puts the items of those bytes back in the log's terms.
//!
//! ```
//! use bytes::BytesMut;
//! use guestwire_codecs::log::{Wrapper, WrapperDetector};
//!
//! let log = b"agent-1  | {\"type\":\"agent_start\"}\n";
//! let mut detector = WrapperDetector::new();
//! detector.feed(log);
//! detector.finish();
//! assert_eq!(detector.wrapper(), Some(Wrapper::DockerCompose));
//!
//! let mut unwrapper = detector.unwrapper().unwrap();
//! let piece = unwrapper.unwrap(&mut BytesMut::from(&log[..])).unwrap();
//! assert_eq!(piece.source.as_deref(), Some("agent-1"));
//! assert_eq!(piece.bytes, "{\"type\":\"agent_start\"}\n");
//! ```

mod clock;
mod detect;
mod directions;
mod docker;
mod entry;
mod gitlab;
mod journal;
mod notice;
mod offsets;
mod parse;
mod piece;
mod prefix;
mod unwrapper;
mod wrapper;

pub use detect::WrapperDetector;
pub use offsets::OffsetMap;
pub use piece::{LogPipe, Piece};
pub use unwrapper::Unwrapper;
pub use wrapper::Wrapper;
