//! Finding the logs under some paths, in the order of their names.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::anyhow;
use walkdir::WalkDir;

use super::log::Log;
use crate::input::companions::{self, has_extension, is_companion, unpacked};

/// Of several files with one stem, the log is the first with one of these endings.
const LOG_EXTENSIONS: [&str; 6] = ["stdout", "jsonl", "ndjson", "sse", "log", "out"];

#[derive(Default)]
pub struct Found {
    pub logs: Vec<Log>,
    /// FIFOs, sockets and devices, which are never opened.
    pub special_files: u64,
    pub errors: Vec<anyhow::Error>,
}

/// Links are followed, and whatever can be reached in two ways is found once.
pub fn find(paths: &[PathBuf]) -> Found {
    let mut walk = Walk::default();
    for path in paths {
        if path.is_dir() {
            walk.add_folder(path);
        } else {
            walk.found.logs.push(Log::alone(path.clone()));
        }
    }
    let found = walk.finish();
    let named = found.logs.iter().filter(|log| !log.is_in_folder);
    companions::note_unread_exit(named.map(|log| &*log.path));
    found
}

#[derive(Default)]
struct Walk {
    found: Found,
    /// The real path of each folder that was entered.
    folders: HashSet<PathBuf>,
    /// The links to files that were found.
    links: HashSet<PathBuf>,
}

impl Walk {
    fn add_folder(&mut self, root: &Path) {
        let mut files = Vec::new();
        let by_path = |a: &walkdir::DirEntry, b: &walkdir::DirEntry| {
            a.path().as_os_str().cmp(b.path().as_os_str())
        };
        let mut entries = WalkDir::new(root).follow_links(true).sort_by(by_path).into_iter();
        while let Some(entry) = entries.next() {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {
                    if entry.path().canonicalize().is_ok_and(|real| !self.folders.insert(real)) {
                        entries.skip_current_dir();
                    }
                }
                Ok(entry) if entry.file_type().is_file() => {
                    if entry.path_is_symlink() {
                        self.links.insert(entry.path().into());
                    }
                    files.push(entry.into_path());
                }
                Ok(_) => self.found.special_files += 1,
                // An error without a cause is a link back to a folder that is being read.
                Err(error) => {
                    let path = error.path().unwrap_or(root).display();
                    let cause = error.io_error();
                    self.found
                        .errors
                        .extend(cause.map(|cause| anyhow!("cannot read {path}: {cause}")));
                }
            }
        }
        self.found.logs.extend(pair(files));
    }

    /// Drops each named or linked file that a folder, or an earlier name, leads to as well.
    fn finish(mut self) -> Found {
        let mut seen = HashSet::new();
        self.found.logs.retain(|log| {
            if log.is_in_folder && !self.links.contains(&log.path) {
                return true;
            }
            let Ok(real) = log.path.canonicalize() else { return true };
            let is_walked = real.parent().is_some_and(|folder| self.folders.contains(folder));
            !is_walked && seen.insert(real)
        });
        self.found
    }
}

/// Gives each `.stderr` and `.exit` file to the log of its stem. One that has none stands alone.
fn pair(files: Vec<PathBuf>) -> Vec<Log> {
    // For each stem that has a companion, the rank of its best log's ending, and that log's index.
    let mut owners: HashMap<PathBuf, Option<(usize, usize)>> = HashMap::new();
    for path in files.iter().filter(|path| is_companion(path)) {
        owners.insert(unpacked(path).with_extension(""), None);
    }
    if !owners.is_empty() {
        for (index, path) in files.iter().enumerate().filter(|(_, path)| !is_companion(path)) {
            let name = unpacked(path);
            let rank = LOG_EXTENSIONS.iter().position(|known| has_extension(&name, known));
            let claim = (rank.unwrap_or(LOG_EXTENSIONS.len()), index);
            for stem in [name.with_extension(""), name.into_owned()] {
                if let Some(owner) = owners.get_mut(&stem) {
                    *owner = Some(owner.map_or(claim, |held| held.min(claim)));
                }
            }
        }
    }
    let mut logs: Vec<_> = files.into_iter().map(|path| Some(Log::in_folder(path))).collect();
    for index in 0..logs.len() {
        let Some(log) = logs[index].as_ref().filter(|log| is_companion(&log.path)) else {
            continue;
        };
        let name = unpacked(&log.path).into_owned();
        if let Some(&Some((_, owner))) = owners.get(&name.with_extension(""))
            && let Some(companion) = logs[index].take()
            && let Some(owner) = &mut logs[owner]
        {
            let place =
                if has_extension(&name, "exit") { &mut owner.exit } else { &mut owner.stderr };
            *place = Some(companion.path);
        }
    }
    logs.into_iter().flatten().collect()
}
