//! A child process and its group.

use std::io;
use std::time::Duration;

use tokio::process::{Child, Command};
use tokio::time::{Instant, sleep, sleep_until};

use crate::model::Exit;
use crate::watch::{Action, Event, StopSignal};

/// How often a group is checked for survivors. Only a parent can wait for a process.
const GROUP_POLL: Duration = Duration::from_millis(20);

/// How often a child is checked for having been suspended, which its exit does not report.
const SUSPENSION_POLL: Duration = Duration::from_millis(500);

pub struct Process {
    pub child: Child,
    group: Group,
    stage: Stage,
}

enum Stage {
    Running {
        next_check: Instant,
    },
    Exited,
    /// What is left of its group has until this time, if it can be reached.
    CleaningUp {
        kill_at: Option<Instant>,
        left_behind: bool,
    },
    Gone,
}

impl Process {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let (child, group) = Group::spawn(command.kill_on_drop(true))?;
        Ok(Self {
            child,
            group,
            stage: Stage::Running { next_check: Instant::now() + SUSPENSION_POLL },
        })
    }

    pub fn perform(&mut self, action: Action) {
        match action {
            Action::Signal(StopSignal::Terminate) => {
                if !self.group.terminate() {
                    _ = self.child.start_kill();
                }
            }
            // The child is signalled by itself too, since it may have left its group.
            Action::Signal(StopSignal::Kill) => {
                self.group.kill();
                _ = self.child.start_kill();
            }
            Action::CleanUp(grace) => {
                let left_behind = self.group.has_members() && self.group.terminate();
                self.stage =
                    Stage::CleaningUp { kill_at: Instant::now().checked_add(grace), left_behind };
            }
        }
    }

    pub fn take_exit(&mut self) -> Option<Event<'static>> {
        let Stage::Running { .. } = self.stage else { return None };
        let status = self.child.try_wait().ok()??;
        self.stage = Stage::Exited;
        Some(Event::Exited(Some(status.into())))
    }

    /// It is safe to use in `select!`.
    pub async fn next_event(&mut self) -> Event<'static> {
        loop {
            match &mut self.stage {
                Stage::Running { next_check } => tokio::select! {
                    biased;
                    status = self.child.wait() => {
                        self.stage = Stage::Exited;
                        return Event::Exited(status.ok().map(Exit::from));
                    }
                    () = sleep_until(*next_check) => {
                        *next_check = Instant::now() + SUSPENSION_POLL;
                        if self.group.is_stuck_on_terminal() {
                            return Event::StuckOnTerminal;
                        }
                    }
                },
                &mut Stage::CleaningUp { kill_at, left_behind } => {
                    if !self.group.has_members() || kill_at.is_some_and(|at| at <= Instant::now()) {
                        self.group.kill();
                        self.stage = Stage::Gone;
                        return Event::CleanedUp { left_behind };
                    }
                    sleep(GROUP_POLL).await;
                }
                Stage::Exited | Stage::Gone => std::future::pending().await,
            }
        }
    }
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

    /// Once it is empty or killed, its id is forgotten, since the system may reuse it.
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

        /// Whether the signal was delivered, now or before. A second one would cut a clean shutdown short.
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

    impl Drop for Group {
        fn drop(&mut self) {
            self.kill();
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
