//! One thing in a document: a whole text, or a call with its result.

use std::time::Duration;

use super::charge::Charge;
use super::clipped::Clipped;
use crate::model::{Level, StepStatus};
use crate::transcript::wording::{indented, shorten};
use crate::transcript::{Action, Call, CallResult, Channel, Section};

/// How many characters of a failure's last line stand under the verdict.
const MAX_LAST_LINE: usize = 200;

#[derive(Debug, Clone, Copy)]
pub struct Limits {
    /// The bytes of one prompt or reply.
    pub prose: usize,
    /// The bytes of any other text.
    pub output: usize,
    /// The bytes of all blocks.
    pub total: usize,
    /// The bytes that each block counts towards `total`, beside its text.
    pub block: usize,
    /// The bytes that the figures of a model call count towards `total`. `None` if the document has
    /// no room for them.
    pub model_call: Option<usize>,
    pub runs: usize,
}

#[derive(Debug)]
pub struct Block {
    /// The number of the section that it is in. For a sub-agent, that of the call that started it.
    pub parent: Option<u64>,
    pub body: Body,
}

#[derive(Debug)]
pub enum Body {
    Prompt(Clipped),
    /// A reply, or the reasoning ahead of it.
    Text(Channel, Clipped),
    /// Plain output, and the agents that were running when it was written.
    Output(String, Clipped),
    /// The figures of a model call, which come ahead of what the model wrote.
    ModelCall(ModelCall),
    Section(Box<SectionBlock>),
    Call(Box<ToolCall>),
    Note(&'static str, Level, Clipped),
}

#[derive(Debug, Clone, Default)]
pub struct ModelCall {
    pub model: String,
    pub charge: Charge,
    pub duration: Option<Duration>,
}

#[derive(Debug)]
pub struct SectionBlock {
    pub section: Section,
    /// `None` until it has ended.
    pub status: Option<StepStatus>,
    pub duration: Option<Duration>,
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
            Body::Section(block) => matches!(block.status, Some(StepStatus::Failed(_))),
            Body::Note(_, level, _) => *level == Level::Error,
            _ => false,
        }
    }

    pub fn weight(&self, limits: &Limits) -> usize {
        let text = match &self.body {
            Body::ModelCall(call) => return limits.model_call.unwrap_or(0) + call.model.len(),
            Body::Prompt(text) | Body::Text(_, text) | Body::Note(_, _, text) => text.weight(),
            Body::Output(agents, text) => agents.len() + text.weight(),
            Body::Section(block) => block.section.title().len(),
            Body::Call(call) => {
                let input = call.input.as_ref().map_or(0, |(_, input)| input.weight());
                call.call.name.len() + call.call.title.len() + input + call.output.weight()
            }
        };
        limits.block + text
    }
}

impl ToolCall {
    pub fn new(call: Call, action: Action, limits: &Limits) -> Self {
        let input = match action {
            Action::Command(command) if call.title == format!("$ {command}") => None,
            Action::Command(command) => Some((Language::Shell, command)),
            Action::Diff(diff) => Some((Language::Diff, diff)),
            Action::Arguments(json) => Some((Language::Json, indented(&json))),
            Action::Nothing => None,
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

    pub fn end(&mut self, result: &CallResult) {
        self.state = if result.is_error { CallState::Failed } else { CallState::Succeeded };
        self.output.push(&result.output);
        self.duration = result.duration;
    }

    /// The last line of its output that has a word, which is mostly where a failure has its cause.
    pub fn last_line(&self) -> String {
        let output = self.output.to_string();
        let line = output.lines().rfind(|line| line.contains(char::is_alphanumeric));
        shorten(line.unwrap_or_default().trim(), MAX_LAST_LINE)
    }
}
