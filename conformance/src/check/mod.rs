//! Checking a stream against the rules of its format, one item at a time. No I/O, and no clock.
//!
//! ```
//! use guestwire_codecs::{Decoder, protocol::Format};
//! use guestwire_conformance::check::{Checker, Rule};
//!
//! let mut checker = Checker::new(Format::Pi);
//! let mut findings = Vec::new();
//! for item in Decoder::new(Format::Pi).decode_all(b"{\"type\":\"turn_end\"}\n") {
//!     findings.extend(checker.check(&item));
//! }
//! findings.extend(checker.finish());
//! assert_eq!((findings[0].rule, findings[0].line), (Rule::EndWithoutStart, 1));
//! ```

mod checker;
mod drift;
mod drift_report;
mod finding;
mod framing;
mod log_checker;
mod memory;
mod rule;
mod runs;
mod system;
mod systems;

pub use checker::Checker;
pub use drift_report::DriftReport;
pub use finding::Finding;
pub use log_checker::LogChecker;
pub use rule::{Rule, Severity};
