//! Stream frames, in both directions.

use guestwire_codecs::{Item, ItemKind};
use guestwire_protocol::AnyRecord;
use guestwire_protocol::compose::{NeutralEvent, OutputFrame, ProviderEvent, ResultFrame};

use crate::check::finding::{Report, quote};
use crate::check::framing::Consumer;
use crate::check::memory::Spans;
use crate::check::rule::Rule;
use crate::check::system::System;

fn check_envelope(v: Option<u64>, tag: &str, report: &mut Report) {
    if v != Some(1) {
        report.add(Rule::BadEnvelope, "`v` is not 1");
    }
    if tag.is_empty() {
        report.add(Rule::BadEnvelope, "`type` is not a string with something in it");
    }
}

/// Follows `seq`. Each direction counts from 0.
#[derive(Debug, Default)]
struct Counter {
    due: u64,
    /// A frame that could not be read may have had any number.
    has_lost_count: bool,
}

impl Counter {
    fn item(&mut self, item: &Item<AnyRecord>) {
        self.has_lost_count |= matches!(item.kind, ItemKind::Fault(_));
    }

    fn frame(&mut self, seq: Option<u64>, on_gap: Rule, report: &mut Report) {
        let Self { due, has_lost_count } = *self;
        match seq {
            None => report.add(Rule::BadEnvelope, "`seq` is not a whole number from 0"),
            Some(seq) if seq != due && !has_lost_count => {
                report.add(on_gap, format_args!("`seq` is {seq}, but {due} was due"));
            }
            Some(_) => {}
        }
        *self = Self { due: seq.unwrap_or(due).saturating_add(1), has_lost_count: seq.is_none() };
    }
}

#[derive(Debug, Default)]
pub struct Output {
    counter: Counter,
    has_started: bool,
    calls: Spans,
}

impl Output {
    /// A call can be announced twice. The calls of Claude's sub-agents are never announced.
    fn check_call(&mut self, event: &NeutralEvent, report: &mut Report) {
        match event {
            NeutralEvent::ToolCall(call) if !self.calls.is_open("tool call", &call.id) => {
                self.calls.start("tool call", &call.id);
            }
            NeutralEvent::ToolResult(result) if !self.calls.end("tool call", &result.id) => {
                let is_of_sub_agent = result.parent_tool_use_id.is_some();
                let rule = if is_of_sub_agent { Rule::StartNotSeen } else { Rule::EndWithoutStart };
                let id = quote(&result.id);
                report.add(rule, format_args!("tool call {id} has a result, but is not open"));
            }
            _ => {}
        }
    }
}

impl System for Output {
    fn consumer(&self) -> Consumer {
        Consumer {
            on_text: Some("the Go host fails the run"),
            refused_blanks: &[b"\n", b"\r\n"],
            refuses_bom: true,
            needs_final_newline: true,
            ..Consumer::default()
        }
    }

    /// A log can hold one guest process after another.
    fn leave_run(&mut self) {
        *self = Self::default();
    }

    fn item(&mut self, item: &Item<AnyRecord>, _: &mut Report) {
        self.counter.item(item);
    }

    fn record(&mut self, record: &AnyRecord, report: &mut Report) {
        let AnyRecord::ComposeFrames(frame) = record else { return };
        check_envelope(frame.v(), frame.tag(), report);
        self.counter.frame(frame.seq(), Rule::SeqGap, report);
        if let OutputFrame::AgentEvent(frame) = frame
            && let ProviderEvent::Neutral(event) = &frame.event
        {
            self.check_call(event, report);
        }
        let without_start = match frame {
            OutputFrame::Started(_) => None,
            OutputFrame::Result(ResultFrame::Bare(_)) => return,
            OutputFrame::Result(_) | OutputFrame::AgentTurnCompleted(_) => {
                Some(Rule::EndWithoutStart)
            }
            OutputFrame::AgentEvent(_)
            | OutputFrame::Stdout(_)
            | OutputFrame::Stderr(_)
            | OutputFrame::Output(_) => Some(Rule::OutOfOrder),
            _ => return,
        };
        if let Some(rule) = without_start.filter(|_| !self.has_started) {
            report.add(rule, format_args!("{} comes before any `started`", quote(frame.tag())));
        }
        self.has_started = true;
    }
}

#[derive(Debug, Default)]
pub struct Input(Counter);

impl System for Input {
    fn consumer(&self) -> Consumer {
        Consumer {
            on_text: Some("the guest answers it with an `error` frame"),
            uses_node_readline: true,
            ..Consumer::default()
        }
    }

    fn item(&mut self, item: &Item<AnyRecord>, _: &mut Report) {
        self.0.item(item);
    }

    fn record(&mut self, record: &AnyRecord, report: &mut Report) {
        if let AnyRecord::ComposeInput(frame) = record {
            check_envelope(frame.v(), frame.tag(), report);
            self.0.frame(frame.seq(), Rule::InputSeq, report);
        }
    }
}
