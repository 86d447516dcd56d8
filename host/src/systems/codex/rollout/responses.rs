//! The model's responses in a saved turn. Each ends with the count of its tokens.

use guestwire_protocol::codex::session::{Entry, Event, Item, ResponseItem};

use crate::model::StepStatus;
use crate::runs::Run;
use crate::systems::shared::model_calls::ModelCalls;

#[derive(Debug, Clone, Default)]
pub struct Responses {
    model_calls: ModelCalls,
    progress: Progress,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Progress {
    #[default]
    Idle,
    /// Events have shown a response, and none of its response items has been saved.
    Shown,
    Responding,
    /// The response was counted before its response items, as in files from autumn 2025.
    CountedEarly,
    /// Input has followed the response, so it is over. Its count can still come.
    Uncounted,
}

/// Whether a record is input to the model, its text or reasoning, or its tool call.
enum Part {
    Input,
    Words,
    Call,
}

impl Responses {
    /// Reads a record before the dialect's other parts do, so that the model's text goes inside its
    /// model call.
    pub fn read(&mut self, entry: &Entry, model: Option<&str>, run: &mut Run) {
        let is_item = matches!(entry, Entry::ResponseItem(_));
        match part_of(entry) {
            Some(Part::Input) => {
                self.model_calls.note_input(run);
                self.progress = match self.progress {
                    Progress::Idle | Progress::CountedEarly => Progress::Idle,
                    _ => Progress::Uncounted,
                };
            }
            Some(_) if is_item && self.progress == Progress::CountedEarly => {}
            Some(part) if run.has_begun() => {
                if !self.is_responding() {
                    self.model_calls.start(None, model, run);
                    self.progress = Progress::Shown;
                }
                if is_item {
                    self.progress = Progress::Responding;
                }
                self.model_calls.note_output(run);
                if let Part::Words = part {
                    self.model_calls.enter(run);
                }
            }
            _ => {}
        }
    }

    /// Ends the open response with the tokens that `report` emits.
    pub fn count<'a>(&mut self, run: &mut Run<'a>, report: impl FnOnce(&mut Run<'a>)) {
        self.model_calls.within(run, report);
        if self.is_responding() {
            self.model_calls.note_output(run);
        }
        let is_early = self.progress == Progress::Shown;
        self.end(StepStatus::Succeeded, run);
        if is_early {
            self.progress = Progress::CountedEarly;
        }
    }

    fn is_responding(&self) -> bool {
        matches!(self.progress, Progress::Shown | Progress::Responding)
    }

    /// Ends the open response, with `status` unless it is known to be whole.
    pub fn end(&mut self, status: StepStatus, run: &mut Run) {
        let is_whole = std::mem::take(&mut self.progress) == Progress::Uncounted;
        self.model_calls.end(if is_whole { StepStatus::Succeeded } else { status }, run);
    }
}

fn part_of(entry: &Entry) -> Option<Part> {
    match entry {
        Entry::TurnContext(_) | Entry::Compacted(_) => Some(Part::Input),
        Entry::ResponseItem(line) => match &line.payload {
            ResponseItem::Message(message) if message.role == "assistant" => Some(Part::Words),
            ResponseItem::Reasoning(_) => Some(Part::Words),
            ResponseItem::Message(_) | ResponseItem::Mail(_) => Some(Part::Input),
            item if item.tag().ends_with("_output") => Some(Part::Input),
            item => item.tag().ends_with("_call").then_some(Part::Call),
        },
        Entry::Event(line) => match &line.payload {
            Event::TaskStarted(_) | Event::TurnStarted(_) | Event::UserMessage(_) => {
                Some(Part::Input)
            }
            Event::AgentMessage(_) | Event::AgentReasoning(_) | Event::RawReasoning(_) => {
                Some(Part::Words)
            }
            Event::ItemCompleted(completed) => match completed.item {
                Item::UserMessage(_) => Some(Part::Input),
                Item::AgentMessage(_) | Item::Reasoning(_) | Item::Plan(_) => Some(Part::Words),
                _ => None,
            },
            _ => None,
        },
        _ => None,
    }
}
