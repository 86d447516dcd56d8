//! Bytes to items and back, for every format of [`guestwire_protocol`].
//!
//! | To | Use |
//! |---|---|
//! | Read a file or a pipe | [`Reader`], an iterator over [`std::io::Read`] |
//! | Read with tokio | [`Decoder`] in a `FramedRead` (feature `tokio`) |
//! | Read bytes from anywhere else | [`Decoder`] by itself |
//! | Take off what Docker, Kubernetes or the journal added | The module [`log`] |
//! | Write as a guest | [`Writer`], or [`append`] for a file that others share |
//! | Write with tokio, or into a buffer | [`Encoder`] |
//!
//! ```
//! use guestwire_codecs::protocol::{compose::{Record, WorkflowEvent}, format::Compose};
//! use guestwire_codecs::{ItemKind, Reader};
//!
//! let stderr = br#"East reads 3.9 m__WORKFLOW_EVENT__{"type":"phase","runId":"r1","title":"Read"}"#;
//! for item in Reader::new(Compose, &stderr[..]) {
//!     match item?.kind {
//!         ItemKind::Record(Record::WorkflowEvent(WorkflowEvent::Phase(phase))) => assert_eq!(phase.title, "Read"),
//!         ItemKind::Text(text) => assert_eq!(text, "East reads 3.9 m"),
//!         other => panic!("{other:?}"),
//!     }
//! }
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! # Guarantees
//!
//! 1. Where the input is cut into reads never matters.
//! 2. Items tile the input, and each keeps its original bytes.
//! 3. One bad line costs one item. A [`Fault`] is an item, not an error, so reading goes on.
//! 4. Time is linear in the input, and memory is bounded by [`Decoder::with_max_bytes`].
//! 5. A record is written in one piece, and no content can end its line or start another record.

mod classify;
mod decoder;
mod detect;
mod encoder;
mod escapes;
mod frame;
mod glued;
mod io;
mod item;
pub mod log;
#[cfg(feature = "tokio")]
mod tokio;

pub use decoder::Decoder;
pub use detect::{Detector, Undetected};
pub use encoder::{EncodeError, Encoder};
pub use glued::glued_record;
pub use guestwire_protocol as protocol;
pub use io::{Reader, Writer, append};
pub use item::{Control, Fault, FaultKind, Item, ItemKind};
