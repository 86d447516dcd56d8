//! Finding the processes that a guest has started, in whatever group or session they are. Linux only.
//!
//! A process counts if it is below the guest, or was seen there earlier. One whose parent has died is
//! adopted by an ancestor of the host, and counts if it has the guest's mark in its environment.

use std::collections::BTreeSet;
use std::fs;
use std::hash::{BuildHasher, RandomState};

use rustix::process::{Pid, Signal, kill_process};
use tokio::process::Command;

/// A process id, with the process's start time, since the system reuses ids.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Identity {
    id: u32,
    started: u64,
}

#[derive(Debug, Clone, Copy)]
struct Stat {
    identity: Identity,
    parent: u32,
    group: u32,
    is_zombie: bool,
}

#[derive(Debug, Default)]
pub struct Descendants {
    /// The name of an environment variable that only this guest is given. If the guest is itself a
    /// host, its own guests inherit the variable and get another.
    mark: String,
    guest: Option<Identity>,
    seen: BTreeSet<Identity>,
    terminated: BTreeSet<Identity>,
}

impl Descendants {
    pub fn mark(command: &mut Command) -> Self {
        let mark =
            format!("GUESTWIRE_GUEST_{:016X}", RandomState::new().hash_one(std::process::id()));
        command.env(&mark, "1");
        Self { mark, ..Self::default() }
    }

    /// Call before the guest is waited for, while its id is surely its own.
    pub fn start_at(&mut self, guest: Option<u32>) {
        self.guest = guest.and_then(stat).map(|stat| stat.identity);
    }

    /// Remembers the guest's current descendants. One that has cleared its environment could not be
    /// found by the mark once its parent is gone.
    pub fn look(&mut self) {
        let mut roots: Vec<_> = self.seen.iter().copied().chain(self.guest).collect();
        self.seen.clear();
        while let Some(process) = roots.pop() {
            if is_running(process) && self.seen.insert(process) {
                roots.extend(children(process.id).map(|child| child.identity));
            }
        }
    }

    /// Sends SIGTERM, once, to each descendant outside the guest's group. Returns whether any is
    /// still running.
    pub fn terminate(&mut self) -> bool {
        let strays = self.outside_group();
        for &process in &strays {
            if self.terminated.insert(process) {
                signal(process, Signal::TERM);
                // A stopped process acts on SIGTERM only once it is continued.
                signal(process, Signal::CONT);
            }
        }
        !strays.is_empty()
    }

    pub fn kill(&mut self) {
        self.outside_group().into_iter().for_each(|process| signal(process, Signal::KILL));
    }

    /// The descendants outside the guest's process group. The group itself is signalled as a whole.
    fn outside_group(&mut self) -> Vec<Identity> {
        let Some(guest) = self.guest else { return Vec::new() };
        let parent_of = |id: &u32| stat(*id).map(|stat| stat.parent).filter(|parent| *parent != 0);
        let adopted = std::iter::successors(Some(std::process::id()), parent_of).flat_map(children);
        let marked = adopted.map(|stat| stat.identity).filter(|process| {
            process.started >= guest.started && has_variable(process.id, &self.mark)
        });
        self.seen.extend(marked.collect::<Vec<_>>());
        self.look();
        let is_outside =
            |process: &Identity| stat(process.id).is_some_and(|it| it.group != guest.id);
        self.seen.iter().copied().filter(is_outside).collect()
    }
}

fn stat(id: u32) -> Option<Stat> {
    let text = fs::read(format!("/proc/{id}/stat")).ok()?;
    // The name ahead of these fields can hold any byte. proc_pid_stat(5) numbers them from 3.
    let fields = str::from_utf8(&text[memchr::memrchr(b')', &text)? + 1..]).ok()?;
    let field = |number: usize| fields.split_ascii_whitespace().nth(number - 3);
    Some(Stat {
        identity: Identity { id, started: field(22)?.parse().ok()? },
        parent: field(4)?.parse().ok()?,
        group: field(5)?.parse().ok()?,
        is_zombie: field(3)? == "Z",
    })
}

fn is_running(process: Identity) -> bool {
    stat(process.id).is_some_and(|stat| stat.identity == process && !stat.is_zombie)
}

fn children(parent: u32) -> impl Iterator<Item = Stat> {
    let threads = fs::read_dir(format!("/proc/{parent}/task")).into_iter().flatten().flatten();
    let lists =
        threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok());
    let ids =
        lists.flat_map(|list| list.split_whitespace().flat_map(str::parse).collect::<Vec<_>>());
    ids.filter_map(stat).filter(move |child| child.parent == parent)
}

fn has_variable(id: u32, name: &str) -> bool {
    let entry = format!("{name}=1");
    fs::read(format!("/proc/{id}/environ")).is_ok_and(|environment| {
        environment.split(|byte| *byte == 0).any(|it| it == entry.as_bytes())
    })
}

fn signal(process: Identity, signal: Signal) {
    if let Some(id) = process.id.try_into().ok().and_then(Pid::from_raw)
        && is_running(process)
    {
        _ = kill_process(id, signal);
    }
}
