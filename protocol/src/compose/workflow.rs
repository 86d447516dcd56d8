//! A workflow's events and its result.

use super::Provider;
use crate::wire::{family, wire};
use crate::{Json, Nullable, Text, Timestamp};

/// Progress of a workflow. Events have no time and no sequence number.
///
/// The terminal event need not be last: agents that were still running end after it.
#[wire(tag = "type", shared(run_id: Text))]
pub enum WorkflowEvent {
    /// The script was read. A failure before that gives a lone `workflow_error`.
    #[wire("workflow_start")]
    WorkflowStart(Box<WorkflowStart>),
    /// A phase begins. No event ends it.
    #[wire("phase")]
    Phase(Phase),
    /// The script, or the runtime, logged something.
    #[wire("log")]
    Log(WorkflowLog),
    /// An agent begins. Up to 16 run at once.
    #[wire("agent_start")]
    AgentStart(Box<AgentStart>),
    /// An agent ends. Its result or error is only in the workflow's result.
    #[wire("agent_end")]
    AgentEnd(Box<AgentEnd>),
    /// An agent's result was taken from an earlier run. It replaces both start and end.
    #[wire("agent_cached")]
    AgentCached(Box<AgentCached>),
    /// The script returned.
    #[wire("workflow_complete")]
    WorkflowComplete(WorkflowComplete),
    /// The script threw, or the run was aborted.
    #[wire("workflow_error")]
    WorkflowError(WorkflowError),
}

family! {
    first {
        /// The run. A nested workflow uses its parent's, and a resumed one gets a new one.
        #[wire(new)]
        pub run_id: Option<Text>,
    }

    /// The script was read.
    pub struct WorkflowStart {
        /// What the script says of itself.
        #[wire(new)]
        pub meta: Option<Meta>,
    }

    /// A phase begins.
    pub struct Phase {
        /// The phase's title. Titles can repeat.
        pub title: Text,
    }

    /// The script, or the runtime, logged something.
    pub struct WorkflowLog {
        /// The text; JSON text if the script logged another value, and absent if it logged `undefined`.
        #[wire(new)]
        pub message: Option<Text>,
    }

    /// An agent begins.
    pub struct AgentStart {
        /// The agent, `running`.
        pub agent: AgentSummary,
    }

    /// An agent ends.
    pub struct AgentEnd {
        /// The agent: `done`, `error` or `skipped`.
        pub agent: AgentSummary,
    }

    /// An agent's result was taken from an earlier run.
    pub struct AgentCached {
        /// The agent, `cached`.
        pub agent: AgentSummary,
    }

    /// The script returned.
    pub struct WorkflowComplete {
        /// Always `completed`.
        #[wire(init = WorkflowStatus::Completed)]
        pub status: Option<WorkflowStatus>,
        /// How long the run took.
        #[wire(new)]
        pub duration_ms: Option<u64>,
    }

    /// The script threw, or the run was aborted.
    pub struct WorkflowError {
        /// `failed` or `aborted`.
        #[wire(new)]
        pub status: Option<WorkflowStatus>,
        /// What went wrong.
        #[wire(new)]
        pub message: Option<Text>,
    }
}

/// How a workflow ended.
#[wire]
pub enum WorkflowStatus {
    /// The script returned.
    #[wire("completed")]
    Completed,
    /// The script threw, or could not be read.
    #[wire("failed")]
    Failed,
    /// The guest got SIGTERM.
    #[wire("aborted")]
    Aborted,
}

/// What a workflow script says of itself.
#[wire]
pub struct Meta {
    /// Its name.
    #[wire(new)]
    pub name: Option<Text>,
    /// What it does.
    #[wire(new)]
    pub description: Option<Text>,
    /// When to choose it.
    pub when_to_use: Option<Text>,
    /// The phases it declares, which need not be those it runs.
    pub phases: Option<Vec<DeclaredPhase>>,
}

/// A phase that a script declares.
#[wire]
pub struct DeclaredPhase {
    /// Its title.
    pub title: Text,
    /// What happens in it.
    pub detail: Option<Text>,
    /// The model it uses.
    pub model: Option<Text>,
}

/// An agent as events show it.
#[wire]
pub struct AgentSummary {
    /// `a1`, `a2` and so on, in call order.
    pub agent_id: Text,
    /// The call's path through the script, such as `root/parallel:0/agent:1`. Unique in a run.
    #[wire(new)]
    pub invocation_key: Option<Text>,
    /// A name to show. Labels repeat across branches.
    #[wire(new)]
    pub label: Option<Text>,
    /// Its phase; may be empty.
    #[wire(new)]
    pub phase: Option<Text>,
    /// The program behind it.
    #[wire(new)]
    pub provider: Option<Provider>,
    /// Where it stands.
    #[wire(new)]
    pub status: Option<AgentStatus>,
}

/// Where an agent of a workflow stands.
#[wire]
pub enum AgentStatus {
    /// It waits for a free slot.
    #[wire("queued")]
    Queued,
    /// It is at work.
    #[wire("running")]
    Running,
    /// It succeeded.
    #[wire("done")]
    Done,
    /// It failed or timed out.
    #[wire("error")]
    Error,
    /// Its result came from an earlier run.
    #[wire("cached")]
    Cached,
    /// The run was aborted.
    #[wire("skipped")]
    Skipped,
    /// Declared upstream, but it never reaches a stream.
    #[wire("interrupted")]
    Interrupted,
}

