//! How a host is connected to its guest.

/// How a host is connected to its guest, beyond stdout.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Wiring {
    /// How the guest is stopped, and how its exit is reported.
    pub transport: Transport,
    /// Whether the host reads the guest's stderr.
    pub has_stderr: bool,
    /// The state of the guest's stdin at the start.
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
        /// Whether the host learns of the guest's exit. If not, the guest counts as gone when its
        /// output ends.
        reports_exit: bool,
        /// Whether the host can signal the guest. If not, a stop only ends the reading.
        can_stop: bool,
    },
}

/// The state of a guest's stdin, which shows whether a silent guest may be waiting for input.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum StdinState {
    /// Stdin is empty or closed.
    Closed,
    /// The host does not hold stdin, so it may be open.
    Elsewhere,
    /// The host holds stdin open.
    Open,
    /// Stdin is open, and the guest is known to wait for its first command there.
    AwaitsCommand,
}
