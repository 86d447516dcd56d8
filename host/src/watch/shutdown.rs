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
    /// Ask the guest to end, as SIGTERM does.
    Terminate,
    /// The grace period is over. End the guest, as SIGKILL does.
    Kill,
}

/// What the machine's caller must do to the guest.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Action {
    /// Send the guest this signal.
    Signal(StopSignal),
    /// Stop any process that the guest has left behind, within this time, and then report
    /// [`Input::CleanedUp`](super::Input::CleanedUp).
    CleanUp(Duration),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Presence {
    Running,
    /// The guest exited at this time, and its pipes are still being read.
    Exited(Time),
    /// The pipes are closed, and the processes that the guest left behind are being stopped.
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
    /// Reading failed at this time. The guest gets the drain time to exit by itself.
    Broken(Time),
    /// Reading failed, and the guest was told to stop for that reason alone.
    GivenUp,
}

/// A wait that ran out.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Overdue {
    /// An attached guest exited, and its output stays open. Unlike a pipe, a connection can still
    /// have the guest's own bytes in flight.
    Connection,
    /// The guest was killed, and is still not known to be gone.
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

    /// The guest's exit. It is withheld if the host stopped the guest because of a read error,
    /// since it would look like a crash.
    pub fn exit(&self) -> Option<Exit> {
        self.exit.filter(|_| self.stdout != Stdout::GivenUp)
    }

    /// Whether the host stopped the guest for any reason other than a read error on stdout.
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
            // The host cannot signal this guest, so it just stops reading.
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

    /// Arranges to stop the guest, which may keep running although its output can no longer be read.
    pub fn on_stdout_broken(&mut self, now: Time) {
        match self.transport {
            // No exit will be reported, and the guest counts as gone once its pipes are closed. So
            // it must be signalled now.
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
            // After a stop, the guest's other processes are expected to outlive it for a while.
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
            // A child's process group can outlive the child, so it is killed even after the exit.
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
