//! Every rule of one format, applied to one stream.

use guestwire_codecs::Item;
use guestwire_protocol::{AnyRecord, Format, with_format};

use crate::check::finding::{Finding, Report};
use crate::check::framing::Consumer;
use crate::check::rule::Rule;
use crate::check::runs::Runs;
use crate::check::system::{HasRules, System};
use crate::check::{drift, framing};

/// Applies every [`Rule`] of one format. It does no I/O.
///
/// Give it each item of a stream in order, then call [`finish`](Self::finish). Time is linear in
/// the input, and memory is bounded: it remembers 65,536 open starts, runs or entries at a time,
/// and reports no finding that depends on one that it has had to forget.
#[derive(Debug)]
pub struct Checker {
    format: Format,
    system: Box<dyn System>,
    runs: Runs,
    report: Report,
}

impl Checker {
    /// A checker at the start of a stream.
    pub fn new(format: Format) -> Self {
        // A format without rules in `systems` does not compile here.
        let system = with_format!(format, F => Box::new(F::rules()) as Box<dyn System>, _ => Box::new(Consumer::default()));
        let report = Report { line: 1, findings: Vec::new() };
        Self { format, system, runs: Runs::new(format), report }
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
        if self.runs.leaves_run(item) {
            self.system.leave_run();
        }
        self.system.item(item, report);
        // A glued record is checked too. It already has a warning, and if it is a start, skipping
        // it would add a false error at its end.
        if let Some(record) = item.record().or(glued.as_ref()) {
            self.system.record(record, report);
        }
        self.runs.check(item, report);
        std::mem::take(&mut report.findings)
    }

    /// What is wrong with the input ending here.
    #[must_use]
    pub fn finish(mut self) -> Vec<Finding> {
        self.system.finish(&mut self.report);
        if self.system.holds_records_alone() && !self.runs.has_records() {
            let format = self.format;
            self.report.add(Rule::NoRecords, format_args!("the input has no `{format}` record"));
        }
        self.runs.finish(&mut self.report);
        self.report.findings
    }
}
