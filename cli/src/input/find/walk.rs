//! Finding the logs under some paths, in the order of their names.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::anyhow;
use walkdir::WalkDir;

use super::files::LogFiles;
use super::named::Neighbours;

pub struct FoundLog {
    pub files: LogFiles,
    pub origin: Origin,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// The user named it, so it must be a log.
    Named,
    Folder,
}

#[derive(Default)]
pub struct Found {
    pub logs: Vec<FoundLog>,
    /// FIFOs, sockets and devices, which are never opened.
    pub special_files: u64,
    pub errors: Vec<anyhow::Error>,
}

/// Links are followed, and whatever can be reached in two ways is found once.
pub fn find(paths: &[PathBuf]) -> Found {
    let (mut walk, mut neighbours) = (Walk::default(), Neighbours::default());
    let named: HashSet<_> = paths.iter().map(PathBuf::as_path).collect();
    for path in paths {
        if path.is_dir() {
            walk.add_folder(path);
        } else {
            let files = neighbours.log_of(path, |path| named.contains(path));
            walk.found.logs.push(FoundLog { files, origin: Origin::Named });
        }
    }
    walk.finish()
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
        let logs = LogFiles::group(files).into_iter();
        self.found.logs.extend(logs.map(|files| FoundLog { files, origin: Origin::Folder }));
    }

    /// Drops each named or linked file that a folder, or an earlier name, leads to as well.
    fn finish(mut self) -> Found {
        let mut seen = HashSet::new();
        self.found.logs.retain(|log| {
            if log.origin == Origin::Folder && !self.links.contains(log.files.newest()) {
                return true;
            }
            let Ok(real) = log.files.newest().canonicalize() else { return true };
            let is_walked = real.parent().is_some_and(|folder| self.folders.contains(folder));
            !is_walked && seen.insert(real)
        });
        self.found
    }
}
