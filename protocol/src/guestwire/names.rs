//! The sets of strings in events and entries.

use crate::wire::wire;

/// The verdict on a run.
#[wire]
pub enum Status {
    /// The stream has an ending, and that says so.
    #[wire("succeeded")]
    Succeeded,
    /// The stream says so, or it has no ending and the process failed.
    #[wire("failed")]
    Failed,
    /// The stream says so, or the host cancelled the guest before an ending came.
    #[wire("cancelled")]
    Cancelled,
    /// The host stopped the guest at a time limit, before an ending came.
    #[wire("timed_out")]
    TimedOut,
    /// The stream has no ending that could be read.
    #[wire("incomplete")]
    Incomplete,
}

/// What kind of thing went wrong with a run.
#[wire]
pub enum Cause {
    /// The provider asked for fewer requests.
    #[wire("rate_limit")]
    RateLimit,
    /// A key or a login was missing or refused.
    #[wire("auth")]
    Auth,
    /// The account's credit or plan is used up.
    #[wire("quota")]
    Quota,
    /// The conversation is too long for the model.
    #[wire("context_length")]
    ContextLength,
    /// The provider failed in another way, or could not be reached.
    #[wire("provider")]
    Provider,
    /// The model, a guardrail or a permission refused the work.
    #[wire("refused")]
    Refused,
    /// The run reached its limit of turns, or its budget.
    #[wire("limit")]
    Limit,
    /// Something took too long.
    #[wire("timeout")]
    Timeout,
    /// The host or its user stopped the run.
    #[wire("cancelled")]
    Cancelled,
    /// The guest's process failed.
    #[wire("crash")]
    Crash,
    /// The stream stops ahead of the run's ending, or the ending could not be read.
    #[wire("cut_off")]
    CutOff,
    /// None of these.
    #[wire("other")]
    Other,
}

/// What kind of part of a run a step is.
#[wire]
pub enum StepKind {
    /// A phase of a workflow.
    #[wire("phase")]
    Phase,
    /// One model call with its tool calls, or one exchange of a session.
    #[wire("turn")]
    Turn,
    /// A node of a flow, or a durable step.
    #[wire("node")]
    Node,
    /// A sub-agent.
    #[wire("agent")]
    Agent,
    /// One request to a model.
    #[wire("model_call")]
    ModelCall,
    /// The summarising of a conversation.
    #[wire("compaction")]
    Compaction,
}

/// How a step ended.
#[wire]
pub enum StepStatus {
    /// It did its work.
    #[wire("succeeded")]
    Succeeded,
    /// It failed.
    #[wire("failed")]
    Failed,
    /// It was aborted, or the run ended first.
    #[wire("unfinished")]
    Unfinished,
}

/// What a host decided about a tool call that needed approval.
#[wire]
pub enum Decision {
    /// It runs.
    #[wire("allow")]
    Allow,
    /// It runs, and so do later calls like it.
    #[wire("allow_for_session")]
    AllowForSession,
    /// It does not run.
    #[wire("deny")]
    Deny,
}

/// How serious a log record is.
#[wire]
pub enum Level {
    /// For information, or the format has no levels.
    #[wire("info")]
    Info,
    /// Something may be wrong.
    #[wire("warning")]
    Warning,
    /// Something is wrong.
    #[wire("error")]
    Error,
}

/// One of a guest's two outputs.
#[wire]
pub enum Pipe {
    /// Standard output.
    #[wire("stdout")]
    Stdout,
    /// Standard error.
    #[wire("stderr")]
    Stderr,
}

/// What kind of thing a warning is about.
#[wire]
pub enum WarningCode {
    /// A line or a record could not be read, or the output could not be read to its end.
    #[wire("unreadable")]
    Unreadable,
    /// The log begins in the middle of a run.
    #[wire("start_missing")]
    StartMissing,
    /// The log holds a run of another format than the one that was asked for.
    #[wire("other_format")]
    OtherFormat,
    /// A model call's tokens were not reported, or only in part.
    #[wire("tokens_missing")]
    TokensMissing,
    /// Tool calls were not reported.
    #[wire("calls_missing")]
    CallsMissing,
    /// A sub-agent's calls and tokens are not in this log.
    #[wire("sub_agent_missing")]
    SubAgentMissing,
    /// The tokens of a compaction are not in this log.
    #[wire("compaction_missing")]
    CompactionMissing,
    /// The tokens can include those of the earlier runs of a resumed or forked session.
    #[wire("includes_past")]
    IncludesPast,
    /// Two of the guest's own counts differ.
    #[wire("counts_disagree")]
    CountsDisagree,
    /// The answer is empty, or may not be whole.
    #[wire("answer_in_doubt")]
    AnswerInDoubt,
    /// The run's records do not agree on how it ended.
    #[wire("ending_in_doubt")]
    EndingInDoubt,
    /// The agent was refused the use of a tool.
    #[wire("permission_denied")]
    PermissionDenied,
    /// The guest itself warned of something.
    #[wire("guest")]
    Guest,
    /// The host has something to say of the guest's process, such as a crash after a good ending.
    #[wire("process")]
    Process,
    /// A cost budget cannot act on an estimate, since a model has no price.
    #[wire("no_price")]
    NoPrice,
    /// The entry is not a run's. It stands for a session that reached its time limit between
    /// prompts.
    #[wire("no_prompt")]
    NoPrompt,
    /// Anything else.
    #[wire("other")]
    Other,
}

/// What the tokens of a usage event are.
#[wire]
pub enum UsageKind {
    /// Those of one model call.
    #[wire("call")]
    Call,
    /// What a sum has beyond the calls in the same log. Another log of the session can show them as
    /// calls.
    #[wire("rest")]
    Rest,
    /// The session's running total, which includes its earlier runs.
    #[wire("total")]
    Total,
    /// What a fork's running total started from. Its parent spent them, so they count as nothing.
    #[wire("inherited")]
    Inherited,
}

/// What a run's `result` is, since a workflow can return anything.
#[wire]
pub enum ResultKind {
    /// What a workflow's script returned, or a flow's outputs by node.
    #[wire("value")]
    Value,
    /// How a command ended, and its output.
    #[wire("command")]
    Command,
    /// What a Thyme task asks for.
    #[wire("task")]
    Task,
}
