//! The inputs of the target `session`.

use guestwire_protocol::Format;

/// An input's first byte chooses among these.
pub const SESSION_FORMATS: [Format; 4] =
    [Format::Claude, Format::Pi, Format::Acp, Format::CodexApp];

/// What the host does. A line that starts with a move's number is that move, and any other is the agent's.
#[derive(Debug, Clone, Copy)]
pub enum Move {
    Prompt,
    PromptWithDeadline,
    Interrupt,
    Allow,
    Deny,
    Dismiss,
    SetModel,
    Wait,
    Close,
}

impl Move {
    pub const ALL: [Self; 9] = [
        Self::Prompt,
        Self::PromptWithDeadline,
        Self::Interrupt,
        Self::Allow,
        Self::Deny,
        Self::Dismiss,
        Self::SetModel,
        Self::Wait,
        Self::Close,
    ];

    pub fn of(line: &[u8]) -> Option<Self> {
        Self::ALL.get(usize::from(*line.first()?)).copied()
    }

    pub fn line(self) -> [u8; 2] {
        [self as u8, b'\n']
    }
}
