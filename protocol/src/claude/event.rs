//! The lines of stdout.

use super::{
    AssistantMessage, ControlCancel, ControlRequest, ControlResponse, ErrorKind, KeepAlive,
    Partial, RunResult, System, UserMessage,
};
use crate::wire::wire;
use crate::{Json, Nullable, Text, Timestamp};

/// One line of stdout.
#[wire(tag = "type")]
pub enum Event {
    /// One block of a reply, whole. With partial messages, its deltas came first.
    #[wire("assistant")]
    Assistant(Box<Assistant>),
    /// A tool's result, or text for the model. The prompt is echoed only on request.
    #[wire("user")]
    User(Box<User>),
    /// A piece of a reply, with `--include-partial-messages`.
    #[wire("stream_event")]
    Partial(Box<Partial>),
    /// A run is over. The process may go on to others.
    #[wire("result")]
    Result(Box<RunResult>),
    /// A run starts, or something happened beside the conversation.
    #[wire("system")]
    System(System),
    /// A call is still running. Only in Claude Code 2.1.
    #[wire("tool_progress")]
    ToolProgress(Box<ToolProgress>),
    /// The state of a prompt from stdin has changed. Only in Claude Code 2.1.
    #[wire("command_lifecycle")]
    CommandLifecycle(Box<CommandLifecycle>),
    /// `/clear` has run. The totals of later results start from zero, under a new `session_id`.
    #[wire("conversation_reset")]
    ConversationReset(Box<ConversationReset>),
    /// The account's rate limit has changed. It ends nothing.
    #[wire("rate_limit_event")]
    RateLimit(Box<RateLimit>),
    /// A summary of some calls.
    #[wire("tool_use_summary")]
    ToolUseSummary(Box<ToolUseSummary>),
    /// Progress of a login.
    #[wire("auth_status")]
    AuthStatus(Box<AuthStatus>),
    /// A prompt that the user might send next.
    #[wire("prompt_suggestion")]
    PromptSuggestion(Box<PromptSuggestion>),
    /// A goal was set or cleared.
    #[wire("active_goal")]
    ActiveGoal(Box<ActiveGoal>),
    /// Claude Code asks its host, and waits for the answer.
    #[wire("control_request")]
    ControlRequest(Box<ControlRequest>),
    /// Claude Code answers its host.
    #[wire("control_response")]
    ControlResponse(Box<ControlResponse>),
    /// Claude Code withdraws a question.
    #[wire("control_cancel_request")]
    ControlCancel(ControlCancel),
    /// A sign of life.
    #[wire("keep_alive")]
    KeepAlive(KeepAlive),
}

impl Event {
    /// The conversation that the record belongs to. Control records name none.
    #[allow(deprecated)]
    pub fn session_id(&self) -> Option<Text> {
        match self {
            Self::Assistant(record) => record.session_id.clone(),
            Self::User(record) => record.session_id.clone(),
            Self::Partial(record) => record.session_id.clone(),
            Self::Result(record) => record.session_id.clone(),
            Self::System(record) => record.session_id(),
            Self::ToolProgress(record) => record.session_id.clone(),
            Self::CommandLifecycle(record) => record.session_id.clone(),
            Self::ConversationReset(record) => record.session_id.clone(),
            Self::RateLimit(record) => record.session_id.clone(),
            Self::ToolUseSummary(record) => record.session_id.clone(),
            Self::AuthStatus(record) => record.session_id.clone(),
            Self::PromptSuggestion(record) => record.session_id.clone(),
            Self::ActiveGoal(record) => record.session_id.clone(),
            Self::ControlRequest(_)
            | Self::ControlResponse(_)
            | Self::ControlCancel(_)
            | Self::KeepAlive(_) => None,
            Self::Unknown(record) => record.field("session_id"),
        }
    }
}

/// A block that a model wrote, or an error of Claude Code's own. Its other keys are free-form.
#[wire(snake_case, open)]
pub struct Assistant {
    /// The block, with its call's model and tokens.
    pub message: AssistantMessage,
    /// The call that started the sub-agent that speaks; `null` for the main agent.
    #[wire(init = None)]
    pub parent_tool_use_id: Option<Nullable<Text>>,
    /// That sub-agent's id. Only in Claude Code 2.1.
    pub agent_id: Option<Text>,
    /// The conversation that it belongs to.
    pub session_id: Option<Text>,
    /// The record's own id, which its entry in the saved session shares.
    pub uuid: Option<Text>,
    /// When the block was finished. Only in Claude Code 2.1.
    pub timestamp: Option<Timestamp>,
    /// The API's id of the request. Only in Claude Code 2.1.
    pub request_id: Option<Text>,
    /// The kind of sub-agent. Only in Claude Code 2.1.
    pub subagent_type: Option<Text>,
    /// What the sub-agent was asked to do, in a few words. Only in Claude Code 2.1.
    pub task_description: Option<Text>,
    /// Whether the block was cut short. Only in Claude Code 2.1.
    pub aborted: Option<bool>,
    /// Set if the text reports a failed model call. The run may still recover.
    pub error: Option<ErrorKind>,
    /// `true` along with `error`. Only in Claude Code 2.1.
    pub is_api_error_message: Option<bool>,
    /// The HTTP status of the failed call.
    pub api_error_status: Option<u64>,
    /// The API's name for the error, such as `authentication_error`.
    pub api_error_type: Option<Text>,
    /// Claude Code's name for it, such as `no_credential`.
    pub api_error: Option<Text>,
    /// The details of `api_error`.
    pub api_error_params: Option<Json>,
    /// The `uuid`s of earlier records that this one replaces.
    pub supersedes: Option<Vec<Text>>,
}

