//! The files of one log, and sorting a folder's files into logs.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use guestwire_host::ExitFile;

use super::names::{Companion, Rotation, rank, unpacked};
use crate::input::file::InputFile;

/// More than any `.exit` file holds.
const MAX_EXIT_BYTES: u64 = 4096;

#[derive(Debug, Clone)]
pub struct LogFiles {
    /// The log's rotated parts, the oldest first. There is at least one.
    pub parts: Vec<PathBuf>,
    pub stderr: Option<PathBuf>,
    pub stdin: Option<PathBuf>,
    pub exit: Option<PathBuf>,
}

impl LogFiles {
    pub fn alone(path: PathBuf) -> Self {
        Self { parts: vec![path], stderr: None, stdin: None, exit: None }
    }

    /// The part that gives the log its name.
    pub fn newest(&self) -> &Path {
        self.parts.last().map_or(Path::new(""), PathBuf::as_path)
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.parts.iter().chain(&self.stderr).chain(&self.stdin).chain(&self.exit)
    }

    pub fn read_exit_file(&self) -> Result<Option<ExitFile>> {
        let Some(path) = &self.exit else { return Ok(None) };
        let read = || {
            let mut text = String::new();
            File::open(path)?.take(MAX_EXIT_BYTES).read_to_string(&mut text)?;
            ExitFile::parse(&text)
                .context("its first line is no exit code, `signal N` or `unknown`")
        };
        read().map(Some).with_context(|| format!("cannot read {}", path.display()))
    }

    /// The content of the recording's `.stdin` file, which is empty if there is no such file.
    pub fn read_stdin_file(&self) -> Result<Vec<u8>> {
        let mut content = Vec::new();
        if let Some(path) = &self.stdin {
            let read = InputFile::open(path)?.read_to_end(&mut content);
            read.with_context(|| format!("cannot read {}", path.display()))?;
        }
        Ok(content)
    }

    /// The logs that `files` make, in their order.
    pub(super) fn group(files: Vec<PathBuf>) -> Vec<Self> {
        add_companions(join_parts(files))
    }
}

/// Gives each rotated part to its log, which may lack a current file.
fn join_parts(files: Vec<PathBuf>) -> Vec<LogFiles> {
    let mut rotated: HashMap<PathBuf, BTreeMap<Rotation, PathBuf>> = HashMap::new();
    let mut logs = Vec::new();
    for path in files {
        let Some((rotation, current)) = Rotation::of(&path) else {
            logs.push(LogFiles::alone(path));
            continue;
        };
        // While a part is being compressed it is there twice, and the plain one sorts first.
        rotated.entry(current).or_default().entry(rotation).or_insert(path);
    }
    for log in &mut logs {
        if let Some(older) = rotated.remove(log.newest()) {
            log.parts.splice(..0, older.into_values());
        }
    }
    let mut orphans: Vec<Vec<_>> =
        rotated.into_values().map(|it| it.into_values().collect()).collect();
    orphans.sort();
    logs.extend(
        orphans.into_iter().map(|parts| LogFiles { parts, ..LogFiles::alone(PathBuf::new()) }),
    );
    logs
}

/// Gives each companion to the log of its stem. One that has no log stands alone.
fn add_companions(logs: Vec<LogFiles>) -> Vec<LogFiles> {
    let companions: Vec<_> = logs.iter().map(|log| Companion::of(log.newest())).collect();
    // For each stem that has a companion, the rank of its best log's name, and that log's index.
    let mut owners: HashMap<&Path, Option<(usize, usize)>> =
        companions.iter().flatten().map(|(_, stem)| (&**stem, None)).collect();
    if owners.is_empty() {
        return logs;
    }
    for (index, log) in logs.iter().enumerate().filter(|(index, _)| companions[*index].is_none()) {
        let name = unpacked(log.newest());
        let claim = (rank(&name), index);
        for stem in [&name.with_extension(""), &*name] {
            if let Some(owner) = owners.get_mut(stem) {
                *owner = Some(owner.map_or(claim, |held| held.min(claim)));
            }
        }
    }
    let mut logs: Vec<_> = logs.into_iter().map(Some).collect();
    for (index, companion) in companions.iter().enumerate() {
        if let Some((companion, stem)) = companion
            && let Some(Some((_, owner))) = owners.get(&**stem)
            && let Some(mut own) = logs[index].take()
            && let Some(owner) = &mut logs[*owner]
        {
            *match companion {
                Companion::Stderr => &mut owner.stderr,
                Companion::Stdin => &mut owner.stdin,
                Companion::Exit => &mut owner.exit,
            } = own.parts.pop();
        }
    }
    logs.into_iter().flatten().collect()
}
