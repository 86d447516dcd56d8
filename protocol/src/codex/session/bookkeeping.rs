//! Records that say little or nothing about how a turn went.
//!
//! They change from version to version, so every key that is not declared here is free-form.

use crate::wire::wire;
use crate::{Nullable, Text};

/// Mail between agents, saved as a line of its own.
#[wire(open)]
pub struct SavedMail {}

/// Input that reached the thread from outside the conversation.
#[wire(open)]
pub struct ExternalInput {}

/// A part of a voice conversation, in paginated mode.
#[wire(open)]
pub struct RealtimeItem {}

/// Context that Codex keeps beside the history.
#[wire(open)]
pub struct RetainedContext {}

/// How risky Codex rated the thread's actions.
#[wire(open)]
pub struct RiskScore {}

/// The reasoning of a model that shows it in full.
#[wire(snake_case, open)]
pub struct RawReasoning {
    /// The whole text.
    #[wire(skim)]
    pub text: Option<Text>,
}

/// A request to the client to run a tool that it has defined.
#[wire(open)]
pub struct DynamicCallRequest {}

/// What a tool that the client has defined gave.
#[wire(snake_case, open)]
pub struct DynamicCallResponse {
    /// The call that it is about.
    pub call_id: Option<Text>,
    /// Whether the tool succeeded.
    pub success: Option<bool>,
}

/// A notice that an image was put before the model.
#[wire(open)]
pub struct ViewImage {}

/// A generated image, which the response item of its call has too.
#[wire(open)]
pub struct ImageGenerationEnd {}

/// What the automatic reviewer made of a request for approval.
#[wire(open)]
pub struct GuardianAssessment {}

/// The end of a `spawn_agent` call.
#[wire(open)]
pub struct CollabSpawnEnd {}

/// The end of a `send_input` call.
#[wire(open)]
pub struct CollabInteractionEnd {}

/// The end of a `wait_agent` call.
#[wire(open)]
pub struct CollabWaitingEnd {}

/// The end of a `close_agent` call.
#[wire(open)]
pub struct CollabCloseEnd {}

/// The end of a `resume_agent` call.
#[wire(open)]
pub struct CollabResumeEnd {}

/// News of a second-generation sub-agent, in legacy mode.
#[wire(open)]
pub struct SubAgentActivity {}

/// A thread's new name.
#[wire(snake_case, open)]
pub struct ThreadNameUpdated {
    /// The thread.
    pub thread_id: Option<Text>,
    /// Its name.
    pub thread_name: Option<Nullable<Text>>,
}

/// A thread's goal, as it now stands.
#[wire(open)]
pub struct ThreadGoalUpdated {}

/// Turns that the model no longer sees. They stay in the file, and their tokens were spent.
#[wire(snake_case, open)]
pub struct ThreadRolledBack {
    /// How many of the latest turns.
    pub num_turns: Option<u64>,
}

/// The end of an `/undo`.
#[wire(open)]
pub struct UndoCompleted {}

/// A command, whose result comes as a [`FunctionCallOutput`](super::FunctionCallOutput).
#[wire(snake_case, open)]
pub struct LocalShellCall {
    /// The item's id.
    pub id: Option<Text>,
}

/// A use of the provider's image generation, from start to end.
#[wire(snake_case, open)]
pub struct ImageGenerationCall {
    /// The item's id.
    pub id: Option<Text>,
}

/// A commit of the working tree, which Codex makes ahead of a turn.
#[wire(snake_case, open)]
pub struct GhostSnapshot {
    /// The item's id.
    pub id: Option<Text>,
}

/// The provider's encrypted summary of the history.
#[wire(snake_case, open)]
pub struct EncryptedSummary {
    /// The item's id.
    pub id: Option<Text>,
}

/// A compaction that the provider made.
#[wire(snake_case, open)]
pub struct ContextCompaction {
    /// The item's id.
    pub id: Option<Text>,
}

/// A change of the model's settings within the conversation.
#[wire(snake_case, open)]
pub struct ConfigurationUpdate {
    /// The item's id.
    pub id: Option<Text>,
}

/// An image that the provider generated.
#[wire(snake_case, open)]
pub struct ImageGenerationItem {
    /// The item's id.
    pub id: Option<Text>,
}

/// A tool's result that was given to the model as input.
#[wire(snake_case, open)]
pub struct OutputItem {
    /// The item's id.
    pub id: Option<Text>,
}

/// A pause that the model asked for.
#[wire(snake_case, open)]
pub struct SleepItem {
    /// The item's id.
    pub id: Option<Text>,
}
