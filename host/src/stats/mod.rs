//! Totals over many logs, without I/O: runs, tool calls, tokens and cost, in groups.
//!
//! Make a [`Query`], and a [`Tally`] of it for each log. Give each tally its log's activities, on any
//! thread, and merge the results. What several logs hold is counted once, and the order of the logs
//! changes nothing. The logs below have neither a session nor a time, so they are two runs.
//!
//! ```
//! use guestwire_host::stats::{By, Query, Stats, Tally};
//! use guestwire_host::{Follower, Pipe, Update};
//!
//! let log = br#"{"type":"agent_start"}
//! {"type":"message_end","message":{"role":"assistant","model":"m1","stopReason":"stop","usage":{"input":7,"output":2}}}
//! {"type":"agent_end","messages":[]}
//! "#;
//! let query = Query::by([By::Model]);
//! let mut stats = Stats::default();
//! for file in ["a.jsonl", "b.jsonl"] {
//!     let mut tally = Tally::new(&query, file);
//!     let mut follower = Follower::detecting();
//!     follower.feed(Pipe::Stdout, log)?;
//!     follower.finish(None)?;
//!     while let Some(update) = follower.next_update() {
//!         if let Update::Activity(activity) = update {
//!             tally.add(&activity);
//!         }
//!     }
//!     stats.merge(tally.finish());
//! }
//! let group = &stats.into_report().groups[0];
//! assert_eq!((group.keys[0].as_deref(), group.runs, group.usage.input), (Some("m1"), 2, Some(14)));
//! # Ok::<(), guestwire_host::codecs::Undetected>(())
//! ```

mod fact;
mod grouping;
mod groups;
mod likeness;
mod once;
mod query;
mod report;
mod run_facts;
mod sums;
mod tally;
mod totals;

pub use crate::pricing::{InvalidPrices, Prices};
pub use query::{By, Query};
pub use report::{Example, Group, Report};
pub use tally::Tally;
pub use totals::Stats;
