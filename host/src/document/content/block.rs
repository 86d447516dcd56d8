//! One thing in a document: a whole text, or a call with its result.

use std::time::{Duration, SystemTime};

use crate::model::{Level, StepId, StepStatus};
use crate::transcript::{Action, Call, CallResult, Channel, EntryKind, Section};

use super::clipped::Clipped;

#[derive(Debug, Clone, Copy)]
pub struct Limits {
    /// The bytes of one prompt or reply.
    pub prose: usize,
    /// The bytes of any other text.
    pub output: usize,
    /// The bytes of all blocks.
    pub total: usize,
    /// What a block weighs beside its text.
    pub block: usize,
    pub runs: usize,
}

/// What a later entry names to end a block.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Opener {
    Call(u64),
    Section(StepId),
}

#[derive(Debug)]
pub struct Block {
    pub depth: usize,
    pub line: u64,
    pub time: Option<SystemTime>,
    pub ended: Option<SystemTime>,
    pub body: Body,
}

#[derive(Debug)]
pub enum Body {
    Prompt(Clipped),
    Text(Channel, Clipped),
    /// With its status, once it has ended.
    Section(Section, Option<StepStatus>),
    BackInSection(Section),
    Call(Box<ToolCall>),
    Note(&'static str, Level, Clipped),
}

#[derive(Debug)]
pub struct ToolCall {
    pub call: Call,
    pub input: Option<(Language, Clipped)>,
    pub state: CallState,
    pub output: Clipped,
    pub duration: Option<Duration>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Language {
    Shell,
    Diff,
    Json,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum CallState {
    Unfinished,
    Succeeded,
    Failed,
}

impl Block {
    pub fn is_failure(&self) -> bool {
        match &self.body {
            Body::Call(call) => call.state == CallState::Failed,
            Body::Section(_, status) => matches!(status, Some(StepStatus::Failed(_))),
            Body::Note(_, level, _) => *level == Level::Error,
            _ => false,
        }
    }

    /// When a tool call ran. Its duration is truer than the time of its start.
    pub fn span_of_call(&self) -> Option<(SystemTime, SystemTime)> {
        let Body::Call(call) = &self.body else { return None };
        let duration = call.duration.unwrap_or_default();
        let start = self.ended.and_then(|end| end.checked_sub(duration)).or(self.time)?;
        Some((start, start.checked_add(duration)?))
    }

    pub fn weight(&self, limits: &Limits) -> usize {
        let text = match &self.body {
            Body::Prompt(text) | Body::Text(_, text) | Body::Note(_, _, text) => text.weight(),
            Body::Section(section, _) | Body::BackInSection(section) => section.name.len(),
            Body::Call(call) => {
                let input = call.input.as_ref().map_or(0, |(_, input)| input.weight());
                call.call.name.len() + call.call.title.len() + input + call.output.weight()
            }
        };
        limits.block + text
    }
}

impl Body {
    pub fn new(kind: EntryKind, limits: &Limits) -> Option<Self> {
        Some(match kind {
            EntryKind::Prompt(text) => Self::Prompt(Clipped::new(&text, limits.prose)),
            EntryKind::Text(Channel::Output, text) => {
                Self::Text(Channel::Output, Clipped::new(&text, limits.output))
            }
            EntryKind::Text(channel, text) => {
                Self::Text(channel, Clipped::new(&text, limits.prose))
            }
            EntryKind::SectionStart(section) => Self::Section(section, None),
            EntryKind::BackInSection(section) => Self::BackInSection(section),
            EntryKind::Call(call, action) => Self::Call(ToolCall::new(call, action, limits).into()),
            EntryKind::Result(result) => {
                let mut call = ToolCall::new(result.call.clone(), Action::Nothing, limits);
                call.end(&result);
                Self::Call(call.into())
            }
            EntryKind::Note { label, level, text, .. } => {
                Self::Note(label, level, Clipped::new(&text, limits.output))
            }
            _ => return None,
        })
    }

    pub fn extend(&mut self, kind: EntryKind) {
        match (self, kind) {
            (Self::Text(_, text), EntryKind::Text(_, piece)) => text.push(&piece),
            (Self::Call(call), EntryKind::Result(result)) => call.end(&result),
            (Self::Section(_, status), EntryKind::SectionEnd(_, ending)) => *status = Some(ending),
            _ => {}
        }
    }

    pub fn opener(&self) -> Option<Opener> {
        match self {
            Self::Call(call) if call.state == CallState::Unfinished => {
                Some(Opener::Call(call.call.number))
            }
            Self::Section(section, None) => Some(Opener::Section(section.id)),
            _ => None,
        }
    }
}

impl ToolCall {
    fn new(call: Call, action: Action, limits: &Limits) -> Self {
        let input = match action {
            Action::Command(command) => Some((Language::Shell, command)),
            Action::Diff(diff) => Some((Language::Diff, diff)),
            Action::Arguments(json) => Some((Language::Json, json)),
            _ => None,
        };
        let input = input.map(|(language, text)| (language, Clipped::new(&text, limits.output)));
        Self {
            call,
            input,
            state: CallState::Unfinished,
            output: Clipped::new("", limits.output),
            duration: None,
        }
    }

    fn end(&mut self, result: &CallResult) {
        self.state = if result.is_error { CallState::Failed } else { CallState::Succeeded };
        self.output.push(&result.output);
        self.duration = result.duration;
    }
}
