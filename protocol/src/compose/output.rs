//! Stream frames from guest to host.

use super::{
    AgentResultFrame, CommandResultFrame, FinalTextSource, NeutralEvent, Provider, StartMode,
    StopReason,
};
use crate::wire::{family, wire};
use crate::{Text, codex};

/// One line of a streaming guest's stdout. `seq` counts from 0 without gaps.
///
/// The last `result` or `error` decides the outcome: an error is not terminal.
#[wire(tag = "type", shared(v: u64, seq: u64))]
pub enum OutputFrame {
    /// A session or command begins.
    #[wire("started")]
    Started(StartedFrame),
    /// Progress of a turn.
    #[wire("agent_event")]
    AgentEvent(Box<AgentEventFrame>),
    /// A turn succeeded. A failed one ends with an error instead.
    #[wire("agent_turn_completed")]
    AgentTurnCompleted(Box<TurnCompletedFrame>),
    /// A chunk of a command's stdout. An `output` frame with the same text follows.
    #[wire("stdout")]
    Stdout(StdoutFrame),
    /// A chunk of a command's stderr. An `output` frame with the same text follows.
    #[wire("stderr")]
    Stderr(StderrFrame),
    /// A chunk of either, again.
    #[wire("output")]
    Output(CommandOutputFrame),
    /// The session or command is over.
    #[wire("result", nested)]
    Result(ResultFrame),
    /// An input frame was refused, or a turn failed.
    #[wire("error")]
    Error(Box<ErrorFrame>),
}

/// The three shapes of a `result` frame, which no tag tells apart.
#[wire(shared(v: u64, seq: u64))]
pub enum ResultFrame {
    /// Of a command.
    #[wire(has = "exitCode")]
    Command(Box<CommandResultFrame>),
    /// Of a session.
    #[wire(has = "provider")]
    Agent(Box<AgentResultFrame>),
    /// Of a stream in which no session was open.
    #[wire(has = "stopReason")]
    Bare(BareResultFrame),
}

family! {
    first {
        /// The protocol's version, 1.
        #[wire(before = "type", init = 1)]
        pub v: Option<u64>,
        /// The frame's number, from 0.
        #[wire(before = "type", new)]
        pub seq: Option<u64>,
    }

    /// A session or command begins.
    pub struct StartedFrame {
        /// The session's provider.
        pub provider: Option<Provider>,
        /// The conversation that is resumed; otherwise empty.
        pub thread_id: Option<Text>,
        /// Present, and alone, for a command.
        pub mode: Option<StartMode>,
    }

    /// Progress of a turn.
    pub struct AgentEventFrame {
        /// What happened.
        pub event: ProviderEvent,
    }

    /// A turn succeeded.
    pub struct TurnCompletedFrame {
        /// The session's provider.
        #[wire(new)]
        pub provider: Option<Provider>,
        /// The provider's id for the conversation.
        pub thread_id: Option<Text>,
        /// The turn's answer.
        #[wire(new)]
        pub final_text: Option<Text>,
        /// Where the answer was taken from.
        pub final_text_source: Option<FinalTextSource>,
        /// Why the agent stopped. Absent for codex.
        pub stop_reason: Option<StopReason>,
        /// All that the agent showed, when `prompt` writes frames.
        pub transcript: Option<Text>,
        /// The provider's stderr, when `prompt` writes frames.
        pub stderr: Option<Text>,
    }

    /// A chunk of a command's stdout.
    pub struct StdoutFrame {
        /// The chunk. A character that two chunks share is U+FFFD in both.
        pub text: Text,
    }

    /// A chunk of a command's stderr.
    pub struct StderrFrame {
        /// The chunk. A character that two chunks share is U+FFFD in both.
        pub text: Text,
    }

    /// A chunk of a command's stdout or stderr, which also came in a frame of that pipe.
    pub struct CommandOutputFrame {
        /// The pipe that it came from.
        #[wire(new)]
        pub source: Option<OutputSource>,
        /// The chunk.
        pub text: Text,
    }

    /// The result of a stream in which no session was open.
    pub struct BareResultFrame {
        /// `eof` or `cancelled`.
        pub stop_reason: StopReason,
    }

    /// An input frame was refused, or a turn failed.
    pub struct ErrorFrame {
        /// What kind of error.
        #[wire(new)]
        pub code: Option<ErrorCode>,
        /// What went wrong.
        #[wire(new)]
        pub message: Option<Text>,
        /// The input frame at fault, if that could be decoded.
        pub input_seq: Option<u64>,
        /// The provider that was refused.
        pub provider: Option<Provider>,
    }
}

/// One of a command's pipes.
#[wire]
pub enum OutputSource {
    /// Standard output.
    #[wire("stdout")]
    Stdout,
    /// Standard error.
    #[wire("stderr")]
    Stderr,
}

/// What kind of error a frame reports.
#[wire]
pub enum ErrorCode {
    /// A bad input frame, or a failed turn or command.
    #[wire("runtime_stream_error")]
    RuntimeStreamError,
    /// The provider cannot stream.
    #[wire("unsupported_provider")]
    UnsupportedProvider,
    /// A `prompt` that writes frames has failed. No frame follows.
    #[wire("prompt_failed")]
    PromptFailed,
}

/// Progress of a turn. Up to 0.9.0 it is a piece of transcript, or one of Codex's own events.
#[wire(tag = "type")]
pub enum ProviderEvent {
    /// A piece of transcript from claude, opencode or Pi.
    #[wire("output")]
    Output(TranscriptPiece),
    /// Codex opened its conversation. It repeats this every turn.
    #[wire("thread.started")]
    ThreadStarted(codex::ThreadStarted),
    /// Codex began a turn.
    #[wire("turn.started")]
    TurnStarted(codex::TurnStarted),
    /// Codex finished a turn.
    #[wire("turn.completed")]
    TurnCompleted(codex::TurnCompleted),
    /// Codex's turn failed.
    #[wire("turn.failed")]
    TurnFailed(codex::TurnFailed),
    /// An item began.
    #[wire("item.started")]
    ItemStarted(codex::ItemStarted),
    /// An item changed.
    #[wire("item.updated")]
    ItemUpdated(codex::ItemUpdated),
    /// An item is final. It need not have had a start.
    #[wire("item.completed")]
    ItemCompleted(codex::ItemCompleted),
    /// Codex's stream failed.
    #[wire("error")]
    Error(codex::StreamError),
    /// What later versions write in place of all the others.
    #[wire(has = "kind")]
    Neutral(NeutralEvent),
}

/// A piece of transcript from claude, opencode or Pi.
#[wire]
pub struct TranscriptPiece {
    /// Who wrote it.
    #[wire(new)]
    pub provider: Option<Provider>,
    /// The new text. It can end inside a surrogate pair, so join with [`Text::push`].
    pub text: Text,
}
