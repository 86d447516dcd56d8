//! The grammar of a Pi run, which alineo passes on under other names.

use guestwire_protocol::Text;
use guestwire_protocol::pi::Delta;

use crate::check::finding::quote;
use crate::check::memory::Spans;
use crate::check::rule::Rule;

#[derive(Debug, Clone, Copy)]
pub enum Step<'a> {
    RunStart,
    RunEnd,
    TurnStart,
    TurnEnd,
    MessageStart,
    MessageUpdate(&'a Delta),
    MessageEnd,
    ToolStart(&'a Text),
    ToolUpdate(&'a Text),
    ToolEnd(&'a Text),
}

#[derive(Debug, Default)]
pub struct PiRun {
    spans: Spans,
    pub in_message: bool,
    /// Blocks are kept apart from the other spans, since a message that fails leaves its blocks open.
    blocks: Spans,
}

impl PiRun {
    /// Takes a step, or says which rule forbids it here.
    pub fn step(&mut self, step: Step<'_>) -> Result<(), (Rule, String)> {
        match step {
            Step::RunStart => {
                *self = Self::default();
                self.spans.start("run", ());
            }
            Step::TurnStart => self.spans.start("turn", ()),
            Step::MessageStart => {
                self.in_message = true;
                self.blocks = Spans::default();
                self.spans.start("message", ());
            }
            Step::ToolStart(id) => self.spans.start("tool call", id),
            Step::MessageUpdate(_) if !self.in_message => {
                return Err((Rule::OutOfOrder, "an update, but no message is open".into()));
            }
            Step::MessageUpdate(delta) => return self.delta(delta),
            Step::ToolUpdate(id) if !self.spans.is_open("tool call", id) => {
                let message = format!("an update, but tool call {} is not open", quote(id));
                return Err((Rule::OutOfOrder, message));
            }
            Step::ToolUpdate(_) => {}
            Step::RunEnd => return ended(self.spans.end("run", ()), "this run"),
            Step::TurnEnd => return ended(self.spans.end("turn", ()), "this turn"),
            Step::MessageEnd => {
                self.in_message = false;
                return ended(self.spans.end("message", ()), "this message");
            }
            Step::ToolEnd(id) => {
                return ended(self.spans.end("tool call", id), &format!("tool call {}", quote(id)));
            }
        }
        Ok(())
    }

    fn delta(&mut self, delta: &Delta) -> Result<(), (Rule, String)> {
        let (kind, index, is_end) = match delta {
            Delta::TextStart(block) => ("text", block.content_index, false),
            Delta::TextEnd(block) => ("text", block.content_index, true),
            Delta::ThinkingStart(block) => ("thinking", block.content_index, false),
            Delta::ThinkingEnd(block) => ("thinking", block.content_index, true),
            Delta::ToolCallStart(block) => ("tool call", block.content_index, false),
            Delta::ToolCallEnd(block) => ("tool call", block.content_index, true),
            _ => return Ok(()),
        };
        if is_end {
            return ended(self.blocks.end(kind, index), &format!("this {kind} block"));
        }
        self.blocks.start(kind, index);
        Ok(())
    }
}

fn ended(had_start: bool, what: &str) -> Result<(), (Rule, String)> {
    if had_start {
        return Ok(());
    }
    Err((Rule::EndWithoutStart, format!("{what} ends, but never started")))
}
