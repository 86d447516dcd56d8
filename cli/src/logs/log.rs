//! One log among many, with the files that belong to it.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use guestwire_codecs::Item;
use guestwire_host::internal::{Detail, ExitFile};
use guestwire_host::{Activity, LogSource, Outcome, Pipe};
use guestwire_protocol::internal::Subject;
use guestwire_protocol::{AnyRecord, Format, Record};

use super::recordless;
use crate::input::{
    Ambiguous, DecodeOptions, Files, NotALog, Observer, PhaseArg, Recorded, Source,
};

/// More than any `.exit` file holds.
const MAX_EXIT_BYTES: u64 = 4096;

pub struct Log {
    pub path: PathBuf,
    pub stderr: Option<PathBuf>,
    pub exit: Option<PathBuf>,
    /// Whether it was found, rather than named.
    pub is_in_folder: bool,
}

/// A log whose format has been looked for.
pub struct OpenLog<'a> {
    log: &'a Log,
    recorded: Result<Recorded>,
    ending: Option<ExitFile>,
    exit_error: Option<anyhow::Error>,
    is_forced: bool,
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

    fn name(&self) -> String {
        self.path.to_string_lossy().into_owned()
    }

    /// Reads as much as it takes to know its format.
    pub(super) fn open(&self, options: &DecodeOptions, phase: PhaseArg) -> OpenLog<'_> {
        let (ending, exit_error) = match self.exit.as_deref().map(read_exit_file).transpose() {
            Ok(ending) => (ending, None),
            Err(error) => (None, Some(error)),
        };
        // With `--format`, any file opens, so only its records show that it is a log.
        let is_forced = options.format.is_some() && self.is_in_folder;
        let detail = if is_forced { Detail::All } else { Detail::Counts };
        let recorded = self
            .detect(options, phase)
            .map(|recorded| recorded.with_detail(detail).with_ending(ending.unwrap_or_default()));
        OpenLog { log: self, recorded, ending, exit_error, is_forced }
    }

    fn open_files(&self) -> Result<Files> {
        if self.is_in_folder {
            let stdout = Source::open_plain(&self.path)?;
            Ok(Files::new(stdout, self.stderr.as_deref().map(Source::open_plain).transpose()?))
        } else {
            Files::open(Some(&self.path), self.stderr.as_deref(), None)
        }
    }

    fn detect(&self, options: &DecodeOptions, phase: PhaseArg) -> Result<Recorded> {
        let open =
            |options: &DecodeOptions| Recorded::of_files(self.open_files()?, phase.into(), options);
        open(options).or_else(|error| match error.downcast_ref().map(Ambiguous::candidates) {
            // Pi's two formats start with the same header. If that is all, both give the same status.
            Some([Format::Pi, Format::PiSession]) if self.path.is_file() => {
                let mut options = options.clone();
                options.format = Some(Format::PiSession);
                open(&options)
            }
            _ => Err(error),
        })
    }
}

impl OpenLog<'_> {
    pub fn name(&self) -> String {
        self.log.name()
    }

    /// How many bytes of the log it holds. `None` if there may be more to read.
    pub(super) fn held_length(&self) -> Option<u64> {
        self.recorded.as_ref().map_or(Some(0), Recorded::held_length)
    }

    pub(super) fn work_ahead(&mut self) {
        if let Ok(recorded) = &mut self.recorded {
            recorded.work_ahead();
        }
    }

    /// Shows `observer` what it takes to count the log, and gives what `finish` makes of that.
    pub fn read<O: Observer, T>(self, observer: O, finish: impl FnOnce(O) -> T) -> Reading<T> {
        let Self { log, recorded, ending, exit_error, is_forced } = self;
        let awaited = recorded.as_ref().ok().filter(|_| is_forced).map(Recorded::format);
        let mut watcher = RecordWatcher { observer, awaited };
        let followed = match (recorded, ending) {
            (Ok(recorded), _) if recorded.format().subject() == Subject::HostInput => {
                return Reading::NoLog(anyhow!("{} is a host's input, not a run", log.name()));
            }
            (Ok(recorded), _) => recorded.follow(&mut watcher),
            (Err(error), _) if !error.is::<NotALog>() => return Reading::Unreadable(error),
            (Err(_), Some(ending)) => recordless::report(log, ending, &mut watcher),
            (Err(error), None) => {
                return exit_error.map_or(Reading::NoLog(error), Reading::Unreadable);
            }
        };
        let is_stray = watcher.awaited.is_some() && ending.is_none();
        match followed.err().or(exit_error) {
            Some(error) => Reading::Partial(finish(watcher.observer), error),
            None if is_stray => Reading::NoLog(anyhow!("{} has no record", log.name())),
            None => Reading::Whole(finish(watcher.observer)),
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
    /// The format of which a record has yet to show that the file is a log.
    awaited: Option<Format>,
}

impl<O: Observer> Observer for RecordWatcher<O> {
    fn turn_to(&mut self, source: LogSource<'_>) -> Result<()> {
        self.observer.turn_to(source)
    }

    #[inline]
    fn item(&mut self, pipe: Pipe, item: &Item<AnyRecord>) -> Result<()> {
        self.awaited.take_if(|_| item.record().is_some_and(Record::is_typed));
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
