//! Thyme: results and storage must be valid, and only the last record of each marker counts.

use std::collections::HashMap;
use std::mem::{Discriminant, discriminant};

use guestwire_protocol::thyme::Record;
use guestwire_protocol::{AnyRecord, Record as _, format};

use crate::check::finding::{Report, quote};
use crate::check::rule::Rule;
use crate::check::system::{HasRules, System};

impl HasRules for format::Thyme {
    fn rules() -> impl System {
        Task::default()
    }
}

#[derive(Debug, Default)]
struct Task {
    /// The line of this run's last record of each kind.
    seen: HashMap<Discriminant<Record>, u64>,
}

impl System for Task {
    fn record(&mut self, record: &AnyRecord, report: &mut Report) {
        let AnyRecord::Thyme(record) = record else { return };
        match record {
            Record::Callbacks(_) => {
                // What a module prints while it loads belongs to the run that follows.
                if self.seen.contains_key(&discriminant(record)) {
                    self.seen.clear();
                }
            }
            Record::Result(result) => {
                if let Err(invalid) = result.validate() {
                    report.add(Rule::InvalidResult, invalid);
                }
            }
            Record::Storage(storage) => {
                if let Err(invalid) = storage.validate() {
                    report.add(Rule::InvalidStorage, format_args!("storage has {invalid}"));
                }
            }
            Record::Stats(_) => {}
            _ => return,
        }
        if let Some(earlier) = self.seen.insert(discriminant(record), report.line) {
            let marker = quote(record.marker().unwrap_or_default());
            report.add(
                Rule::RepeatedRecord,
                format_args!("to Thyme, this {marker} replaces the one on line {earlier}"),
            );
        }
    }
}
