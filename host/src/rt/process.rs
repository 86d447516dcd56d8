//! A child process, its group, and what else it has started.

use std::io;
use std::time::Duration;

use tokio::process::{Child, Command};
use tokio::time::{Instant, sleep_until};

#[cfg(target_os = "linux")]
use super::descendants::Descendants;
use crate::model::Exit;
use crate::watch::{Action, Input, StopSignal};

/// How often a process group is checked for survivors. It has to be polled, since only a parent can
/// wait for a process.
const GROUP_POLL: Duration = Duration::from_millis(20);

/// How often a child is checked for new descendants, and for having been suspended, which waiting
/// for its exit does not reveal.
const CHILD_POLL: Duration = Duration::from_millis(500);

/// How many checks for new descendants follow any output. An agent reports a tool call just before
/// it starts the tool, so that is when they appear.
const LOOKS_AFTER_OUTPUT: u8 = 2;

pub struct Process {
    pub child: Child,
    group: Group,
    /// `None` once the child has exited successfully by itself. Processes that it left in other
    /// groups are then meant to keep running.
    descendants: Option<Descendants>,
    looks_due: u8,
    was_stopped: bool,
    stage: ProcessStage,
}

enum ProcessStage {
    Running {
        next_check: Instant,
    },
    Exited,
    /// The processes that the child left behind are killed at `kill_at`. That is `None` if the
    /// grace period is too long to add to an `Instant`.
    CleaningUp {
        kill_at: Option<Instant>,
        left_behind: bool,
        next_check: Instant,
    },
    Gone,
}

impl Process {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let mut descendants = Descendants::mark(command);
        let (child, group) = Group::spawn(command.kill_on_drop(true))?;
        descendants.start_at(child.id());
        Ok(Self {
            child,
            group,
            descendants: Some(descendants),
            looks_due: LOOKS_AFTER_OUTPUT,
            was_stopped: false,
            stage: ProcessStage::Running { next_check: Instant::now() + CHILD_POLL },
        })
    }

    pub fn on_output(&mut self) {
        self.looks_due = LOOKS_AFTER_OUTPUT;
    }

    pub fn perform(&mut self, action: Action) {
        match action {
            Action::Signal(StopSignal::Terminate) => {
                self.was_stopped = true;
                // Descendants are easiest to find while the child lives.
                self.terminate_descendants();
                if !self.group.terminate() {
                    _ = self.child.start_kill();
                }
            }
            // The child is signalled by itself too, since it may have left its group.
            Action::Signal(StopSignal::Kill) => {
                self.kill_all();
                _ = self.child.start_kill();
            }
            Action::CleanUp(grace) => {
                let left_behind = self.group.has_members() && self.group.terminate();
                self.terminate_descendants();
                self.stage = ProcessStage::CleaningUp {
                    kill_at: Instant::now().checked_add(grace),
                    left_behind,
                    next_check: Instant::now(),
                };
            }
        }
    }

    pub fn take_exit(&mut self) -> Option<Input<'static>> {
        let ProcessStage::Running { .. } = self.stage else { return None };
        let status = self.child.try_wait().ok()??;
        Some(self.on_exit(Some(status.into())))
    }

    /// Terminates the descendants at once unless the child succeeded by itself, so that a crashed
    /// agent's tools do not keep working while its pipes are drained.
    fn on_exit(&mut self, exit: Option<Exit>) -> Input<'static> {
        self.stage = ProcessStage::Exited;
        self.descendants.take_if(|_| exit.is_some_and(Exit::is_success) && !self.was_stopped);
        self.terminate_descendants();
        Input::Exited(exit)
    }

    /// Returns whether any descendant outside the group is still running.
    fn terminate_descendants(&mut self) -> bool {
        self.descendants.as_mut().is_some_and(Descendants::terminate)
    }

    fn kill_all(&mut self) {
        if let Some(descendants) = &mut self.descendants {
            descendants.kill();
        }
        self.group.kill();
    }

    /// Waits for the child's exit, its suspension or the end of its clean-up. It is safe to use in
    /// `select!`.
    pub async fn next_input(&mut self) -> Input<'static> {
        loop {
            match &mut self.stage {
                ProcessStage::Running { next_check } => tokio::select! {
                    biased;
                    status = self.child.wait() => return self.on_exit(status.ok().map(Exit::from)),
                    () = sleep_until(*next_check) => {
                        *next_check = Instant::now() + CHILD_POLL;
                        if let Some(descendants) = self.descendants.as_mut().filter(|_| self.looks_due > 0) {
                            self.looks_due -= 1;
                            descendants.look();
                        }
                        if self.group.is_stuck_on_terminal() {
                            return Input::StuckOnTerminal;
                        }
                    }
                },
                &mut ProcessStage::CleaningUp { kill_at, left_behind, ref mut next_check } => {
                    if *next_check > Instant::now() {
                        sleep_until(*next_check).await;
                    }
                    *next_check = Instant::now() + GROUP_POLL;
                    let has_survivors = self.terminate_descendants() | self.group.has_members();
                    if !has_survivors || kill_at.is_some_and(|at| at <= Instant::now()) {
                        self.kill_all();
                        (self.descendants, self.stage) = (None, ProcessStage::Gone);
                        return Input::CleanedUp { left_behind };
                    }
                }
                ProcessStage::Exited | ProcessStage::Gone => std::future::pending().await,
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill_all();
    }
}

