//! The types of event.

use super::names::{Decision, Level, Pipe, StepKind, StepStatus, WarningCode};
use super::outcome::Outcome;
use super::usage::{Billing, Usage, UsageIdentity};
use crate::wire::wire;
use crate::{Json, Text as Str, Timestamp};

/// Declares each event's struct, with the keys that all have, and the choice between them.
macro_rules! events {
    ($($(#[$doc:meta])* $tag:literal $variant:ident($name:ident) { $($own:tt)* })*) => {
        /// One thing that a run does.
        #[wire(tag = "type", shared(seq: u64, run: u64, line: u64, time: Timestamp, step: u64))]
        pub enum Event {
            $($(#[$doc])* #[wire($tag)] $variant(Box<$name>),)*
        }

        $(
            #[wire(snake_case)]
            $(#[$doc])*
            pub struct $name {
                /// Its place in the stream, from 0. The same bytes give the same numbers.
                #[wire(before = "type")]
                pub seq: Option<u64>,
                /// The run that it belongs to. Absent outside a run. A guest that writes no `seq`
                /// needs it only if its runs overlap.
                #[wire(before = "type")]
                pub run: Option<u64>,
                /// The line of the log that it comes from. 0 before any line.
                #[wire(before = "type")]
                pub line: Option<u64>,
                /// When it happened, if that is known.
                #[wire(before = "type", now)]
                pub time: Option<Timestamp>,
                /// The step that it happens in. For a step's start or end, that step's parent. A step
                /// that starts with neither this nor `seq` holds all that follows until its end.
                #[wire(before = "type")]
                pub step: Option<u64>,
                $($own)*
            }
        )*
    };
}

events! {
    /// A run begins, or the input begins inside one.
    "run_start" RunStart(RunStart) {
        /// The guest's id for the run or its session.
        pub id: Option<Str>,
        /// The name of the workflow, flow or agent.
        pub name: Option<Str>,
        /// The model that the run is set up with.
        pub model: Option<Str>,
        /// The W3C trace context that the run belongs to.
        pub traceparent: Option<Str>,
    }
    /// A run is over.
    "run_end" RunEnd(RunEnd) {
        /// How it ended.
        pub outcome: Outcome,
    }
    /// A part of the run begins. Steps nest, and a workflow's agents overlap.
    "step_start" StepStart(StepStart) {
        /// Pairs it with its end.
        pub id: u64,
        /// What kind of part it is.
        pub kind: StepKind,
        /// A name to show, which need not be unique. For a model call, the model if it is known.
        #[wire(new)]
        pub name: Option<Str>,
        /// For a sub-agent, the tool call that started it, if the format says.
        pub call: Option<Str>,
    }
    /// A part of the run ends. Where only a later record shows that, it comes late, with its own time.
    "step_end" StepEnd(StepEnd) {
        /// Pairs it with its start.
        pub id: u64,
        /// As at its start.
        pub kind: StepKind,
        /// As at its start.
        pub name: Option<Str>,
        /// How it ended.
        pub status: StepStatus,
        /// Why it failed.
        pub error: Option<Str>,
        /// For a model call, why the model stopped, in the guest's own word, such as `toolUse`.
        pub finish_reason: Option<Str>,
    }
    /// What the agent was asked.
    "prompt" Prompt(Prompt) {
        /// The whole prompt.
        pub text: Str,
        /// The prompt's id, where another log can hold an unmarked copy of its run.
        pub id: Option<Str>,
    }
    /// More of the agent's reply. Each piece comes once, and no character is split between two.
    "text" Text(Text) {
        /// The pieces of one message share this number. Without it, a prompt, a tool call or a step
        /// ends the message.
        pub message: Option<u64>,
        /// The new piece.
        pub text: Str,
    }
    /// More of the model's reasoning. Each piece comes once, as with `text`.
    "reasoning" Reasoning(Reasoning) {
        /// The pieces of one message share this number.
        pub message: Option<u64>,
        /// The new piece.
        pub text: Str,
    }
    /// A tool call begins. Calls can overlap, and one that was cut off has no end.
    "tool_start" ToolStart(ToolStart) {
        /// Pairs a call's events. No other open call has it, but a later call can.
        pub id: Str,
        /// The tool.
        pub name: Str,
        /// The arguments.
        pub args: Option<Json>,
        /// The call that made this one.
        pub parent: Option<Str>,
    }
    /// A running tool has more output.
    "tool_progress" ToolProgress(ToolProgress) {
        /// The call.
        pub id: Str,
        /// All its output so far, not an increment.
        pub output: Str,
    }
    /// A tool call ends. Its start is missing if the input began after it.
    "tool_end" ToolEnd(ToolEnd) {
        /// The call.
        pub id: Str,
        /// The tool, if the format repeats it here.
        pub name: Option<Str>,
        /// The text of its result, if the format has that.
        #[wire(skim)]
        pub output: Option<Str>,
        /// Whether it failed.
        pub is_error: Option<bool>,
        /// How long it ran, if the format says. It is truer than the times of its start and end.
        pub duration_ms: Option<u64>,
    }
    /// How long a tool call ran, where the format says so only after the call's end, in the same step.
    "tool_duration" ToolDuration(ToolDuration) {
        /// The call.
        pub id: Str,
        /// How long it ran.
        pub duration_ms: u64,
    }
    /// A record from the guest's logger, or a supervisor's hint.
    "log" Log(Log) {
        /// How serious the guest says it is. It never changes the outcome.
        pub level: Option<Level>,
        /// The message; JSON text if the guest logged another value.
        pub message: Str,
        /// Data that goes with it.
        #[wire(skim)]
        pub payload: Option<Json>,
    }
    /// Plain output: a line of text with its newline, or a chunk from a command that the guest runs.
    "output" Output(Output) {
        /// Where it was written.
        pub pipe: Option<Pipe>,
        /// The text. It can hold terminal escapes.
        pub text: Str,
    }
    /// The guest waits to try again after a failure.
    "retry" Retry(Retry) {
        /// Which retry this is, from 1.
        pub attempt: Option<u64>,
        /// How many there can be.
        pub max_attempts: Option<u64>,
        /// The wait.
        pub delay_ms: Option<u64>,
        /// What went wrong.
        pub error: Option<Str>,
    }
    /// Tokens were spent. Each model call is counted once.
    "usage" Usage(UsageEvent) {
        /// The tokens of this call alone.
        pub usage: Usage,
        /// The model's provider.
        pub provider: Option<Str>,
        /// The model.
        pub model: Option<Str>,
        /// The provider's id for the call, or else a hash of its time and counts. If a call's
        /// tokens come in parts, each has this id.
        pub id: Option<Str>,
        /// What is needed, beside `id`, to count these tokens once over many logs.
        pub identity: Option<UsageIdentity>,
        /// What changes the price of the whole call so far.
        pub billing: Option<Billing>,
        /// What these tokens cost at list prices, if `usage` has no cost. A later event of the run
        /// that is no call and has a cost takes the place of such estimates.
        pub estimated_cost: Option<f64>,
    }
    /// The guest asks its user a question.
    "input_request" InputRequest(InputRequest) {
        /// What an answer names.
        pub id: Option<Str>,
        /// The question.
        pub prompt: Str,
        /// The answers to choose from, if there is a list.
        pub options: Option<Vec<Str>>,
        /// The guest's word for the kind of question, such as `confirm` or `select`.
        pub method: Option<Str>,
        /// How long the guest waits for the answer.
        pub timeout_ms: Option<u64>,
        /// The tool call that waits for the answer, such as one that needs approval.
        pub call: Option<Str>,
    }
    /// The host answered a question, or the question lapsed.
    "input_answer" InputAnswer(InputAnswer) {
        /// The question's id.
        pub id: Str,
        /// The answer in the format's own form. Absent if the question was cancelled, or its time ran out.
        pub answer: Option<Json>,
        /// The tool call that waited for it.
        pub call: Option<Str>,
        /// For an approval, whether the call may run.
        pub decision: Option<Decision>,
        /// The arguments that the call really runs with, if the host has changed them.
        pub args: Option<Json>,
    }
    /// In a saved session, the conversation goes back to an earlier point and on from there. What
    /// came between was still done and paid for.
    "branch" Branch(Branch) {}
    /// Something is amiss, such as a line that could not be read.
    "warning" Warning(Warning) {
        /// What it is.
        pub message: Str,
        /// What kind of thing it is. Release 0.1.0 wrote none.
        pub code: Option<WarningCode>,
        /// For sub-agents that are missing, the id of each one's session, or of the call that
        /// started it.
        pub sub_agents: Option<Vec<Str>>,
    }
    /// Something failed. The run can still succeed, as after a retry.
    "error" Error(Error) {
        /// What went wrong.
        pub message: Str,
    }
    /// The guest wrote a record that has no type, such as a private event.
    "unknown_record" UnknownRecord(UnknownRecord) {
        /// The marker ahead of its JSON, if it has one.
        pub marker: Option<Str>,
        /// Its `type`, if it has one.
        pub tag: Option<Str>,
        /// The whole record.
        pub value: Json,
    }
}
