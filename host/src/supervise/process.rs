//! The life of a guest's process group.

use std::io;
use std::pin::Pin;
use std::process::Stdio;
use std::time::Duration;

use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::sync::{oneshot, watch};
use tokio::time::{Instant, sleep, timeout};

use super::Limits;
use crate::Exit;

/// How often a group is checked for survivors. Only a parent can wait for a process.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// What the driver wants of the process.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Order {
    Run,
    /// Both pipes have ended, so there is nothing to drain after the exit.
    PipesClosed,
    Stop,
}

pub(super) struct Process {
    child: Child,
    group: Group,
}

type Spawned = (Process, Option<ChildStdin>, ChildStdout, ChildStderr);

impl Process {
    pub fn spawn(mut command: Command) -> io::Result<Spawned> {
        #[cfg(unix)]
        command.process_group(0);
        let mut child =
            command.stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true).spawn()?;
        let stdin = child.stdin.take();
        let (stdout, stderr) =
            child.stdout.take().zip(child.stderr.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        Ok((Self { group: Group::of(&child), child }, stdin, stdout, stderr))
    }

    pub fn id(&self) -> Option<u32> {
        self.child.id()
    }

    /// Reports the guest's exit, and returns once its group is gone: `true` if a part of the group
    /// had to be stopped after the guest had exited by itself.
    pub async fn see_out(
        mut self,
        limits: Limits,
        mut orders: watch::Receiver<Order>,
        exited: oneshot::Sender<Option<Exit>>,
    ) -> bool {
        let mut stopped_at = None;
        let status = tokio::select! {
            biased;
            status = self.child.wait() => status,
            () = wait_for(&mut orders, |order| *order == Order::Stop) => {
                stopped_at = Some(self.terminate());
                match timeout(limits.grace, self.child.wait()).await {
                    Ok(status) => status,
                    Err(_) => {
                        self.kill();
                        self.child.wait().await
                    }
                }
            }
        };
        _ = exited.send(status.ok().map(Exit::from));

        if stopped_at.is_none() && self.group.has_members() {
            _ = timeout(limits.drain, wait_for(&mut orders, |order| *order != Order::Run)).await;
        }
        let left_behind = stopped_at.is_none() && self.group.has_members();
        let stopped_at = stopped_at.unwrap_or_else(|| self.terminate());
        while self.group.has_members() && stopped_at.elapsed() < limits.grace {
            sleep(POLL_INTERVAL).await;
        }
        self.kill();
        left_behind
    }

    fn terminate(&mut self) -> Instant {
        if !self.group.terminate() {
            _ = self.child.start_kill();
        }
        Instant::now()
    }

    /// The guest is signalled by itself too, since it may have left its group.
    fn kill(&mut self) {
        self.group.kill();
        _ = self.child.start_kill();
    }
}

async fn wait_for(orders: &mut watch::Receiver<Order>, wanted: impl FnMut(&Order) -> bool) {
    _ = orders.wait_for(wanted).await;
}

/// Completes at the first signal that asks the host to end.
pub(super) type Interrupt = Pin<Box<dyn Future<Output = ()> + Send>>;

#[cfg(unix)]
pub(super) use unix::{Group, interrupt};

#[cfg(unix)]
mod unix {
    use std::io::{self, IsTerminal};
    use std::task::Poll;

    use rustix::process::{Pid, Signal, kill_process_group, test_kill_process_group};
    use tokio::signal::unix::{SignalKind, signal};

    /// A process group. Once it is empty or killed, its id is forgotten, since the system may reuse it.
    pub struct Group(Option<Pid>);

    impl Group {
        pub fn of(leader: &tokio::process::Child) -> Self {
            Self(leader.id().and_then(|id| Pid::from_raw(id.try_into().ok()?)))
        }

        pub fn has_members(&mut self) -> bool {
            self.0 = self.0.filter(|&id| test_kill_process_group(id).is_ok());
            self.0.is_some()
        }

        /// Whether the signal was delivered.
        pub fn terminate(&mut self) -> bool {
            // A stopped process acts on SIGTERM only once it is continued.
            self.0.is_some_and(|id| {
                kill_process_group(id, Signal::TERM)
                    .and_then(|()| kill_process_group(id, Signal::CONT).or(Ok(())))
                    .is_ok()
            })
        }

        pub fn kill(&mut self) {
            if let Some(id) = self.0.take() {
                _ = kill_process_group(id, Signal::KILL);
            }
        }
    }

    impl Drop for Group {
        fn drop(&mut self) {
            self.kill();
        }
    }

    pub fn interrupt() -> io::Result<super::Interrupt> {
        // A handler would undo `nohup`, which ignores SIGHUP and takes all three off the terminal.
        let on_terminal =
            io::stdin().is_terminal() || io::stdout().is_terminal() || io::stderr().is_terminal();
        let hangup = on_terminal.then(SignalKind::hangup);
        let kinds = [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::quit()];
        let mut signals =
            kinds.into_iter().chain(hangup).map(signal).collect::<io::Result<Vec<_>>>()?;
        Ok(Box::pin(std::future::poll_fn(move |context| {
            let has_come = signals.iter_mut().any(|signal| signal.poll_recv(context).is_ready());
            if has_come { Poll::Ready(()) } else { Poll::Pending }
        })))
    }
}

#[cfg(not(unix))]
pub(super) struct Group;

#[cfg(not(unix))]
impl Group {
    fn of(_: &Child) -> Self {
        Self
    }

    fn has_members(&mut self) -> bool {
        false
    }

    fn terminate(&mut self) -> bool {
        false
    }

    fn kill(&mut self) {}
}

#[cfg(not(unix))]
pub(super) fn interrupt() -> io::Result<Interrupt> {
    let mut ctrl_c = tokio::signal::windows::ctrl_c()?;
    Ok(Box::pin(async move { _ = ctrl_c.recv().await }))
}
