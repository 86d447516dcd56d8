//! The end of a guest: its signals, its exit, and the time that its pipes get after that.

use std::collections::VecDeque;
use std::time::Duration;

use super::limits::{Limits, Time, earliest, is_due};
use super::wiring::Transport;
use crate::model::Exit;

/// How firmly a guest is told to stop.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StopSignal {
    /// Ask it to end, as SIGTERM does.
    Terminate,
    /// The grace period is over. End it, as SIGKILL does.
    Kill,
}

/// What the machine's caller must do to the guest.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Action {
    /// Tell it to stop.
    Signal(StopSignal),
    /// Stop whatever it has left behind, within this time, and report [`Input::CleanedUp`](super::Input::CleanedUp).
    CleanUp(Duration),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Presence {
    Running,
    /// Its pipes are still read.
    Exited(Time),
    /// Its pipes are closed.
    CleaningUp,
    Gone,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Signalled {
    No,
    Terminated(Time),
    Killed(Time),
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Stdout {
    Sound,
    /// Since then the guest has had time to exit.
    Broken(Time),
    /// It broke, and the guest was told to stop for no other reason.
    GivenUp,
}

/// A wait that ran out.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Overdue {
    /// An attached guest exited, and its output stays open. Unlike a pipe, that can still have
    /// the guest's own bytes in flight.
    Connection,
    /// It was killed, and is still not known to be gone.
    Exit,
}

#[derive(Debug, Clone)]
pub struct Shutdown {
    pub transport: Transport,
    pub presence: Presence,
    pub actions: VecDeque<Action>,
    exit: Option<Exit>,
    signalled: Signalled,
    stdout: Stdout,
    /// Whether a child's pipes stayed open after its exit.
    held_pipes: bool,
    limits: Limits,
}

impl Shutdown {
    pub fn new(transport: Transport, limits: Limits) -> Self {
        Self {
            transport,
            presence: Presence::Running,
            exit: None,
            actions: VecDeque::new(),
            signalled: Signalled::No,
            stdout: Stdout::Sound,
            held_pipes: false,
            limits,
        }
    }

    /// Whether the guest runs, and has not been told to stop.
    pub fn is_undisturbed(&self) -> bool {
        self.presence == Presence::Running && !self.has_signalled()
    }

    /// The guest's exit. After a read error, one that the host brought about would pass for a crash.
    pub fn exit(&self) -> Option<Exit> {
        self.exit.filter(|_| self.stdout != Stdout::GivenUp)
    }

    /// Whether the host cut the guest short, as against giving up one that it could not read.
    pub fn was_stopped(&self) -> bool {
        self.has_signalled() && self.stdout != Stdout::GivenUp
    }

    fn has_signalled(&self) -> bool {
        self.signalled != Signalled::No
    }

    /// Whether the pipes are still to be read.
    pub fn reads_pipes(&self) -> bool {
        matches!(self.presence, Presence::Running | Presence::Exited(_))
    }

    pub fn terminate(&mut self, now: Time) {
        if !self.is_undisturbed() {
            return;
        }
        self.signalled = Signalled::Terminated(now);
        match self.transport {
            // To stop a guest that cannot be reached is to stop reading it.
            Transport::Attached { can_stop: false, .. } => self.clean_up(now),
            _ => self.actions.push_back(Action::Signal(StopSignal::Terminate)),
        }
    }

    pub fn on_exit(&mut self, exit: Option<Exit>, now: Time) {
        if self.presence == Presence::Running {
            self.exit = exit;
            self.presence = Presence::Exited(now);
        }
    }

    /// A guest that cannot be read is of no use, but may live on.
    pub fn on_stdout_broken(&mut self, now: Time) {
        match self.transport {
            // There is no exit to wait for, and it counts as gone once its pipes are closed.
            Transport::Attached { reports_exit: false, can_stop: true } => self.give_up(now),
            _ => self.stdout = Stdout::Broken(now),
        }
    }

    pub fn on_pipes_closed(&mut self, now: Time) {
        let awaits_exit =
            !matches!(self.transport, Transport::Attached { reports_exit: false, .. });
        match self.presence {
            Presence::Exited(_) => self.clean_up(now),
            Presence::Running if !awaits_exit => self.clean_up(now),
            _ => {}
        }
    }

    /// Gives a warning about what the guest left behind, if one is due.
    pub fn on_cleaned_up(&mut self, left_behind: bool) -> Option<&'static str> {
        self.presence = Presence::Gone;
        Some(match (left_behind, self.held_pipes) {
            (false, false) => return None,
            // After a stop, the rest of its group is expected to take its time.
            (true, _) if self.has_signalled() => return None,
            (true, true) => {
                "a process that the guest started held its pipes open after the exit, and was stopped"
            }
            (true, false) => {
                "a process that the guest started was still running after the exit, and was stopped"
            }
            (false, true) => {
                "a process that could not be traced to the guest still holds its pipes open"
            }
        })
    }

    pub fn deadline(&self) -> Option<Time> {
        earliest([self.kill_deadline(), self.drain_deadline(), self.broken_deadline()])
    }

    pub fn on_timer(&mut self, now: Time) -> Option<Overdue> {
        if is_due(self.kill_deadline(), now) {
            self.signalled = Signalled::Killed(now);
            self.actions.push_back(Action::Signal(StopSignal::Kill));
        } else if is_due(self.drain_deadline(), now) {
            let presence = self.presence;
            self.clean_up(now);
            match (presence, self.transport) {
                (Presence::Running, _) => return Some(Overdue::Exit),
                (_, Transport::Attached { .. }) => return Some(Overdue::Connection),
                (_, Transport::Child) => self.held_pipes = true,
            }
        } else if is_due(self.broken_deadline(), now) {
            self.give_up(now);
        }
        None
    }

    fn give_up(&mut self, now: Time) {
        if self.is_undisturbed() {
            self.stdout = Stdout::GivenUp;
            self.terminate(now);
        }
    }

    fn broken_deadline(&self) -> Option<Time> {
        match self.stdout {
            Stdout::Broken(at) if self.is_undisturbed() => at.checked_add(self.limits.drain),
            _ => None,
        }
    }

    fn kill_deadline(&self) -> Option<Time> {
        match (self.signalled, self.presence, self.transport) {
            // A child's group can outlive it.
            (Signalled::Terminated(at), Presence::Exited(_), Transport::Child)
            | (Signalled::Terminated(at), Presence::Running, _) => {
                at.checked_add(self.limits.grace)
            }
            _ => None,
        }
    }

    fn drain_deadline(&self) -> Option<Time> {
        match (self.presence, self.signalled, self.transport) {
            // A child that is killed exits for certain. A remote guest may never report its exit.
            (Presence::Running, Signalled::Killed(at), Transport::Attached { .. })
            | (Presence::Exited(at), ..) => at.checked_add(self.limits.drain),
            _ => None,
        }
    }

    fn clean_up(&mut self, now: Time) {
        let grace = match self.signalled {
            Signalled::No => self.limits.grace,
            Signalled::Terminated(at) => self.limits.grace.saturating_sub(now - at),
            Signalled::Killed(_) => Duration::ZERO,
        };
        self.presence = Presence::CleaningUp;
        self.actions.push_back(Action::CleanUp(grace));
    }
}