/// A message to a model. Its text is often not the user's. Its other keys are free-form.
#[wire(snake_case, open)]
pub struct User {
    /// One tool result, or text.
    pub message: UserMessage,
    /// The call that started the sub-agent that it goes to; `null` for the main agent.
    #[wire(init = None)]
    pub parent_tool_use_id: Option<Nullable<Text>>,
    /// That sub-agent's id. Only in Claude Code 2.1.
    pub agent_id: Option<Text>,
    /// The conversation that it belongs to.
    pub session_id: Option<Text>,
    /// The record's own id, which its entry in the saved session shares.
    pub uuid: Option<Text>,
    /// When it was made. Only in Claude Code 2.1.
    pub timestamp: Option<Timestamp>,
    /// The kind of sub-agent. Only in Claude Code 2.1.
    pub subagent_type: Option<Text>,
    /// What the sub-agent was asked to do, in a few words. Only in Claude Code 2.1.
    pub task_description: Option<Text>,
    /// Whether it echoes stdin, or a slash command's output.
    #[wire("isReplay")]
    pub is_replay: Option<bool>,
    /// Whether Claude Code wrote it: a summary, a hook's feedback or a nudge.
    #[wire("isSynthetic")]
    pub is_synthetic: Option<bool>,
    /// The result again, in the tool's own shape: an object, a string or a list.
    pub tool_use_result: Option<Json>,
    /// How each result came about. Only in Claude Code 2.1.
    pub tool_result_meta: Option<Vec<ToolResultMeta>>,
}

/// How a tool's result came about. Its other keys are free-form.
#[wire(snake_case, open)]
pub struct ToolResultMeta {
    /// The `id` of the call.
    #[wire(new)]
    pub id: Option<Text>,
    /// Why the tool did not run, such as `permission-rule` or `user-rejected`.
    pub non_execution_kind: Option<Text>,
}

notices! {
    /// How long a call has been running.
    pub struct ToolProgress {
        /// The call. In a heartbeat it is made up.
        #[wire(new)]
        pub tool_use_id: Option<Text>,
        /// The tool.
        pub tool_name: Option<Text>,
        /// In a heartbeat, the running call. Otherwise the call that started its sub-agent.
        pub parent_tool_use_id: Option<Nullable<Text>>,
        /// Seconds since the call began.
        pub elapsed_time_seconds: Option<f64>,
        /// Whether it only says that the call is alive.
        pub heartbeat: Option<bool>,
        /// What the call does, in a few words.
        pub description: Option<Text>,
    }

    /// The state of a message that the host sent with a `uuid`.
    pub struct CommandLifecycle {
        /// The `uuid` of that message.
        #[wire(new)]
        pub command_uuid: Option<Text>,
        /// `queued`, `started`, `completed` or `cancelled`. An API error gives `cancelled` too.
        #[wire(new)]
        pub state: Option<Text>,
        /// Whether nothing else waits.
        pub idle: Option<bool>,
    }

    /// The end of a conversation that was cleared.
    pub struct ConversationReset {
        /// An id that is not the `session_id` of the records that follow.
        pub new_conversation_id: Option<Text>,
        /// What cleared it, such as `clear`.
        pub trigger: Option<Text>,
    }

    /// Where the account stands against its rate limit.
    pub struct RateLimit {
        /// The limit's state.
        #[wire(new)]
        pub rate_limit_info: Option<RateLimitInfo>,
    }

    /// What some calls did, in words.
    pub struct ToolUseSummary {
        /// The words.
        #[wire(new)]
        pub summary: Option<Text>,
    }

    /// What a login has printed so far.
    pub struct AuthStatus {}

    /// A guess at the next prompt.
    pub struct PromptSuggestion {}

    /// The condition that the agent works towards.
    pub struct ActiveGoal {}
}

/// The state of a rate limit. Its other keys are free-form.
#[wire(open)]
pub struct RateLimitInfo {
    /// `allowed`, `allowed_warning` or `rejected`.
    #[wire(new)]
    pub status: Option<Text>,
    /// When the limit is lifted.
    pub resets_at: Option<f64>,
}
