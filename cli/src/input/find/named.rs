//! The log that a user means by one of its names.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::files::LogFiles;

/// The logs of the folders that have been looked at, by each of their files' names.
#[derive(Default)]
pub struct Neighbours {
    folders: HashSet<PathBuf>,
    logs: Vec<LogFiles>,
    by_path: HashMap<PathBuf, usize>,
}

impl LogFiles {
    /// The log that `path` is a part of. A recording is found by any of its files, or by their prefix.
    pub fn named(path: &Path) -> Self {
        Neighbours::default().log_of(path, |_| false)
    }
}

impl Neighbours {
    /// The log that `path` belongs to. Unless the log is a recording, which has an `.exit` file, a
    /// companion is included only if `is_named` holds for it.
    pub fn log_of(&mut self, path: &Path, is_named: impl Fn(&Path) -> bool) -> LogFiles {
        let name = if path.exists() { path.into() } else { path.with_added_extension("exit") };
        if !name.is_file() {
            return LogFiles::alone(path.into());
        }
        self.list(name.parent().unwrap_or(Path::new("")));
        let Some(mut log) = self.by_path.get(&name).map(|index| self.logs[*index].clone()) else {
            return LogFiles::alone(path.into());
        };
        if log.exit.is_none() {
            if !log.parts.iter().any(|part| part == path || is_named(part)) {
                return LogFiles::alone(path.into());
            }
            log.stderr.take_if(|stderr| !is_named(stderr));
            log.stdin.take_if(|stdin| !is_named(stdin));
        }
        log
    }

    /// A folder that cannot be listed shows no neighbours, and its named files are read alone.
    fn list(&mut self, folder: &Path) {
        if !self.folders.insert(folder.into()) {
            return;
        }
        let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
        let mut files: Vec<_> = entries
            .map(|entry| (folder.join(entry.file_name()), entry.file_type()))
            .filter(|(path, kind)| kind.as_ref().is_ok_and(|kind| kind.is_file()) || path.is_file())
            .map(|(path, _)| path)
            .collect();
        files.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        for log in LogFiles::group(files) {
            self.by_path.extend(log.paths().map(|path| (path.clone(), self.logs.len())));
            self.logs.push(log);
        }
    }
}
