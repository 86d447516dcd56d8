//! Thyme: results and storage must be valid, and only the last record of each marker counts.

use std::collections::HashMap;
use std::mem::{Discriminant, discriminant};

use guestwire_protocol::thyme::Record;
use guestwire_protocol::{AnyRecord, Record as _};

use super::System;
use crate::check::{Report, Rule, quote};

#[derive(Debug, Default)]
pub struct Task {
    /// The line of this run's last record of each kind.
    seen: HashMap<Discriminant<Record>, u64>,
    /// The line that opened a run phase which has no result yet.
    awaits_result: Option<u64>,
}

impl System for Task {
    fn record(&mut self, record: &AnyRecord, report: &mut Report) {
        let AnyRecord::Thyme(record) = record else { return };
        match record {
            Record::Callbacks(_) => {
                // What a module prints while it loads belongs to the run that follows.
                if self.seen.contains_key(&discriminant(record)) {
                    self.finish(report);
                }
                self.awaits_result = Some(report.line);
            }
            Record::Result(result) => {
                self.awaits_result = None;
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

    fn finish(&mut self, report: &mut Report) {
        if let Some(line) = std::mem::take(self).awaits_result {
            report.add(
                Rule::StopsEarly,
                format_args!("the run that started on line {line} has no result"),
            );
        }
    }
}
