//! Stopping the guests of a host that is killed, and so cannot stop them itself.
//!
//! The kernel's own way, `PR_SET_PDEATHSIG`, needs `unsafe` and reaches no grandchild. Instead one
//! shell reads the ids of the guests' groups from a pipe. However the host dies, that pipe closes.

use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError, Weak};

/// A stopped process acts on SIGTERM only once it is continued.
const SCRIPT: &str = r#"
trap '' HUP INT QUIT TERM
groups=' '
while read -r change group; do
    case $change in
        +) groups="$groups$group " ;;
        -) groups="${groups%% "$group" *} ${groups#* "$group" }" ;;
    esac
done
signal() { for group in $groups; do kill -s "$1" -- "-$group"; done; }
signal TERM
signal CONT
command -p sleep 1
signal KILL
"#;

/// It lives for as long as the host has a guest.
#[derive(Debug)]
pub struct Watchdog(Mutex<Child>);

impl Watchdog {
    /// The one that is running, or else a new one.
    pub fn shared() -> io::Result<Arc<Self>> {
        static SHARED: Mutex<Weak<Watchdog>> = Mutex::new(Weak::new());
        let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(running) = shared.upgrade() {
            return Ok(running);
        }
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", SCRIPT, "guestwire-watchdog"]).env_clear().current_dir("/");
        // In a group of its own, it survives a signal to the host's.
        shell.process_group(0).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let watchdog = Arc::new(Self(Mutex::new(shell.spawn()?)));
        *shared = Arc::downgrade(&watchdog);
        Ok(watchdog)
    }

    pub fn watch(&self, group: i32) {
        self.tell(&format!("+ {group}\n"));
    }

    /// The system can give the id to another group from now on.
    pub fn forget(&self, group: i32) {
        self.tell(&format!("- {group}\n"));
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
