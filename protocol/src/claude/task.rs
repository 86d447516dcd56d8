//! Tasks: sub-agents, and commands that are slow or run in the background. Only in Claude Code 2.1.

use crate::wire::wire;
use crate::{Json, Text, UnixMillis};

notices! {
    /// A task that has begun, in the foreground or the background.
    pub struct TaskStarted {
        /// The id that its later records have.
        pub task_id: Text,
        /// The id of this attempt at the task.
        pub run_id: Option<Text>,
        /// The call that started it.
        pub tool_use_id: Option<Text>,
        /// What it does, in a few words.
        pub description: Option<Text>,
        /// The kind of sub-agent.
        pub subagent_type: Option<Text>,
        /// Whether its call returns before the task is over.
        pub is_backgrounded: Option<bool>,
        /// How deep the sub-agent is nested, from 1.
        pub spawn_depth: Option<u64>,
        /// Whether it is a sub-agent or a command.
        pub task_type: Option<TaskKind>,
        /// The sub-agent's prompt.
        pub prompt: Option<Text>,
    }

    /// How far a sub-agent has come.
    pub struct TaskProgress {
        /// The task.
        pub task_id: Text,
        /// The id of this attempt at the task.
        pub run_id: Option<Text>,
        /// The call that started it.
        pub tool_use_id: Option<Text>,
        /// What it is doing now.
        pub description: Option<Text>,
        /// The kind of sub-agent.
        pub subagent_type: Option<Text>,
        /// Its figures so far.
        pub usage: Option<TaskUsage>,
        /// The tool that it called last.
        pub last_tool_name: Option<Text>,
    }

    /// A change to a task.
    pub struct TaskUpdated {
        /// The task.
        pub task_id: Text,
        /// The id of this attempt at the task.
        pub run_id: Option<Text>,
        /// The fields that have changed.
        pub patch: Option<TaskPatch>,
    }

    /// How a task ended.
    pub struct TaskNotification {
        /// The task.
        pub task_id: Text,
        /// The id of this attempt at the task.
        pub run_id: Option<Text>,
        /// The call that started it.
        pub tool_use_id: Option<Text>,
        /// Whether it went well.
        #[wire(new)]
        pub status: Option<TaskStatus>,
        /// Why it was stopped, such as `unfinished_at_resume`.
        pub reason: Option<Text>,
        /// The file with its output. It can be empty.
        pub output_file: Option<Text>,
        /// A sub-agent's report, or a line about a command.
        pub summary: Option<Text>,
        /// Why it failed: a `message` and `details`.
        pub failure: Option<Json>,
        /// A sub-agent's figures.
        pub usage: Option<TaskUsage>,
        /// How long it ran, in milliseconds.
        pub duration_ms: Option<u64>,
    }

    /// The tasks that are running in the background.
    pub struct BackgroundTasks {
        /// The whole set, not a change to it.
        pub tasks: Vec<BackgroundTask>,
    }
}

/// A task in the background. Its other keys are free-form.
#[wire(snake_case, open)]
pub struct BackgroundTask {
    /// The `task_id` of its records.
    #[wire(new)]
    pub task_id: Option<Text>,
    /// Whether it is a sub-agent or a command.
    pub task_type: Option<TaskKind>,
    /// What it does, in a few words.
    pub description: Option<Text>,
    /// Whether it only watches something, and so is no work to wait for.
    pub ambient: Option<bool>,
}

/// What a task is.
#[wire(open)]
pub enum TaskKind {
    /// A sub-agent.
    #[wire("local_agent")]
    Agent,
    /// A shell command.
    #[wire("local_bash")]
    Command,
}

/// How a task ended.
#[wire(open)]
pub enum TaskStatus {
    /// It ran to its end.
    #[wire("completed")]
    Completed,
    /// It met an error.
    #[wire("failed")]
    Failed,
    /// It was stopped.
    #[wire("stopped")]
    Stopped,
}

/// The changed fields of a task. Its other keys are free-form.
#[wire(snake_case, open)]
pub struct TaskPatch {
    /// Its new state.
    pub status: Option<TaskStatus>,
    /// When it ended.
    pub end_time: Option<UnixMillis>,
    /// Why it failed.
    pub error: Option<Text>,
}

/// A sub-agent's figures, for a progress display.
#[wire(snake_case)]
pub struct TaskUsage {
    /// About the size of the sub-agent's last model call. It is not a sum, so never add it to a
    /// total.
    pub total_tokens: Option<u64>,
    /// How many tools it has called.
    pub tool_uses: Option<u64>,
    /// How long it has run, in milliseconds.
    pub duration_ms: Option<u64>,
}
