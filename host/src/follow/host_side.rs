//! The host's side of a conversation: what it writes, and what else it does to its guest.

use bytes::Bytes;

use super::follower::Follower;
use super::journal::{JournalReader, JournalWriter};
use crate::model::{ActivityKind, HostAct, Level, Usage};
use crate::runs::HostEvent;

impl Follower {
    /// Takes the next bytes that the host has written to the guest's stdin. Take the updates of all
    /// earlier output first, so that the two directions keep their order.
    ///
    /// Each prompt then gets an outcome of its own, a run's outcome comes as soon as its ending does,
    /// and answers to questions are activities. Formats that take no records on stdin ignore it.
    pub fn feed_stdin(&mut self, bytes: &[u8]) {
        self.tell(HostAct::Write(bytes.into()));
    }

    /// Replays a recording's `.stdin` file, which has what the host sent at its place in the output.
    /// Use it beside [`with_exit_file`](Self::with_exit_file).
    #[must_use]
    pub fn with_stdin_file(mut self, content: impl Into<Bytes>) -> Self {
        self.host_actions.journal = JournalReader::new(content.into());
        self
    }

    /// Keeps what the host does for a recording's `.stdin` file, in a [`Machine`](crate::machine::Machine).
    #[must_use]
    pub fn with_recording(mut self) -> Self {
        self.journal = Some(JournalWriter::default());
        self
    }

    /// Says what a resumed session had spent before this stream. Codex reports only its thread's
    /// total, so its first run would otherwise be charged with all of that. Other formats ignore it.
    #[must_use]
    pub fn with_earlier_usage(mut self, usage: Usage) -> Self {
        self.engine.set_earlier_usage(usage);
        self
    }

    /// Tells the engine what the host does. A live guest and its recording both come through here.
    pub(crate) fn tell(&mut self, act: HostAct) {
        let place = self.judged();
        if let Some(journal) = &mut self.journal {
            journal.add(place, act.clone());
        }
        let event = match act {
            HostAct::Write(bytes) => return self.stdin.feed(&bytes, &mut self.engine),
            HostAct::CloseStdin => return self.stdin.close(&mut self.engine),
            HostAct::Read => return,
            HostAct::Interrupt(stop, reason) => HostEvent::Abort(stop, reason),
            HostAct::FindIdle => HostEvent::Idle,
            HostAct::Lapse(id) => HostEvent::Lapse(id),
            HostAct::Hint(message) => HostEvent::Activity(ActivityKind::log(Level::Info, message)),
            HostAct::Warn(message) => HostEvent::Warning(message),
        };
        self.engine.handle(event);
    }
}
