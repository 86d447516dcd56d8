//! A run as a person reads it, whatever it is then printed as.
//!
//! A [`Transcript`] turns activities into [`Entry`]s. It numbers the calls and pairs them with their
//! results, knows a command or an edit when it sees one, and says how deep each entry is nested.
//! It drops colour codes and masks credentials. The text in an entry is still the guest's, so a printer
//! must escape it, as [`wording::inert`] does for a terminal.
//!
//! ```
//! use guestwire_host::protocol::Json;
//! use guestwire_host::transcript::{EntryKind, Transcript};
//! use guestwire_host::{Activity, ActivityKind};
//!
//! let args = Json::from_json(r#"{"command":"npm test"}"#)?;
//! let mut transcript = Transcript::new();
//! let entry = transcript.push(Activity::new(ActivityKind::tool_start("c1", "bash", Some(args)))).next();
//! let Some(EntryKind::Call(call, _)) = entry.map(|entry| entry.kind) else { panic!() };
//! assert_eq!((call.number, call.title.as_str()), (1, "$ npm test"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod builder;
mod entry;
mod filter;
mod notes;
mod tools;
mod unknown_records;
pub mod wording;

pub use builder::Transcript;
pub use entry::{Action, Call, CallResult, Channel, Entry, EntryKind, Section};
