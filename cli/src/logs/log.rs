//! One log among many, with the files that belong to it.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use guestwire_codecs::{Item, ItemKind};
use guestwire_host::internal::ExitFile;
use guestwire_host::{Activity, Outcome, Pipe};
use guestwire_protocol::AnyRecord;

use crate::input::{DecodeOptions, NotALog, Observer, PhaseArg, Recorded};

/// More than any `.exit` file holds.
const MAX_EXIT_BYTES: u64 = 4096;

pub struct Log {
    pub path: PathBuf,
    pub stderr: Option<PathBuf>,
    pub exit: Option<PathBuf>,
    /// Whether it was found, rather than named.
    pub is_in_folder: bool,
}

/// What came of reading a file.
pub enum Reading<T> {
    Whole(T),
    /// What was read, and why that is not all.
    Partial(T, anyhow::Error),
    NoLog(anyhow::Error),
    Unreadable(anyhow::Error),
}

impl Log {
    pub(super) fn alone(path: PathBuf) -> Self {
        Self { path, stderr: None, exit: None, is_in_folder: false }
    }

    pub(super) fn in_folder(path: PathBuf) -> Self {
        Self { is_in_folder: true, ..Self::alone(path) }
    }

    pub fn name(&self) -> String {
        self.path.display().to_string()
    }

    /// Shows the log to `observer`, and gives what `finish` makes of that.
    pub fn read<O: Observer, T>(
        &self,
        options: &DecodeOptions,
        phase: PhaseArg,
        observer: O,
        finish: impl FnOnce(O) -> T,
    ) -> Reading<T> {
        let exit_file = self.exit.as_deref().map(read_exit_file).transpose();
        let ending = exit_file.as_ref().ok().copied().flatten().unwrap_or_default();
        let failure = ending.exit.filter(|exit| !exit.is_success());
        let recorded = match Recorded::open(
            phase.into(),
            options,
            Some(&self.path),
            self.stderr.as_deref(),
            None,
        ) {
            Ok(recorded) => recorded.with_ending(ending),
            Err(error) if !error.is::<NotALog>() => return Reading::Unreadable(error),
            // To skip it would hide a guest that failed before its first record.
            Err(error) => {
                return match failure {
                    Some(exit) => Reading::Unreadable(error.context(format!("a guest {exit}"))),
                    None => Reading::NoLog(error),
                };
            }
        };
        let mut watcher = RecordWatcher { observer, has_record: false };
        match recorded.follow(&mut watcher).and(exit_file) {
            Err(error) => Reading::Partial(finish(watcher.observer), error),
            // With `--format`, any file opens.
            Ok(None) if self.is_in_folder && !watcher.has_record => {
                Reading::NoLog(anyhow!("{} has no record", self.name()))
            }
            Ok(_) => Reading::Whole(finish(watcher.observer)),
        }
    }
}

fn read_exit_file(path: &Path) -> Result<ExitFile> {
    let read = || {
        let mut text = String::new();
        File::open(path)?.take(MAX_EXIT_BYTES).read_to_string(&mut text)?;
        ExitFile::parse(&text).context("its first line is no exit code, `signal N` or `unknown`")
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

struct RecordWatcher<O> {
    observer: O,
    has_record: bool,
}

impl<O: Observer> Observer for RecordWatcher<O> {
    #[inline]
    fn item(&mut self, pipe: Pipe, item: &Item<AnyRecord>) -> Result<()> {
        self.has_record |= !matches!(item.kind, ItemKind::Text(_) | ItemKind::Control(_));
        self.observer.item(pipe, item)
    }

    #[inline]
    fn activity(&mut self, activity: Activity) -> Result<()> {
        self.observer.activity(activity)
    }

    fn finished(&mut self, outcome: Arc<Outcome>) -> Result<()> {
        self.observer.finished(outcome)
    }

    fn pause(&mut self) -> Result<()> {
        self.observer.pause()
    }
}