/// Descendants can be traced only on Linux. Other systems have just the child's process group.
#[cfg(not(target_os = "linux"))]
struct Descendants;

#[cfg(not(target_os = "linux"))]
impl Descendants {
    fn mark(_: &mut Command) -> Self {
        Self
    }

    fn start_at(&mut self, _: Option<u32>) {}

    fn look(&mut self) {}

    fn terminate(&mut self) -> bool {
        false
    }

    fn kill(&mut self) {}
}

#[cfg(unix)]
use unix::Group;

#[cfg(unix)]
mod unix {
    use std::io;
    use std::sync::Arc;

    use rustix::process::{Pid, Signal, kill_process_group, test_kill_process_group};
    use tokio::process::{Child, Command};

    use crate::rt::watchdog::Watchdog;

    /// The child's process group. Once it is empty or killed, its id is forgotten, since the system
    /// may reuse it.
    pub struct Group {
        id: Option<Pid>,
        /// `None` on a system without `/bin/sh`.
        watchdog: Option<Arc<Watchdog>>,
        was_terminated: bool,
    }

    impl Group {
        /// Starts `command` as the leader of a new group.
        pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
            let watchdog = Watchdog::shared().ok();
            let child = command.process_group(0).spawn()?;
            let id = child.id().and_then(|id| Pid::from_raw(id.try_into().ok()?));
            if let Some((watchdog, id)) = watchdog.as_ref().zip(id) {
                watchdog.watch(id.as_raw_nonzero().get());
            }
            Ok((child, Self { id, watchdog, was_terminated: false }))
        }

        pub fn has_members(&mut self) -> bool {
            if self.id.is_some_and(|id| test_kill_process_group(id).is_err()) {
                self.forget();
            }
            self.id.is_some()
        }

        /// Sends SIGTERM at most once, since a second one would cut a clean shutdown short. Returns
        /// whether it was delivered, now or before.
        pub fn terminate(&mut self) -> bool {
            if let Some(id) = self.id.filter(|_| !self.was_terminated) {
                self.was_terminated = kill_process_group(id, Signal::TERM).is_ok();
                // A stopped process acts on SIGTERM only once it is continued.
                _ = kill_process_group(id, Signal::CONT);
            }
            self.was_terminated
        }

        pub fn kill(&mut self) {
            if let Some(id) = self.id {
                _ = kill_process_group(id, Signal::KILL);
            }
            self.forget();
        }

        /// When a process in the background uses the terminal, its whole group is suspended.
        #[cfg(target_os = "linux")]
        pub fn is_stuck_on_terminal(&self) -> bool {
            use rustix::process::{WaitId, WaitIdOptions, waitid};

            let options = WaitIdOptions::STOPPED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
            let status = self.id.and_then(|leader| waitid(WaitId::Pid(leader), options).ok()?);
            let signal = status.and_then(|status| status.stopping_signal());
            [Signal::TTIN, Signal::TTOU].iter().any(|cause| Some(cause.as_raw()) == signal)
        }

        #[cfg(not(target_os = "linux"))]
        pub fn is_stuck_on_terminal(&self) -> bool {
            false
        }

        fn forget(&mut self) {
            if let Some((watchdog, id)) = self.watchdog.take().zip(self.id.take()) {
                watchdog.forget(id.as_raw_nonzero().get());
            }
        }
    }
}

/// Off Unix there are no groups, so the child alone is killed.
#[cfg(not(unix))]
struct Group;

#[cfg(not(unix))]
impl Group {
    fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        Ok((command.spawn()?, Self))
    }

    fn has_members(&mut self) -> bool {
        false
    }

    fn terminate(&mut self) -> bool {
        false
    }

    fn kill(&mut self) {}

    fn is_stuck_on_terminal(&self) -> bool {
        false
    }
}
