//! The results of a prompt and of a command. Each comes behind a marker, or as a stream frame.

use super::Provider;
use crate::Text;
use crate::wire::{family, wire};

family! {
    last {
        /// The program behind the agent.
        #[wire(new)]
        pub provider: Option<Provider>,
        /// The provider's id for the conversation; may be empty.
        #[wire(init = Text::default())]
        pub thread_id: Option<Text>,
        /// Why the agent stopped.
        pub stop_reason: StopReason,
        /// Its answer.
        #[wire(new)]
        pub final_text: Option<Text>,
        /// Where the answer was taken from. Since 0.8.0.
        pub final_text_source: Option<FinalTextSource>,
        /// All that it showed while it worked.
        #[wire(init = Text::default())]
        pub transcript: Option<Text>,
        /// Pi's stderr, up to 64 KiB; empty for the other providers.
        #[wire(init = Text::default())]
        pub stderr: Option<Text>,
    }

    /// How a prompt ended. A provider failure gives no result, but exit code 1.
    pub struct AgentResult {}

    /// How a session ended, as a frame. The transcript covers all its turns.
    pub struct AgentResultFrame {
        /// The protocol's version, 1.
        #[wire(before = "type", init = 1)]
        pub v: Option<u64>,
        /// The frame's number, from 0.
        #[wire(before = "type", new)]
        pub seq: Option<u64>,
    }
}

/// Why an agent stopped. Providers add words of their own, such as `end_turn`, and those mean success.
#[wire(open)]
pub enum StopReason {
    /// It finished.
    #[wire("completed")]
    Completed,
    /// The host stopped it.
    #[wire("cancelled")]
    Cancelled,
    /// The provider reported a failure.
    #[wire("error")]
    Error,
    /// The host ended the stream's input.
    #[wire("eof")]
    Eof,
}

/// Where an agent's answer was taken from.
#[wire]
pub enum FinalTextSource {
    /// The provider's last message.
    #[wire("provider_message")]
    ProviderMessage,
    /// The transcript, for want of a message.
    #[wire("transcript_fallback")]
    TranscriptFallback,
    /// There is no answer.
    #[wire("none")]
    None,
}

family! {
    last {
        /// The start of its stdout, with U+FFFD for bytes that are not UTF-8.
        #[wire(init = Text::default())]
        pub stdout: Option<Text>,
        /// The start of its stderr.
        #[wire(init = Text::default())]
        pub stderr: Option<Text>,
        /// The start of both, in the order they arrived.
        #[wire(init = Text::default())]
        pub output: Option<Text>,
        /// Its exit code. After a signal it is 143 if cancelled, else 1.
        #[wire(new)]
        pub exit_code: Option<i64>,
        /// Whether it exited with 0 and was not cancelled.
        #[wire(new)]
        pub success: Option<bool>,
        /// Whether the host stopped it. Since 0.9.0.
        #[wire(init = false)]
        pub cancelled: Option<bool>,
        /// Whether `stdout` was cut.
        #[wire(init = false)]
        pub stdout_truncated: Option<bool>,
        /// Whether `stderr` was cut.
        #[wire(init = false)]
        pub stderr_truncated: Option<bool>,
        /// Whether `output` was cut.
        #[wire(init = false)]
        pub output_truncated: Option<bool>,
        /// The files that hold everything uncut.
        pub artifacts: Option<Artifacts>,
    }

    /// How a command ended. The guest itself exits with 0 when the command fails.
    pub struct CommandResult {}

    /// How a command ended, as a frame.
    pub struct CommandResultFrame {
        /// The protocol's version, 1.
        #[wire(before = "type", init = 1)]
        pub v: Option<u64>,
        /// The frame's number, from 0.
        #[wire(before = "type", new)]
        pub seq: Option<u64>,
    }
}

/// Paths in the guest.
#[wire]
pub struct Artifacts {
    /// The command's stdout.
    pub stdout: Option<Text>,
    /// Its stderr.
    pub stderr: Option<Text>,
    /// Both together.
    pub output: Option<Text>,
    /// The request, as JSON.
    pub request: Option<Text>,
    /// The result, as JSON.
    pub result: Option<Text>,
}
