//! A guest's stdout or stderr, as the SDK and the Go host read it.

use guestwire_codecs::{Item, ItemKind};
use guestwire_protocol::compose::Record;
use guestwire_protocol::internal::validate;
use guestwire_protocol::{AnyRecord, Record as _, WireForm};

use super::sdk;
use super::workflow::{ResultContext, Workflows};
use crate::check::finding::Report;
use crate::check::framing::Consumer;
use crate::check::rule::Rule;
use crate::check::system::System;

/// How much of stdout the SDK's `agent` keeps.
const SDK_STDOUT: u64 = 1 << 20;

#[derive(Debug, Default)]
pub struct Pipe {
    workflows: Workflows,
    /// The line of the last result of any kind.
    result: Option<u64>,
    /// The line of the agent or command result that the Go host would find.
    found_by_host: Option<u64>,
}

impl Pipe {
    fn count_result(&mut self, report: &mut Report) {
        if let Some(earlier) = self.result.replace(report.line) {
            let message = format!("a process has one result, but line {earlier} had one too");
            report.add(Rule::RepeatedRecord, message);
        }
    }
}

impl System for Pipe {
    fn consumer(&self) -> Consumer {
        Consumer { refuses_bom: true, ..Consumer::default() }
    }

    fn item(&mut self, item: &Item<AnyRecord>, report: &mut Report) {
        let is_bare_object = match &item.kind {
            ItemKind::Record(AnyRecord::Compose(Record::AgentResult(_))) => {
                if item.offset.saturating_add(item.length) > SDK_STDOUT {
                    report.add(Rule::ResultHidden, "the SDK reads only the first 1 MiB of stdout");
                }
                false
            }
            ItemKind::Record(record) => record.marker().is_none() && !item.recovered,
            ItemKind::Text(text) => {
                text.trim_start().starts_with('{') && validate(text.as_bytes()).is_ok()
            }
            _ => false,
        };
        if let Some(line) = self.found_by_host.take_if(|_| is_bare_object) {
            let message = format!("the Go host takes this object for the result, not line {line}");
            report.add(Rule::ResultHidden, message);
        }
    }

    fn record(&mut self, record: &AnyRecord, report: &mut Report) {
        let AnyRecord::Compose(record) = record else { return };
        let verdict = match record {
            Record::WorkflowEvent(event) => {
                self.workflows.event(event, report);
                sdk::judge_event(event)
            }
            Record::WorkflowResult(result) => {
                // A workflow whose events are here too is a process of its own.
                if self.workflows.result(result, report) == ResultContext::Alone {
                    self.count_result(report);
                }
                sdk::judge_result(result)
            }
            Record::AgentResult(_) | Record::CommandResult(_) => {
                self.count_result(report);
                self.found_by_host = Some(report.line);
                if let (Record::CommandResult(result), Some(marker)) = (record, record.marker())
                    && result.to_json().as_str().contains(marker)
                {
                    report
                        .add(Rule::ResultHidden, "the Go host picks the marker inside the record");
                }
                Ok(())
            }
            _ => Ok(()),
        };
        if let Err(why) = verdict {
            report.add(Rule::SdkRefusesRecord, why);
        }
    }
}
