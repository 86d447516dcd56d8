//! The parts of a transcript.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use crate::model::{Level, Outcome, RunId, StepId, StepKind, StepStatus, Usage};

/// One thing to show.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Entry {
    /// What it is.
    pub kind: EntryKind,
    /// The run that it belongs to. `None` outside a run.
    pub run: Option<RunId>,
    /// The line that it comes from.
    pub line: u64,
    /// When it happened, if the stream says.
    pub time: Option<SystemTime>,
    /// How many sections it is inside.
    pub depth: usize,
    /// The innermost section that it is inside. For a section's start or end, the one around that
    /// section.
    pub section: Option<StepId>,
    /// The request to a model that it is part of, if it is a text or tokens.
    pub model_call: Option<StepId>,
    /// For tokens that have no reported cost, what they cost at list prices.
    pub estimated_cost: Option<f64>,
}

/// What an [`Entry`] is.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum EntryKind {
    /// A run begins. The text is its name, model and id, as far as they are known.
    RunStart(String),
    /// Runs overlap, and the next entries belong to the run with this title again.
    BackInRun(String),
    /// A run is over.
    RunEnd(Arc<Outcome>),
    /// A phase, a node, a sub-agent or a compaction begins. What happens in it is one level deeper.
    SectionStart(Section),
    /// Sub-agents overlap, and the next entries belong to this sub-agent again.
    BackInSection(Section),
    /// A section ends.
    SectionEnd(Section, StepStatus),
    /// A request to a model begins.
    ModelCallStart(Section),
    /// A request to a model has ended. Its reply has come as text, so this is for timelines.
    ModelCall(Section),
    /// What the agent was asked.
    Prompt(String),
    /// The next piece of a text.
    Text(Channel, String),
    /// A tool call begins.
    Call(Call, Action),
    /// The host has changed the arguments of an open call. This is what really runs.
    CallEdited(Call, Action),
    /// A tool call ends.
    Result(CallResult),
    /// How long the call with this number ran, where the stream reports that after the call's result.
    CallDuration(u64, Duration),
    /// Tokens were spent.
    Usage(Usage),
    /// Anything else: a log, a retry, a question, a warning, an aborted reply, a change of branch.
    #[non_exhaustive]
    Note {
        /// A short label that is never the guest's text, such as `retry`.
        label: &'static str,
        /// Whether something went wrong.
        level: Level,
        /// What there is to say.
        text: String,
    },
}

impl EntryKind {
    /// Whether it is only for timelines and totals, and has no place in the text.
    pub fn is_figure(&self) -> bool {
        matches!(
            self,
            Self::Usage(_) | Self::ModelCallStart(_) | Self::ModelCall(_) | Self::CallDuration(..)
        )
    }

    /// Whether the entry reports something that went wrong.
    pub fn is_problem(&self) -> bool {
        match self {
            Self::RunEnd(outcome) => !outcome.is_success(),
            Self::SectionEnd(_, status) => *status != StepStatus::Succeeded,
            Self::Result(result) => result.is_error,
            Self::Note { level, .. } => *level != Level::Info,
            _ => false,
        }
    }
}

/// A text that comes in pieces.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Channel {
    /// The reply with this number. Agents write theirs in Markdown.
    Reply(u64),
    /// The reasoning ahead of that reply.
    Reasoning(u64),
    /// Plain output.
    Output,
}

/// A part of a run.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Section {
    /// Pairs its start with its end.
    pub id: StepId,
    /// What kind of part it is.
    pub kind: StepKind,
    /// The guest's name for it.
    pub name: String,
    /// The line on which it began.
    pub line: u64,
    /// When it began, if the stream says.
    pub started: Option<SystemTime>,
    /// For an agent, the label that tells it apart from the run's other agents: `A` to `Z`, then
    /// `AA` and so on.
    pub letters: Option<String>,
    /// For a sub-agent, the call that started it, if the stream says.
    pub call: Option<Call>,
}

impl Section {
    /// The section's name, with an agent's letters and task, as in `scout (B): Read the logs`.
    pub fn title(&self) -> String {
        let mut title = self.name.clone();
        title.extend(self.letters.as_ref().map(|letters| format!(" ({letters})")));
        let task = self.call.as_ref().map(|call| &call.title);
        let task = task.filter(|task| !task.is_empty() && **task != self.name);
        title.extend(task.map(|task| format!(": {task}")));
        title
    }

    /// The word to print for the section's kind.
    pub fn label(&self) -> &'static str {
        match self.kind {
            StepKind::Phase => "phase",
            StepKind::Turn => "turn",
            StepKind::Node => "step",
            StepKind::Agent => "agent",
            StepKind::ModelCall => "model",
            StepKind::Compaction => "context",
        }
    }
}

/// A tool call's number, tool and title.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Call {
    /// Its place among the calls of its run, from 1.
    pub number: u64,
    /// The tool.
    pub name: String,
    /// What it does, on one line: a command, a path, or its arguments.
    pub title: String,
    /// When it began, if the stream says.
    pub started: Option<SystemTime>,
}

/// The full input of a tool call.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Action {
    /// A shell's command line.
    Command(String),
    /// A change to files, as lines that start with `+`, `-`, a space, or a heading's `@@` or `***`.
    Diff(String),
    /// The arguments of any other tool, as JSON.
    Arguments(String),
    /// The title says it all.
    Nothing,
}

/// How a tool call ended.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct CallResult {
    /// The call. If its start was not seen, it gets its number now, and has no title.
    pub call: Call,
    /// The text of its result.
    pub output: String,
    /// Whether it failed.
    pub is_error: bool,
    /// How long the call ran, as the guest reports it or else from the times of its records.
    pub duration: Option<Duration>,
}