/// How a workflow ended. It is a snapshot, so agents in it can still be `running` or `queued`.
#[wire(tag = "status", shared(run_id: Text))]
pub enum WorkflowResult {
    /// The script returned.
    #[wire("completed")]
    Completed(Box<CompletedWorkflow>),
    /// The script threw, or could not be read.
    #[wire("failed")]
    Failed(Box<FailedWorkflow>),
    /// The guest got SIGTERM.
    #[wire("aborted")]
    Aborted(Box<AbortedWorkflow>),
}

/// The script returned.
#[wire]
pub struct CompletedWorkflow {
    /// The run.
    #[wire(new, before = "status")]
    pub run_id: Option<Text>,
    /// What the script says of itself.
    #[wire(new)]
    pub meta: Option<Meta>,
    /// What the script returned; it may be `null`.
    #[wire(new)]
    pub result: Option<Json>,
    /// The distinct phase titles, in the order they first came.
    #[wire(init = Vec::new())]
    pub phases: Option<Vec<Text>>,
    /// The log messages, with `null` where one was absent.
    #[wire(init = Vec::new())]
    pub logs: Option<Vec<Nullable<Text>>>,
    /// The agents in call order.
    #[wire(init = Vec::new())]
    pub agents: Option<Vec<AgentRecord>>,
    /// Their number, cached ones included.
    #[wire(init = 0)]
    pub agent_count: Option<u64>,
    /// How long the run took.
    #[wire(new)]
    pub duration_ms: Option<u64>,
}

family! {
    first {
        /// The run.
        #[wire(new, before = "status")]
        pub run_id: Option<Text>,
        /// What the script says of itself; absent if it could not be read.
        pub meta: Option<Meta>,
        /// What went wrong.
        #[wire(new)]
        pub error: Option<ErrorInfo>,
        /// The distinct phase titles, in the order they first came.
        #[wire(init = Vec::new())]
        pub phases: Option<Vec<Text>>,
        /// The log messages, with `null` where one was absent.
        #[wire(init = Vec::new())]
        pub logs: Option<Vec<Nullable<Text>>>,
        /// The agents in call order.
        #[wire(init = Vec::new())]
        pub agents: Option<Vec<AgentRecord>>,
        /// How long the run took.
        #[wire(new)]
        pub duration_ms: Option<u64>,
    }

    /// The script threw, or could not be read.
    pub struct FailedWorkflow {}

    /// The guest got SIGTERM.
    pub struct AbortedWorkflow {}
}

/// A JavaScript error. What the script itself throws has only a message.
#[wire]
pub struct ErrorInfo {
    /// What went wrong.
    pub message: Text,
    /// The error's class, such as `WorkflowAbortError`.
    pub name: Option<Text>,
    /// The stack trace.
    pub stack: Option<Text>,
}

/// An agent as the result shows it. A string that is unset is empty, not absent.
#[wire]
pub struct AgentRecord {
    /// Always 1.
    #[wire(init = 1)]
    pub schema_version: Option<u64>,
    /// `a1`, `a2` and so on, in call order.
    pub agent_id: Text,
    /// The call's path through the script. Unique in a run.
    pub invocation_key: Option<Text>,
    /// The number in its id.
    pub index: Option<u64>,
    /// `sha256:` and 64 hex digits.
    pub input_hash: Option<Text>,
    /// A name to show.
    pub label: Option<Text>,
    /// Its phase, which need not be among the result's.
    pub phase: Option<Text>,
    /// The program behind it.
    pub provider: Option<Provider>,
    /// The model that was asked for.
    pub model: Option<Text>,
    /// How hard it was asked to think.
    pub effort: Option<Effort>,
    /// The kind of agent that was asked for.
    pub agent_type: Option<Text>,
    /// Whether it got its own copy of the workspace.
    pub isolation: Option<Isolation>,
    /// Where it stands.
    #[wire(new)]
    pub status: Option<AgentStatus>,
    /// The prompt's first 200 UTF-16 units, so it can end in a lone surrogate.
    pub prompt_preview: Option<Text>,
    /// The provider's id for the conversation.
    pub provider_session_id: Option<Text>,
    /// Its git worktree.
    pub worktree_path: Option<Text>,
    /// The state of that worktree.
    pub git_status: Option<Text>,
    /// Absent if it is queued or cached.
    pub started_at: Option<Timestamp>,
    /// The commit of its worktree.
    pub worktree_head: Option<Text>,
    /// A string, or any JSON if the call had a schema.
    pub result: Option<Json>,
    /// Why it failed or was skipped.
    pub error: Option<ErrorInfo>,
    /// Absent while it is queued or running.
    pub completed_at: Option<Timestamp>,
    /// How long it took; 0 if it was cached.
    pub duration_ms: Option<u64>,
}

/// How hard an agent is asked to think.
#[wire]
pub enum Effort {
    /// As the provider sees fit.
    #[wire("")]
    Unset,
    /// A little.
    #[wire("low")]
    Low,
    /// Moderately.
    #[wire("medium")]
    Medium,
    /// Hard.
    #[wire("high")]
    High,
    /// Harder.
    #[wire("xhigh")]
    ExtraHigh,
    /// The most there is.
    #[wire("max")]
    Max,
}

/// Whether an agent gets its own copy of the workspace.
#[wire]
pub enum Isolation {
    /// It shares the workspace.
    #[wire("")]
    Unset,
    /// It gets a git worktree.
    #[wire("worktree")]
    Worktree,
}
