//! Codex: the order of a turn on stdout, and the starts and ends in a rollout file.

use guestwire_protocol::codex::session::{self, Entry, ResponseItem};
use guestwire_protocol::codex::{Event, Item};
use guestwire_protocol::{AnyRecord, format};

use crate::check::finding::Report;
use crate::check::framing::Consumer;
use crate::check::memory::Spans;
use crate::check::rule::Rule;
use crate::check::system::{HasRules, System, skips_text};

impl HasRules for format::Codex {
    fn rules() -> impl System {
        Stdout::default()
    }
}

impl HasRules for format::CodexSession {
    fn rules() -> impl System {
        Rollout::default()
    }
}

#[derive(Debug, Default)]
struct Stdout {
    stage: ThreadStage,
    items: Spans,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum ThreadStage {
    #[default]
    NoThread,
    NoTurn,
    InTurn,
}

impl Stdout {
    /// Only a warning can come outside a turn.
    fn expect_turn(&mut self, item: &Item, report: &mut Report) {
        if self.stage != ThreadStage::InTurn && !matches!(item, Item::Error(_)) {
            report.add(Rule::OutOfOrder, "an item comes outside a turn");
            self.stage = ThreadStage::InTurn;
        }
    }
}

impl System for Stdout {
    fn consumer(&self) -> Consumer {
        skips_text()
    }

    fn record(&mut self, record: &AnyRecord, report: &mut Report) {
        let AnyRecord::Codex(event) = record else { return };
        match event {
            Event::ThreadStarted(_) => {
                *self = Self { stage: ThreadStage::NoTurn, ..Self::default() }
            }
            // Codex 0.93.0 repeats `turn.started` for a sub-agent's turns, which have no ending.
            Event::TurnStarted(_) => {
                if self.stage == ThreadStage::NoThread {
                    report.add(Rule::OutOfOrder, "a turn starts before any thread has");
                }
                self.stage = ThreadStage::InTurn;
            }
            Event::TurnCompleted(_) | Event::TurnFailed(_) => {
                if self.stage != ThreadStage::InTurn {
                    report.add(Rule::EndWithoutStart, "this turn ends, but never started");
                }
                self.stage = ThreadStage::NoTurn;
            }
            Event::ItemStarted(start) => {
                self.expect_turn(&start.item, report);
                self.items.start("item", start.item.id().as_deref());
            }
            Event::ItemUpdated(update) => {
                self.expect_turn(&update.item, report);
                if !self.items.is_open("item", update.item.id().as_deref()) {
                    report.add(Rule::OutOfOrder, "this item is updated, but is not open");
                }
            }
            Event::ItemCompleted(end) => {
                self.expect_turn(&end.item, report);
                if !self.items.end("item", end.item.id().as_deref()) && has_a_start(&end.item) {
                    report.add(Rule::StartNotSeen, "this call ends, but never started");
                }
            }
            _ => {}
        }
    }
}

/// Text and warnings come whole, and so does a patch in Codex 0.93.0.
fn has_a_start(item: &Item) -> bool {
    matches!(
        item,
        Item::CommandExecution(_)
            | Item::McpToolCall(_)
            | Item::WebSearch(_)
            | Item::CollabToolCall(_)
    )
}

#[derive(Debug, Default)]
struct Rollout {
    has_begun: bool,
    /// A review ends under another id than it starts with, so turns are not paired by id.
    is_in_turn: bool,
    calls: Spans,
}

impl Rollout {
    fn read_event(&mut self, event: &session::Event, report: &mut Report) {
        use session::Event::{TaskComplete, TaskStarted, TurnComplete, TurnStarted};
        match event {
            TaskStarted(_) | TurnStarted(_) => self.is_in_turn = true,
            TaskComplete(_) | TurnComplete(_) if !std::mem::take(&mut self.is_in_turn) => {
                report.add(Rule::EndWithoutStart, "this turn ends, but never started");
            }
            _ => {}
        }
    }

    fn read_response(&mut self, item: &ResponseItem, report: &mut Report) {
        let answered = match item {
            ResponseItem::FunctionCall(call) => {
                return self.calls.start("call", call.call_id.as_deref());
            }
            ResponseItem::CustomToolCall(call) => {
                return self.calls.start("call", call.call_id.as_deref());
            }
            ResponseItem::FunctionCallOutput(output) => output.call_id.as_deref(),
            ResponseItem::CustomToolCallOutput(output) => output.call_id.as_deref(),
            _ => return,
        };
        // An injected output names no call, and a fork's call can be in its parent's file.
        if answered.is_some() && !self.calls.end("call", answered) {
            report.add(Rule::StartNotSeen, "this call ends, but never started");
        }
    }
}

impl System for Rollout {
    fn consumer(&self) -> Consumer {
        skips_text()
    }

    fn record(&mut self, record: &AnyRecord, report: &mut Report) {
        let AnyRecord::CodexSession(entry) = record else { return };
        if !std::mem::replace(&mut self.has_begun, true) && entry.tag() != "session_meta" {
            report.add(Rule::OutOfOrder, "the file does not open with `session_meta`");
        }
        match entry {
            Entry::Event(line) => self.read_event(&line.payload, report),
            Entry::ResponseItem(line) => self.read_response(&line.payload, report),
            _ => {}
        }
    }
}
