//! The events that only alineo's harness layer writes, for Claude Code and Codex.
//!
//! Upstream marks that layer as experimental. None of its events reports tokens.

use crate::wire::{family, wire};
use crate::{Json, Text};

family! {
    last {
        /// The harness's own event that this one was made from.
        pub raw: Option<Json>,
    }

    /// A harness's run begins.
    pub struct RunStart {
        /// The harness's id for the conversation.
        pub session_ref: Option<Text>,
    }

    /// More of the model's reasoning.
    pub struct Reasoning {
        /// The new text. It can end inside a surrogate pair, so join with [`Text::push`].
        pub text: Text,
    }

    /// The harness waits to try again, or has stopped trying.
    pub struct Retry {
        /// Which of the two.
        pub phase: Phase,
        /// Which retry this is, from 1.
        #[wire(new)]
        pub attempt: Option<u64>,
        /// How many there can be.
        pub max_attempts: Option<u64>,
        /// The wait before it.
        pub delay_ms: Option<u64>,
        /// At the end, whether the last try worked.
        pub success: Option<bool>,
        /// What went wrong.
        pub error: Option<Text>,
    }

    /// The harness begins to summarise the conversation, or has done so.
    pub struct Compaction {
        /// Which of the two.
        pub phase: Phase,
        /// What set it off, in the harness's own word.
        #[wire(new)]
        pub reason: Option<Text>,
        /// At the end, whether it was aborted.
        pub aborted: Option<bool>,
        /// At the end, whether the model is asked again.
        pub will_retry: Option<bool>,
    }

    /// Both queues of waiting messages, whole.
    pub struct Queue {
        /// Messages for the next turn.
        #[wire(init = Vec::new())]
        pub steering: Option<Vec<Text>>,
        /// Messages for when the agent would otherwise stop.
        #[wire(init = Vec::new())]
        pub follow_up: Option<Vec<Text>>,
    }

    /// Something that only one harness has.
    pub struct Vendor {
        /// The harness.
        #[wire(new)]
        pub harness: Option<Text>,
        /// Its name for the event.
        #[wire(new)]
        pub name: Option<Text>,
        /// Free-form.
        pub data: Option<Json>,
    }

    /// The harness failed.
    pub struct HarnessError {
        /// What went wrong.
        #[wire(new)]
        pub message: Option<Text>,
    }

    /// A harness's run ends.
    pub struct Done {
        /// How it went.
        pub reason: DoneReason,
    }
}

/// Whether something begins or ends.
#[wire]
pub enum Phase {
    /// It begins.
    #[wire("start")]
    Start,
    /// It ends.
    #[wire("end")]
    End,
}

/// How a harness's run went.
#[wire]
pub enum DoneReason {
    /// It finished.
    #[wire("completed")]
    Completed,
    /// The host stopped it.
    #[wire("aborted")]
    Aborted,
    /// It failed.
    #[wire("error")]
    Error,
}
