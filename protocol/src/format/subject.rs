//! What a format's stream tells of, and where.

/// What a stream is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subject {
    /// An agent that talks to a model.
    Agent,
    /// A workflow, a flow or a task.
    Workflow,
    /// Workflows and scripts, and agents that only give their answer.
    Either,
    /// What a host writes to its guest. It holds no runs.
    HostInput,
}

/// What a guest writes to its stderr.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stderr {
    /// Plain text, whatever it looks like.
    Text,
    /// Records among text.
    Records,
}
