//! Pi: stdout, stdin and session files.

use guestwire_protocol::pi::{Entry, Event};
use guestwire_protocol::{AnyRecord, format};

use super::pi_run::{PiRun, Step};
use crate::check::finding::{Report, quote};
use crate::check::framing::Consumer;
use crate::check::memory::ById;
use crate::check::rule::Rule;
use crate::check::system::{HasRules, System, skips_text};

impl HasRules for format::Pi {
    fn rules() -> impl System {
        Stdout::default()
    }
}

impl HasRules for format::PiCommands {
    fn rules() -> impl System {
        Consumer {
            on_text: Some("Pi answers it with a failure"),
            refuses_bom: true,
            ..skips_text()
        }
    }
}

impl HasRules for format::PiSession {
    fn rules() -> impl System {
        SessionFile::default()
    }
}

#[derive(Debug, Default)]
struct Stdout {
    run: PiRun,
    /// Several `auto_retry_start`s share one end.
    is_retrying: bool,
}

impl System for Stdout {
    fn consumer(&self) -> Consumer {
        Consumer { refuses_bom: true, uses_node_readline: true, ..skips_text() }
    }

    fn record(&mut self, record: &AnyRecord, report: &mut Report) {
        let AnyRecord::Pi(event) = record else { return };
        match event {
            Event::Session(_) => self.is_retrying = false,
            Event::AutoRetryStart(_) => self.is_retrying = true,
            Event::AutoRetryEnd(_) if !std::mem::take(&mut self.is_retrying) => {
                report.add(Rule::EndWithoutStart, "this retry ends, but never started");
            }
            _ => {}
        }
        let Some(step) = step(event) else { return };
        if matches!(step, Step::MessageStart) && self.run.in_message {
            report.add(Rule::OutOfOrder, "a message starts before the last one has ended");
        }
        if let Err((rule, message)) = self.run.step(step) {
            report.add(rule, message);
        }
    }

    fn leave_run(&mut self) {
        self.run = PiRun::default();
    }
}

fn step(event: &Event) -> Option<Step<'_>> {
    Some(match event {
        Event::AgentStart(_) => Step::RunStart,
        Event::AgentEnd(_) => Step::RunEnd,
        Event::TurnStart(_) => Step::TurnStart,
        Event::TurnEnd(_) => Step::TurnEnd,
        Event::MessageStart(_) => Step::MessageStart,
        Event::MessageUpdate(event) => Step::MessageUpdate(&event.delta),
        Event::MessageEnd(_) => Step::MessageEnd,
        Event::ToolExecutionStart(event) => Step::ToolStart(&event.tool_call_id),
        Event::ToolExecutionUpdate(event) => Step::ToolUpdate(&event.tool_call_id),
        Event::ToolExecutionEnd(event) => Step::ToolEnd(&event.tool_call_id),
        _ => return None,
    })
}

#[derive(Debug, Default)]
struct SessionFile {
    has_begun: bool,
    entries: ById<()>,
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
            self.entries.set(id, ());
        }
    }
}
