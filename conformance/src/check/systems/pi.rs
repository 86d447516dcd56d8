//! Pi: stdout, stdin and session files.

use guestwire_protocol::AnyRecord;
use guestwire_protocol::pi::{Entry, Event};

use super::pi_run::{Run, Step};
use super::{System, skips_text};
use crate::check::framing::Consumer;
use crate::check::memory::{Recent, never_ends};
use crate::check::{Report, Rule, quote};

pub fn commands() -> Consumer {
    Consumer { on_text: Some("Pi answers it with a failure"), refuses_bom: true, ..skips_text() }
}

#[derive(Debug, Default)]
pub struct Stdout {
    run: Run,
    /// Several `auto_retry_start`s share one end.
    is_retrying: bool,
    /// The lines that announced another run, and that started a compaction.
    pending_retry: Option<u64>,
    compaction: Option<u64>,
}

impl Stdout {
    /// Follows retries and compaction, which lie between runs.
    fn follow_recovery(&mut self, event: &Event, report: &mut Report) {
        let here = Some(report.line);
        match event {
            Event::Session(_) => self.finish(report),
            Event::AgentStart(_) | Event::AgentSettled(_) => self.pending_retry = None,
            Event::AgentEnd(end) if end.will_retry == Some(true) => self.pending_retry = here,
            Event::CompactionStart(_) => self.compaction = here,
            // It has no start when recovery from an overflow gives up.
            Event::CompactionEnd(end) => {
                self.compaction = None;
                if end.will_retry == Some(true) {
                    self.pending_retry = here;
                }
            }
            Event::AutoRetryStart(_) => self.is_retrying = true,
            Event::AutoRetryEnd(_) => {
                self.pending_retry = None;
                if !std::mem::take(&mut self.is_retrying) {
                    report.add(Rule::EndWithoutStart, "this retry ends, but never started");
                }
            }
            _ => {}
        }
    }
}

impl System for Stdout {
    fn consumer(&self) -> Consumer {
        Consumer { refuses_bom: true, uses_node_readline: true, ..skips_text() }
    }

    fn record(&mut self, record: &AnyRecord, report: &mut Report) {
        let AnyRecord::Pi(event) = record else { return };
        self.follow_recovery(event, report);
        let Some(step) = step(event) else { return };
        if matches!(step, Step::MessageStart) && self.run.in_message {
            report.add(Rule::OutOfOrder, "a message starts before the last one has ended");
        }
        if let Err((rule, message)) = self.run.step(step, report) {
            report.add(rule, message);
        }
    }

    fn finish(&mut self, report: &mut Report) {
        let Self { mut run, pending_retry, compaction, .. } = std::mem::take(self);
        match (run.abandon(report), compaction, pending_retry) {
            (false, Some(line), _) => never_ends("compaction", line, report),
            (false, None, Some(line)) => never_ends("retry", line, report),
            _ => {}
        }
    }
}

fn step(event: &Event) -> Option<Step<'_>> {
    Some(match event {
        Event::AgentStart(_) => Step::RunStart,
        Event::AgentEnd(_) => Step::RunEnd,
        Event::TurnStart(_) => Step::TurnStart,
        Event::TurnEnd(_) => Step::TurnEnd,
        Event::MessageStart(_) => Step::MessageStart,
        Event::MessageUpdate(it) => Step::MessageUpdate(&it.delta),
        Event::MessageEnd(_) => Step::MessageEnd,
        Event::ToolExecutionStart(it) => Step::ToolStart(&it.tool_call_id),
        Event::ToolExecutionUpdate(it) => Step::ToolUpdate(&it.tool_call_id),
        Event::ToolExecutionEnd(it) => Step::ToolEnd(&it.tool_call_id),
        _ => return None,
    })
}

#[derive(Debug, Default)]
pub struct SessionFile {
    has_begun: bool,
    entries: Recent<()>,
}

impl System for SessionFile {
    fn consumer(&self) -> Consumer {
        skips_text()
    }

    fn record(&mut self, record: &AnyRecord, report: &mut Report) {
        let AnyRecord::PiSession(entry) = record else { return };
        if !std::mem::replace(&mut self.has_begun, true) && !matches!(entry, Entry::Header(_)) {
            report.add(Rule::OutOfOrder, "the file does not open with a `session` header");
        }
        if let Some(parent) = entry.parent_id().filter(|id| !self.entries.may_have_seen(id)) {
            let parent = quote(&parent);
            report.add(Rule::UnknownParent, format_args!("no earlier entry has the id {parent}"));
        }
        if let Some(id) = entry.id() {
            self.entries.entry(id);
        }
    }
}
