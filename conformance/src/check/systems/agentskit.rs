//! AgentsKit: its events have no ids, so starts and ends are paired by name.

use guestwire_codecs::{Item, ItemKind};
use guestwire_protocol::agentskit::devtools::AgentEvent;
use guestwire_protocol::agentskit::{DevtoolsFrame, FlowEvent, LogEvent};
use guestwire_protocol::{AnyRecord, Record, Text, format};

use crate::check::finding::Report;
use crate::check::framing::Consumer;
use crate::check::memory::{ById, Spans};
use crate::check::rule::Rule;
use crate::check::system::{HasRules, System, skips_text};

impl HasRules for format::AgentskitSteps {
    fn rules() -> impl System {
        step_log()
    }
}

impl HasRules for format::AgentskitEvents {
    fn rules() -> impl System {
        Logger::default()
    }
}

impl HasRules for format::AgentskitSse {
    fn rules() -> impl System {
        Devtools::default()
    }
}

impl HasRules for format::AgentskitFlow {
    fn rules() -> impl System {
        Flows::default()
    }
}

fn step_log() -> Consumer {
    Consumer {
        on_text: Some("unless it is JSON, the real store reads the whole file as empty"),
        refused_blanks: &[b"\r\n"],
        refuses_bom: true,
        needs_final_newline: true,
        ..Consumer::default()
    }
}

/// What the logger's events and those of the devtools have in common.
enum Step<'a> {
    Start(&'static str, Option<&'a Text>),
    End(&'static str, Option<&'a Text>),
}

/// The two enums have the same variants, with payloads of their own.
macro_rules! step {
    ($enum:ident, $event:expr) => {
        match $event {
            $enum::LlmStart(_) => Some(Step::Start("model call", None)),
            $enum::LlmEnd(_) => Some(Step::End("model call", None)),
            $enum::ToolStart(data) => Some(Step::Start("tool call", Some(&data.name))),
            $enum::ToolEnd(data) => Some(Step::End("tool call", Some(&data.name))),
            $enum::DelegateStart(data) => Some(Step::Start("delegation", Some(&data.name))),
            $enum::DelegateEnd(data) => Some(Step::End("delegation", Some(&data.name))),
            _ => None,
        }
    };
}

#[derive(Debug, Default)]
struct Logger {
    spans: Spans,
    /// Whether earlier events are known to be missing.
    joined_late: bool,
}

impl Logger {
    fn step(&mut self, step: Option<Step<'_>>, report: &mut Report) {
        match step {
            Some(Step::Start(kind, name)) => self.spans.start(kind, name),
            Some(Step::End(kind, name)) if self.joined_late => _ = self.spans.end(kind, name),
            Some(Step::End(kind, name)) => self.spans.expect_end(kind, name, report),
            None => {}
        }
    }
}

impl System for Logger {
    fn record(&mut self, record: &AnyRecord, report: &mut Report) {
        if let AnyRecord::AgentskitEvents(event) = record {
            self.step(step!(LogEvent, event), report);
        }
    }
}

#[derive(Debug, Default)]
struct Devtools {
    events: Logger,
    last_seq: Option<u64>,
}

impl Devtools {
    /// `step` is how far the frame's number lies past the last one.
    fn count(&mut self, seq: Option<u64>, step: u64, report: &mut Report) {
        let last = std::mem::replace(&mut self.last_seq, seq);
        match (last.map(|last| last.saturating_add(step)), seq) {
            (_, None) => report.add(Rule::BadEnvelope, "`seq` is not a whole number"),
            // The server replays only its newest events to a new client.
            (None, Some(seq)) => self.events.joined_late |= seq > step,
            (Some(due), Some(seq)) if seq != due => {
                report.add(Rule::SeqGap, format_args!("`seq` is {seq}, but {due} was due"));
            }
            _ => {}
        }
    }
}

impl System for Devtools {
    fn consumer(&self) -> Consumer {
        skips_text()
    }

    fn item(&mut self, item: &Item<AnyRecord>, _: &mut Report) {
        // An item that could not be read may have had a `seq`, so the count starts again.
        if matches!(item.kind, ItemKind::Fault(_))
            || item.record().is_some_and(|record| !record.is_typed())
        {
            self.last_seq = None;
        }
    }

    fn record(&mut self, record: &AnyRecord, report: &mut Report) {
        match record {
            AnyRecord::AgentskitSse(DevtoolsFrame::Hello(hello)) => {
                *self = Self::default();
                if hello.protocol != Some(1) {
                    report.add(Rule::BadEnvelope, "`protocol` is not 1");
                }
            }
            AnyRecord::AgentskitSse(DevtoolsFrame::AgentEvent(frame)) => {
                self.count(frame.seq, 1, report);
                self.events.step(step!(AgentEvent, &frame.event), report);
            }
            AnyRecord::AgentskitSse(DevtoolsFrame::ReplayEnd(end)) => {
                self.count(end.seq, 0, report)
            }
            _ => {}
        }
    }
}

#[derive(Debug, Default)]
struct Flows {
    spans: Spans,
    /// The line of each id's last start, which tells a rerun from the run before it.
    starts: ById<u64>,
}

impl System for Flows {
    fn record(&mut self, record: &AnyRecord, report: &mut Report) {
        let AnyRecord::AgentskitFlow(event) = record else { return };
        let id = event.run_id();
        if let FlowEvent::FlowStart(_) = event {
            self.starts.set(&id, report.line);
        }
        let (spans, run) = (&mut self.spans, (&id, self.starts.get(&id)));
        match event {
            FlowEvent::FlowStart(_) => spans.start("flow", run),
            FlowEvent::FlowDone(_) => spans.expect_end("flow", run, report),
            FlowEvent::NodeStart(node) => spans.start("node", (run, Some(&node.node_id))),
            FlowEvent::NodeSuccess(node) => {
                spans.expect_end("node", (run, Some(&node.node_id)), report);
            }
            // A failed flow has no event of its own.
            FlowEvent::NodeFailure(node) => {
                spans.expect_end("node", (run, node.node_id.as_ref()), report);
                spans.end("flow", run);
            }
            _ => {}
        }
    }
}
