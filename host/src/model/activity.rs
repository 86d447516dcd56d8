//! What a run does, in the same terms for every format.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use guestwire_protocol::Json;

use super::outcome::Outcome;
use super::spending::{Billing, UsageIdentity};
use super::usage::Usage;
use super::warning::WarningCode;

/// One thing that a run does.
///
/// Every run has one [`RunStart`](ActivityKind::RunStart) and one [`RunEnd`](ActivityKind::RunEnd).
/// Its steps, prompts, text, reasoning and tools come only between the two, and every step has both
/// its start and its end. The other kinds can also come outside a run.
///
/// Runs overlap where the stream's do, and [`run`](Self::run) tells them apart.
///
/// With serde, it is a line of `guestwire events`. See [`to_json`](Self::to_json).
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Activity {
    /// What happened.
    pub kind: ActivityKind,
    /// The input line of the item that the activity comes from. It is 0 before any item.
    pub line: u64,
    /// When it happened, if the item says.
    pub time: Option<SystemTime>,
    /// The step that it happens in. For a step's start or end, that step's parent.
    pub step: Option<StepId>,
    /// The activity's position in the stream, from 0. The same bytes give the same numbers.
    pub seq: u64,
    /// The run that it belongs to. `None` outside a run.
    pub run: Option<RunId>,
}

impl Activity {
    /// An activity with no line, time or run. Set the fields that you need.
    ///
    /// ```
    /// use guestwire_host::{Activity, ActivityKind, RunId};
    ///
    /// let mut activity = Activity::new(ActivityKind::text(1, "Nine bolts."));
    /// activity.run = Some(RunId::new(1));
    /// assert_eq!(activity.to_json(), r#"{"seq":0,"run":1,"line":0,"type":"text","message":1,"text":"Nine bolts."}"#);
    /// ```
    pub fn new(kind: ActivityKind) -> Self {
        Self { kind, line: 0, time: None, step: None, seq: 0, run: None }
    }
}

/// What an [`Activity`] is.
///
/// Each variant has a constructor of the same name, which takes the fields that it needs. Set the
/// others through a pattern.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum ActivityKind {
    /// A run begins, or the input begins inside one.
    #[non_exhaustive]
    RunStart {
        /// The guest's id for the run or its session.
        id: Option<String>,
        /// The name of the workflow, flow or agent.
        name: Option<String>,
        /// The model that the run is set up with.
        model: Option<String>,
        /// The W3C trace context that the run belongs to.
        traceparent: Option<String>,
    },
    /// A run is over.
    RunEnd(Arc<Outcome>),
    /// A part of the run begins. Steps nest, and a workflow's agents overlap.
    #[non_exhaustive]
    StepStart {
        /// Pairs it with its end.
        id: StepId,
        /// What kind of part it is.
        kind: StepKind,
        /// A name to show, which need not be unique. For a model call, the model if it is known.
        name: String,
        /// For a sub-agent, the tool call that started it, if the format says.
        call: Option<String>,
    },
    /// A part of the run ends. If only a later record shows the end, this activity comes late, but
    /// has the time at which the step ended.
    #[non_exhaustive]
    StepEnd {
        /// Pairs it with its start.
        id: StepId,
        /// As at its start.
        kind: StepKind,
        /// As at its start.
        name: String,
        /// How it ended.
        status: StepStatus,
        /// For a model call, why the model stopped, in the guest's own word, such as `toolUse`.
        finish_reason: Option<String>,
    },
    /// What the agent was asked.
    #[non_exhaustive]
    Prompt {
        /// The whole prompt.
        text: String,
        /// The prompt's id, in formats where another log can hold an unmarked copy of the run.
        /// Totals use it to count the run once.
        id: Option<String>,
    },
    /// More of the agent's reply. Each piece comes once, and no character is split between two.
    #[non_exhaustive]
    Text {
        /// The pieces of one message share this number.
        message: u64,
        /// The new piece, never empty.
        text: String,
    },
    /// More of the model's reasoning, in pieces like those of [`Text`](ActivityKind::Text).
    #[non_exhaustive]
    Reasoning {
        /// The pieces of one message share this number.
        message: u64,
        /// The new piece, never empty.
        text: String,
    },
    /// A tool call begins. Calls can overlap, and one that was cut off has no end.
    #[non_exhaustive]
    ToolStart {
        /// Pairs a call's activities. It is the guest's id, with a suffix if an open call has that
        /// one. A later call can use it again.
        id: String,
        /// The tool.
        name: String,
        /// The arguments.
        args: Option<Json>,
        /// The call that made this one.
        parent: Option<String>,
    },
    /// A running tool has more output.
    #[non_exhaustive]
    ToolProgress {
        /// The call.
        id: String,
        /// All its output so far, not an increment.
        output: String,
    },
    /// A tool call ends. Its start is missing if the input began after it.
    #[non_exhaustive]
    ToolEnd {
        /// The call.
        id: String,
        /// The tool, if the format repeats it here.
        name: Option<String>,
        /// The text of its result, if the format has that.
        output: Option<String>,
        /// Whether it failed.
        is_error: bool,
        /// How long it ran, if the format says. This is more accurate than the times of its start
        /// and end.
        duration: Option<Duration>,
    },
    /// How long a tool call ran, where the format says so only after the call's end, in the same step.
    #[non_exhaustive]
    ToolDuration {
        /// The call.
        id: String,
        /// How long it ran.
        duration: Duration,
    },
    /// A record from the guest's logger, or a supervisor's hint.
    #[non_exhaustive]
    Log {
        /// How serious the guest says it is. It never changes the outcome.
        level: Level,
        /// The message; JSON text if the guest logged another value.
        message: String,
        /// Data that goes with it.
        payload: Option<Json>,
    },
    /// Plain output: a line of text with its newline, or a chunk from a command that the guest runs.
    #[non_exhaustive]
    Output {
        /// Where it was written.
        pipe: Pipe,
        /// The text. It can hold terminal escapes.
        text: String,
    },
    /// The guest waits to try again after a failure.
    #[non_exhaustive]
    Retry {
        /// Which retry this is, from 1.
        attempt: Option<u64>,
        /// How many there can be.
        max_attempts: Option<u64>,
        /// The wait.
        delay: Option<Duration>,
        /// What went wrong.
        error: Option<String>,
    },
    /// Tokens were spent. Each model call is counted once.
    #[non_exhaustive]
    Usage {
        /// The tokens of this call alone.
        usage: Usage,
        /// The model's provider.
        provider: Option<String>,
        /// The model.
        model: Option<String>,
        /// The provider's id for the call, or else a hash of its time and counts. If a call's tokens
        /// come in parts, each has this id. `None` if the log has neither a session nor a time.
        id: Option<String>,
        /// What else is needed, with `id`, to count these tokens once over many logs.
        identity: Option<Box<UsageIdentity>>,
        /// The details that affect the price, such as the tier. They cover the whole call so far.
        billing: Box<Billing>,
        /// What these tokens cost at list prices, if `usage` has no cost. If a later usage activity
        /// of the run has a cost and is not of the kind [`Call`](crate::UsageKind::Call), that cost
        /// replaces the estimates before it.
        estimated_cost: Option<f64>,
    },
    /// The guest asks its user a question.
    #[non_exhaustive]
    InputRequest {
        /// The id that an answer must name.
        id: Option<String>,
        /// The question.
        prompt: String,
        /// The answers to choose from, if there is a list.
        options: Vec<String>,
        /// The guest's word for the kind of question, such as `confirm` or `select`.
        method: Option<String>,
        /// How long the guest waits for the answer.
        timeout: Option<Duration>,
        /// The tool call that waits for the answer, such as one that needs approval.
        call: Option<String>,
    },
    /// The host answered a question, or the question was closed without an answer.
    #[non_exhaustive]
    InputAnswer {
        /// The question's id.
        id: String,
        /// The answer in the format's own form. `None` if the question was cancelled, or its time ran out.
        answer: Option<Json>,
        /// The tool call that waited for it.
        call: Option<String>,
        /// For an approval, whether the call may run.
        decision: Option<Decision>,
        /// The arguments that the call really runs with, if the host has changed them.
        args: Option<Json>,
    },
    /// In a saved session, the conversation goes back to an earlier point and continues from there.
    /// The abandoned part was still done and paid for.
    #[non_exhaustive]
    Branch {},
    /// Something is amiss, such as a line that could not be read.
    #[non_exhaustive]
    Warning {
        /// What is amiss.
        message: String,
        /// The kind of warning. `None` in events that release 0.1.0 stored.
        code: Option<WarningCode>,
        /// For sub-agents that are missing, the id of each one's session, or of the call that started it.
        sub_agents: Vec<String>,
    },
    /// Something failed. The run can still succeed, as after a retry.
    #[non_exhaustive]
    Error {
        /// What went wrong.
        message: String,
    },
    /// The guest wrote a record that this release has no type for, such as a private event.
    #[non_exhaustive]
    UnknownRecord {
        /// The marker ahead of its JSON, if it has one.
        marker: Option<String>,
        /// Its `type`, if it has one.
        tag: Option<String>,
        /// The whole record.
        value: Json,
    },
    /// A stored event that this release cannot type. It is written back as it was read.
    #[deprecated(note = "a later release may type this event; use `_` with a guard on `tag()`")]
    Unknown(UnknownActivity),
}

