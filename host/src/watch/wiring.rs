//! What a host has of its guest.

/// How a host is connected to its guest, beyond stdout.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Wiring {
    /// How the guest is stopped, and how its exit is reported.
    pub transport: Transport,
    /// Whether the host reads its stderr.
    pub has_stderr: bool,
    /// What its stdin is at the start.
    pub stdin: StdinState,
}

impl Wiring {
    /// A guest with both outputs and an open stdin. Assign to the fields for anything else.
    pub fn new(transport: Transport) -> Self {
        Self { transport, has_stderr: true, stdin: StdinState::Open }
    }
}

/// How a guest is stopped, and how its exit is reported.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Transport {
    /// A child process on real pipes, which exits for certain when it is killed.
    Child,
    /// A guest that runs elsewhere.
    Attached {
        /// Whether the host learns of its exit. Otherwise it is gone when its output ends.
        reports_exit: bool,
        /// Whether the host can signal it. Otherwise to stop it is to stop reading it.
        can_stop: bool,
    },
}

/// What a guest's stdin tells of its silence.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum StdinState {
    /// It is empty or closed.
    Closed,
    /// The host does not hold it, so it may be open.
    Elsewhere,
    /// The host holds it open.
    Open,
    /// It is open, and the guest is known to wait for its first command there.
    AwaitsCommand,
}
