//! When a run of Pi begins and ends. Nothing else in the project decides that.
//!
//! A run is one prompt with its retries, its compaction and whatever a hook adds to it. Pi writes
//! `agent_end` after each attempt. Since 0.80.4 it also writes `agent_settled` after the last. No
//! record names Pi's version, so that is inferred from the stream.

use guestwire_protocol::pi::rpc::{Disposition, Response};
use guestwire_protocol::pi::{AgentEnd, Event, Message, StopReason};

use crate::runs::{BetweenRuns, Input, Opening, Phase};

/// How far one run has come.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum PiRunStage {
    #[default]
    Unseen,
    /// A `session` header has come, and a prompt's run is due.
    Opened,
    /// Pi has said that a prompt starts a run.
    Accepted,
    Working,
    /// An attempt has ended, and another is announced.
    RetryDue,
    /// An attempt has ended in a Pi that will write `agent_settled`, or that says it goes on.
    Unsettled,
    /// An attempt has ended in a Pi that is not known to write `agent_settled`, and a compaction
    /// may lead to another attempt.
    Compacting,
    /// An attempt has ended in a Pi that is not known to write `agent_settled`, and nothing is
    /// pending.
    Ended,
    Settled,
}

impl PiRunStage {
    #[inline]
    pub fn phase(self) -> Phase {
        match self {
            Self::Ended => Phase::Ended,
            Self::Settled => Phase::Closed,
            _ => Phase::Working,
        }
    }

    /// Whether a run is under way, or sure to come.
    pub fn is_working(self) -> bool {
        !matches!(self, Self::Unseen | Self::Opened | Self::Ended | Self::Settled)
    }

    #[inline]
    pub fn begins_another(self, input: Input<'_, Event>) -> bool {
        match (input.tag(Event::tag), input) {
            ("session", _) => true,
            ("agent_start", _) => {
                !matches!(self, Self::Opened | Self::Accepted | Self::RetryDue | Self::Unsettled)
            }
            (_, Input::Record(Event::Response(response))) => {
                self != Self::Opened && answer_to_prompt(response) == Some(PromptAnswer::Started)
            }
            _ => false,
        }
    }

    /// The stage after `input`, which `process` has already seen.
    pub fn after(self, input: Input<'_, Event>, process: &Process) -> Self {
        let attempt_over = if process.settles() { Self::Unsettled } else { Self::Ended };
        match input {
            Input::Record(Event::AgentEnd(end)) if end.will_retry == Some(true) => Self::RetryDue,
            Input::Record(Event::AgentEnd(end)) if goes_on(end) => Self::Unsettled,
            Input::Record(Event::AutoRetryEnd(end)) if end.success == Some(false) => attempt_over,
            Input::Record(Event::CompactionEnd(end)) => self.after_compaction(end.will_retry),
            Input::Record(Event::AutoCompactionEnd(end)) => self.after_compaction(end.will_retry),
            Input::Record(Event::MessageStart(start)) if start.message.tag() == "assistant" => {
                Self::Working
            }
            Input::Record(Event::Response(response))
                if answer_to_prompt(response) == Some(PromptAnswer::Started) =>
            {
                Self::Accepted
            }
            // These need nothing but their type, and so count even if they cannot be read.
            _ => match (input.tag(Event::tag), self) {
                ("session", _) => Self::Opened,
                ("agent_start" | "turn_start", _) => Self::Working,
                ("agent_end", _) => attempt_over,
                ("auto_retry_start", _) => Self::RetryDue,
                ("agent_settled", _) => Self::Settled,
                ("compaction_start" | "auto_compaction_start", Self::Ended) => Self::Compacting,
                _ => self,
            },
        }
    }

    /// After an overflow, the compaction's end is the only sign of the next attempt.
    fn after_compaction(self, will_retry: Option<bool>) -> Self {
        match self {
            Self::Compacting | Self::Ended if will_retry == Some(true) => Self::RetryDue,
            Self::Compacting => Self::Ended,
            _ => self,
        }
    }
}

/// In RPC mode there is no header, and commands and extensions cause records between runs.
pub fn opening(input: Input<'_, Event>) -> Opening {
    let is_after_start = match input {
        Input::Record(Event::Response(response))
            if answer_to_prompt(response) == Some(PromptAnswer::Started) =>
        {
            return Opening::Start;
        }
        Input::Record(Event::MessageStart(start)) => is_of_run(&start.message),
        Input::Record(Event::MessageEnd(end)) => is_of_run(&end.message),
        Input::Record(Event::CompactionEnd(end)) => end.will_retry == Some(true),
        Input::Record(Event::AutoCompactionEnd(end)) => end.will_retry == Some(true),
        _ => match input.tag(Event::tag) {
            "session" | "agent_start" => return Opening::Start,
            "message_update" | "agent_end" | "agent_settled" => true,
            tag => ["turn_", "tool_execution_", "auto_retry_"].iter().any(|it| tag.starts_with(it)),
        },
    };
    if is_after_start { Opening::AfterStart } else { Opening::Undecided }
}