/// The members of a stored event that this release cannot type. Read them through [`Activity::to_json`].
#[derive(Debug, Clone, PartialEq)]
pub struct UnknownActivity {
    pub(super) tag: String,
    pub(crate) members: Json,
}

/// Tells apart the runs of one stream.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RunId(u64);

impl RunId {
    /// The id with this number.
    pub fn new(number: u64) -> Self {
        Self(number)
    }

    /// The run's number in its stream, from 1, in the order of the runs' starts.
    pub fn get(self) -> u64 {
        self.0
    }
}

/// Tells apart the steps of one stream.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct StepId(u64);

impl StepId {
    /// The id with this number.
    pub fn new(number: u64) -> Self {
        Self(number)
    }

    /// The step's number in its stream, from 1.
    pub fn get(self) -> u64 {
        self.0
    }
}

/// What kind of part of a run a step is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StepKind {
    /// A phase of a workflow.
    Phase,
    /// One model call with its tool calls, or one exchange of a session.
    Turn,
    /// A node of a flow, or a durable step.
    Node,
    /// A sub-agent.
    Agent,
    /// One request to a model.
    ModelCall,
    /// The summarising of a conversation.
    Compaction,
}

/// How a step ended.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum StepStatus {
    /// It did its work.
    Succeeded,
    /// It failed, for this reason.
    Failed(String),
    /// It was aborted, or the run ended first.
    Unfinished,
}

/// What a host decided about a tool call that needed approval.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Decision {
    /// It runs.
    Allow,
    /// It runs, and so do later calls like it.
    AllowForSession,
    /// It does not run.
    Deny,
}

/// How serious a log record is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Level {
    /// For information, or the format has no levels.
    Info,
    /// Something may be wrong.
    Warning,
    /// Something is wrong.
    Error,
}

/// One of a guest's two outputs. A file or an HTTP body counts as stdout.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Pipe {
    /// Standard output.
    Stdout,
    /// Standard error.
    Stderr,
}
