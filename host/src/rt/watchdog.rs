//! Stopping the guests of a host that is killed, and so cannot stop them itself.
//!
//! The kernel's own way, `PR_SET_PDEATHSIG`, needs `unsafe` and reaches no grandchild. Instead one
//! shell reads the ids of the guests' groups from a pipe. However the host dies, that pipe closes.

use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError, Weak};

/// Each group is a variable, since a shell takes quadratic time to cut a word out of a list.
/// A stopped process acts on SIGTERM only once it is continued.
const SCRIPT: &str = r#"
trap '' HUP INT QUIT TERM
while read -r change group; do
    case $change in
        +) eval "group_$group=" ;;
        -) unset "group_$group" ;;
    esac
done
groups=$(set | while IFS== read -r name _; do case $name in group_*) echo "${name#group_}" ;; esac; done)
signal() { for group in $groups; do kill -s "$1" -- "-$group"; done; }
signal TERM
signal CONT
command -p sleep 1
signal KILL
"#;

/// The watchdog's shell, which lives for as long as the host has a guest.
#[derive(Debug)]
pub struct Watchdog(Mutex<Child>);

impl Watchdog {
    /// The watchdog that is running, or else a new one.
    pub fn shared() -> io::Result<Arc<Self>> {
        static SHARED: Mutex<Weak<Watchdog>> = Mutex::new(Weak::new());
        let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(running) = shared.upgrade().filter(|watchdog| watchdog.is_running()) {
            return Ok(running);
        }
        let watchdog = Arc::new(Self::start()?);
        *shared = Arc::downgrade(&watchdog);
        Ok(watchdog)
    }

    fn start() -> io::Result<Self> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", SCRIPT, "guestwire-watchdog"]).env_clear().current_dir("/");
        // In a process group of its own, the shell survives a signal to the host's group.
        shell.process_group(0).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        Ok(Self(Mutex::new(shell.spawn()?)))
    }

    pub fn watch(&self, group: i32) {
        self.tell(&format!("+ {group}\n"));
    }

    /// Stops watching `group`, since the system can give its id to another group from now on.
    pub fn forget(&self, group: i32) {
        self.tell(&format!("- {group}\n"));
    }

    fn is_running(&self) -> bool {
        matches!(self.0.lock().unwrap_or_else(PoisonError::into_inner).try_wait(), Ok(None))
    }

    fn tell(&self, line: &str) {
        if let Some(stdin) = &mut self.0.lock().unwrap_or_else(PoisonError::into_inner).stdin {
            _ = stdin.write_all(line.as_bytes());
        }
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        let shell = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        _ = shell.kill();
        _ = shell.wait();
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::process::ExitStatusExt;

    use super::*;

    /// Exits with 0 at the end of its stdin.
    fn guest() -> (Child, i32) {
        let guest = Command::new("cat").stdin(Stdio::piped()).process_group(0).spawn().unwrap();
        let group = guest.id().try_into().unwrap();
        (guest, group)
    }

    #[test]
    fn it_stops_the_groups_that_it_still_watches_after_thousands_have_come_and_gone() {
        let watchdog = Watchdog::start().unwrap();
        let [mut watched, mut forgotten] = [guest(), guest()];
        // No system gives out ids this high.
        let others = (i32::MAX - 5000)..i32::MAX;
        for group in others.clone().chain([watched.1, forgotten.1]) {
            watchdog.watch(group);
        }
        for group in others.rev().chain([forgotten.1]) {
            watchdog.forget(group);
        }
        // This closes its stdin, as the host's death does.
        watchdog.0.lock().unwrap().wait().unwrap();
        assert_eq!(watched.0.wait().unwrap().signal(), Some(15));
        assert_eq!(forgotten.0.wait().unwrap().code(), Some(0));
    }

    #[test]
    fn one_that_was_killed_is_replaced() {
        let killed = Watchdog::shared().unwrap();
        killed.0.lock().unwrap().kill().unwrap();
        killed.0.lock().unwrap().wait().unwrap();
        assert!(Watchdog::shared().unwrap().is_running());
    }
}