fn is_of_run(message: &Message) -> bool {
    matches!(message, Message::User(_) | Message::Assistant(_) | Message::ToolResult(_))
}

/// Whether `end` says that the run goes on. The fork oh-my-pi is reported to say so in these two
/// ways.
fn goes_on(end: &AgentEnd) -> bool {
    end.is_terminal == Some(false) || end.will_continue == Some(true)
}

/// What Pi did with a prompt in RPC mode.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum PromptAnswer {
    Started,
    Queued,
    /// An extension took it, and no run follows.
    Handled,
    /// Before 0.99.0, Pi does not say whether a prompt was started, queued or handled.
    Accepted,
    Refused,
}

pub fn answer_to_prompt(response: &Response) -> Option<PromptAnswer> {
    let Response::Prompt(reply) = response else { return None };
    Some(match reply.data.as_ref().and_then(|data| data.disposition.as_ref()) {
        _ if !reply.success => PromptAnswer::Refused,
        Some(Disposition::Started) => PromptAnswer::Started,
        Some(Disposition::Handled) => PromptAnswer::Handled,
        Some(_) => PromptAnswer::Queued,
        None => PromptAnswer::Accepted,
    })
}

/// The earliest version of Pi that can have written the stream so far.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Generation {
    #[default]
    Older,
    Settles,
    GivesDispositions,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Mode {
    #[default]
    Unknown,
    Json,
    Rpc,
}

/// What the stream shows of the Pi that writes it.
#[derive(Debug, Clone, Default)]
pub struct Process {
    generation: Generation,
    mode: Mode,
    /// The answer to the last prompt, until a run begins.
    pub prompt: Option<PromptAnswer>,
    /// Whether Pi has answered another command since, and so is not stuck on that prompt.
    has_moved_on: bool,
    is_compacting: bool,
    pub has_settled: bool,
}

impl Process {
    fn settles(&self) -> bool {
        self.generation >= Generation::Settles
    }

    /// Takes a command on stdin, and returns whether Pi reads it as one. In JSON mode, stdin is the
    /// prompt.
    pub fn takes_command(&mut self) -> bool {
        if self.mode == Mode::Unknown {
            self.mode = Mode::Rpc;
        }
        self.mode == Mode::Rpc
    }

    pub fn between_runs(&self) -> BetweenRuns {
        match (self.mode, self.prompt) {
            _ if self.is_compacting => BetweenRuns::Works,
            (Mode::Rpc, Some(PromptAnswer::Accepted)) if !self.has_moved_on => {
                BetweenRuns::MayBeginRun
            }
            (Mode::Rpc, _) => BetweenRuns::AwaitsPrompt,
            _ => BetweenRuns::Exits,
        }
    }

    /// Notes what `input` shows of the process. `stage` is the run's stage before `input`.
    pub fn read(&mut self, input: Input<'_, Event>, stage: PiRunStage) {
        match (input, input.tag(Event::tag)) {
            (Input::Record(Event::Response(response)), _) => self.read_response(response, stage),
            (Input::Record(Event::MessageStart(start)), _) => self.read_message(&start.message),
            (Input::Record(Event::MessageEnd(end)), _) => self.read_message(&end.message),
            (_, "session") => *self = Self { mode: Mode::Json, ..Self::default() },
            (_, "agent_start") => {
                self.prompt = None;
                self.is_compacting = false;
            }
            (_, "agent_settled") => {
                self.generation = self.generation.max(Generation::Settles);
                self.is_compacting = false;
                self.has_settled = true;
            }
            (_, "compaction_start" | "auto_compaction_start") => self.is_compacting = true,
            (_, "compaction_end" | "auto_compaction_end") => self.is_compacting = false,
            _ => {}
        }
    }

    fn read_message(&mut self, message: &Message) {
        let is_recent = match message {
            Message::System(_) => true,
            Message::Assistant(reply) => reply.stop_reason == Some(StopReason::Pending),
            _ => false,
        };
        if is_recent {
            self.generation = self.generation.max(Generation::Settles);
        }
    }

    fn read_response(&mut self, response: &Response, stage: PiRunStage) {
        use PromptAnswer::{Accepted, Handled, Queued, Started};
        let answer = answer_to_prompt(response);
        // JSON mode has no responses, and a Pi that gives dispositions always does. A response that
        // breaks either rule is from another process.
        let is_another_pi = match self.mode {
            Mode::Json => self.has_settled || answer == Some(Accepted),
            _ => answer == Some(Accepted) && self.generation == Generation::GivesDispositions,
        };
        if is_another_pi {
            *self = Self::default();
        }
        self.mode = Mode::Rpc;
        self.has_moved_on = answer.is_none();
        if matches!(answer, Some(Started | Queued | Handled)) {
            self.generation = Generation::GivesDispositions;
        }
        if answer.is_some()
            && matches!(stage, PiRunStage::Unseen | PiRunStage::Opened | PiRunStage::Ended)
        {
            self.prompt = answer;
        }
    }
}
