//! AgentsKit: its events have no ids, so starts and ends are paired by name.

use guestwire_codecs::{Item, ItemKind};
use guestwire_protocol::agentskit::devtools::AgentEvent;
use guestwire_protocol::agentskit::{DevtoolsFrame, FlowEvent, LogEvent};
use guestwire_protocol::{AnyRecord, Record, Text};

use super::{System, skips_text};
use crate::check::framing::Consumer;
use crate::check::memory::Spans;
use crate::check::{Report, Rule};

pub fn step_log() -> Consumer {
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
    /// An error or an abort, after which anything open may stay so.
    Upset,
}

/// The two enums have the same variants, with payloads of their own.
macro_rules! step {
    ($enum:ident, $event:expr) => {
        match $event {
            $enum::LlmStart(_) => Some(Step::Start("model call", None)),
            $enum::LlmEnd(_) => Some(Step::End("model call", None)),
            $enum::ToolStart(it) => Some(Step::Start("tool call", Some(&it.name))),
            $enum::ToolEnd(it) => Some(Step::End("tool call", Some(&it.name))),
            $enum::DelegateStart(it) => Some(Step::Start("delegation", Some(&it.name))),
            $enum::DelegateEnd(it) => Some(Step::End("delegation", Some(&it.name))),
            $enum::Error(_) | $enum::RunAborted(_) => Some(Step::Upset),
            _ => None,
        }
    };
}

#[derive(Debug, Default)]
pub struct Logger {
    spans: Spans,
    last_upset: u64,
    /// Whether earlier events are known to be missing.
    joined_late: bool,
}

impl Logger {
    fn step(&mut self, step: Option<Step<'_>>, report: &mut Report) {
        match step {
            Some(Step::Start(kind, name)) => self.spans.start(kind, name, report),
            Some(Step::End(kind, name)) if self.joined_late => _ = self.spans.end(kind, name),
            Some(Step::End(kind, name)) => self.spans.expect_end(kind, name, report),
            Some(Step::Upset) => self.last_upset = report.line,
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

    fn finish(&mut self, report: &mut Report) {
        self.spans.abandon_after(self.last_upset, report);
    }
}

#[derive(Debug, Default)]
pub struct Devtools {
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
        // What could not be read may have had a number.
        if matches!(item.kind, ItemKind::Fault(_)) || item.record().is_some_and(|it| !it.is_typed())
        {
            self.last_seq = None;
        }
    }

    fn record(&mut self, record: &AnyRecord, report: &mut Report) {
        match record {
            AnyRecord::AgentskitSse(DevtoolsFrame::Hello(hello)) => {
                std::mem::take(self).finish(report);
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

    fn finish(&mut self, report: &mut Report) {
        self.events.finish(report);
    }
}

#[derive(Debug, Default)]
pub struct Flows(Spans);

impl System for Flows {
    fn record(&mut self, record: &AnyRecord, report: &mut Report) {
        let AnyRecord::AgentskitFlow(event) = record else { return };
        let (Self(spans), run) = (self, event.run_id());
        match event {
            FlowEvent::FlowStart(_) => spans.start("flow", run, report),
            FlowEvent::FlowDone(_) => spans.expect_end("flow", run, report),
            FlowEvent::NodeStart(it) => spans.start("node", (run, Some(&it.node_id)), report),
            FlowEvent::NodeSuccess(it) => {
                spans.expect_end("node", (run, Some(&it.node_id)), report)
            }
            // A failed flow has no event of its own.
            FlowEvent::NodeFailure(it) => {
                spans.expect_end("node", (&run, it.node_id.as_ref()), report);
                spans.end("flow", run);
            }
            _ => {}
        }
    }

    fn finish(&mut self, report: &mut Report) {
        self.0.abandon(report);
    }
}
