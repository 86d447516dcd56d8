//! Checking a stream against the rules of its format, one item at a time.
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

mod drift;
mod finding;
mod framing;
mod memory;
mod rule;
mod systems;

use guestwire_codecs::Item;
use guestwire_protocol::{AnyRecord, Format};

pub use finding::Finding;
use finding::{Report, quote};
pub use rule::{Rule, Severity};
use systems::System;

/// Applies every [`Rule`] of one format. It does no I/O.
///
/// Give it each item of a stream in order, then call [`finish`](Self::finish). Time is linear in the
/// input, and memory is bounded: it remembers 65,536 open starts, runs or entries at a time, and
/// gives what it could not remember the benefit of the doubt.
#[derive(Debug)]
pub struct Checker {
    format: Format,
    system: Box<dyn System>,
    report: Report,
}

impl Checker {
    /// A checker at the start of a stream.
    pub fn new(format: Format) -> Self {
        Self { format, system: systems::of(format), report: Report::default() }
    }

    /// What is wrong with the next item, given those before it.
    #[must_use]
    pub fn check(&mut self, item: &Item<AnyRecord>) -> Vec<Finding> {
        let report = &mut self.report;
        report.line = item.line;
        let glued = framing::check(self.format, self.system.consumer(), item, report);
        if let Some(record) = item.record() {
            drift::check(record, report);
        }
        self.system.item(item, report);
        // A glued start has its warning, and must not cost an error at its end too.
        if let Some(record) = item.record().or(glued.as_ref()) {
            self.system.record(record, report);
        }
        std::mem::take(&mut report.findings)
    }

    /// What is wrong with the input ending here.
    #[must_use]
    pub fn finish(mut self) -> Vec<Finding> {
        self.system.finish(&mut self.report);
        self.report.findings
    }
}
