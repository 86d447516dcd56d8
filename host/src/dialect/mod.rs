//! Reading a format of your own.
//!
//! Implement [`Dialect`] for its records, and [`format()`] makes it a [`Format`](crate::protocol::Format)
//! like any other: you can follow it, supervise it under a budget, total it and export it.
//! `guestwire_conformance::laws` tests it on your recordings.
//!
//! ```
//! use guestwire_host::dialect::{self, Dialect, Measure, Position, Report, Verdict};
//! use guestwire_host::{Follower, Pipe, Status, Update, Usage, protocol::Format};
//!
//! #[derive(serde::Deserialize)]
//! #[serde(tag = "type", rename_all = "snake_case")]
//! enum Record {
//!     Hello { job: String },
//!     Said { text: String, tokens_in: u64, tokens_out: u64 },
//!     Bye { error: Option<String> },
//! }
//!
//! #[derive(Debug, Clone, Default)]
//! struct Clerk;
//!
//! impl Dialect for Clerk {
//!     type Record = Record;
//!     const NAME: &str = "clerk";
//!     const MEASURES: &[Measure] = &[Measure::Tokens];
//!
//!     fn position(record: &Record) -> Position {
//!         if let Record::Hello { .. } = record { Position::Start } else { Position::Inside }
//!     }
//!
//!     fn read(&mut self, record: &Record, report: &mut Report) {
//!         match record {
//!             Record::Hello { job } => report.start(job),
//!             Record::Said { text, tokens_in, tokens_out } => {
//!                 report.text(text);
//!                 report.usage(Usage::new(*tokens_in, *tokens_out), None);
//!             }
//!             Record::Bye { error: None } => report.end(Verdict::succeeded("the clerk is done")),
//!             Record::Bye { error: Some(error) } => report.end(Verdict::failed(error)),
//!         }
//!     }
//! }
//!
//! const CLERK: Format = dialect::format::<Clerk>();
//!
//! let mut follower = Follower::new(CLERK);
//! follower.feed(Pipe::Stdout, br#"{"type":"hello","job":"j1"}
//! {"type":"said","text":"Nine bolts.","tokens_in":210,"tokens_out":4}
//! "#)?;
//! follower.finish(None)?;
//! let Some(Update::Finished(outcome)) = follower.updates().last() else { panic!() };
//! assert_eq!((outcome.status, outcome.usage.input), (Status::Incomplete, Some(210)));
//! # Ok::<(), guestwire_host::codecs::Undetected>(())
//! ```

mod adapter;
mod definition;
mod report;
mod verdict;

pub use adapter::format;
pub use definition::{Dialect, Framing, Position, StreamEnd};
pub use report::Report;
pub use verdict::Verdict;

pub use crate::model::Measure;
