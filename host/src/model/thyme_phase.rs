//! The two things that a Thyme task's process can be started for.

/// What a Thyme task's process was started for. Its output does not say.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ThymePhase {
    /// To run the task, which must give a result.
    #[default]
    Run,
    /// To call a hook, which gives none.
    Callback,
}
