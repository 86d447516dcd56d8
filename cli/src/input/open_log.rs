//! One log, open for reading: the library's reader, with the command's messages and masking.

use std::collections::VecDeque;
use std::io::{self, Write};

use anyhow::{Error, Result};
use guestwire_codecs::log::WrapperDetector;
use guestwire_host::stats::Prices;
use guestwire_host::{Detail, Exit, LogFollower, LogReader, Pipe, ReadError, Redactor, Update};
use guestwire_protocol::{Format, thyme};
use indicatif::ProgressBar;

use super::file::InputFile;
use super::find::LogFiles;
use super::hints::{NotALog, explain_no_record, explain_undetected};
use super::options::{DecodeOptions, PhaseArg, Wrappers};
use crate::output;

/// How a command reads its logs.
#[derive(Clone)]
pub struct Reading {
    pub options: DecodeOptions,
    pub wrappers: Wrappers,
    pub detail: Detail,
    pub phase: PhaseArg,
    pub prices: Prices,
    pub redactor: Option<Redactor>,
    /// Whether the redactor masks the updates, beside the names in our own messages.
    pub masks_updates: bool,
    /// The exit that the user gave, which takes precedence over a recording's.
    pub exit: Option<Exit>,
    pub thyme_storage: Option<String>,
    /// Whether a named file must have a record, since a run in it could otherwise pass unseen.
    pub needs_record: bool,
    pub progress: Option<ProgressBar>,
}

impl Reading {
    pub fn of_items(options: DecodeOptions, wrappers: Wrappers) -> Self {
        Self {
            options,
            wrappers,
            detail: Detail::All,
            phase: PhaseArg::Run,
            prices: Prices::default(),
            redactor: None,
            masks_updates: true,
            exit: None,
            thyme_storage: None,
            needs_record: false,
            progress: None,
        }
    }

    pub fn of_runs(options: DecodeOptions) -> Self {
        Self { needs_record: true, ..Self::of_items(options, Wrappers::Removed) }
    }

    /// Leaves the updates unmasked, for a printer that masks them itself.
    pub fn with_exact_updates(self) -> Self {
        Self { masks_updates: false, ..self }
    }

    pub fn open(&self, files: &LogFiles) -> Result<OpenLog> {
        self.open_input(files, InputFile::open_parts(&files.parts, self.progress.as_ref())?)
    }

    /// Opens a log whose newest part is still being written. A pipe is opened as usual, since it
    /// has a real end.
    pub fn open_growing(&self, files: LogFiles) -> Result<OpenLog> {
        if !files.newest().is_file() {
            return self.open(&files);
        }
        let input = InputFile::open_growing(&files.parts)?;
        self.open_input(&LogFiles { stderr: None, stdin: None, exit: None, ..files }, input)
    }

    /// Reads as much as it takes to know the log's wrapper and first format.
    fn open_input(&self, files: &LogFiles, input: InputFile) -> Result<OpenLog> {
        // A damaged `.exit` file is reported at the end, since the log can still be read without
        // it.
        let (exit_file, mut error) = match files.read_exit_file() {
            Ok(exit_file) => (exit_file, None),
            Err(error) => (None, Some(error)),
        };
        let mut follower = self
            .options
            .follower()
            .with_options(self.phase.setting())
            .with_detail(self.detail)
            .with_prices(self.prices.clone());
        if let Some(exit_file) = exit_file {
            follower = follower.with_exit_file(exit_file);
        }
        match files.read_stdin_file() {
            Ok(content) => follower = follower.with_stdin_file(content),
            Err(unread) => error = error.or(Some(unread)),
        }
        let mut follower = match (self.wrappers, self.options.container_log) {
            (Wrappers::Removed, false) => LogFollower::new(follower),
            (Wrappers::Removed, true) => {
                LogFollower::with_detector(follower, WrapperDetector::expecting())
            }
            (Wrappers::Kept, flag) => {
                LogFollower::without_wrapper(follower.with_container_log(flag))
            }
        };
        if let Some(json) = &self.thyme_storage {
            follower.set_option(thyme::Setting::StorageFile(json.clone()));
        }
        let (name, is_stdin) = (input.name.clone(), input.is_stdin());
        let mut reader = LogReader::new(follower, input).with_exit(self.exit);
        if let Some(stderr) = &files.stderr {
            reader = reader.with_stderr(InputFile::open(stderr)?);
        }
        let is_ending_known = exit_file.is_some() || self.exit.is_some();
        let mut log = OpenLog {
            name,
            reader,
            wrappers: self.wrappers,
            needs_record: self.needs_record && !is_ending_known && !is_stdin,
            redactor: self.redactor.clone(),
            masks_updates: self.masks_updates,
            waiting: VecDeque::new(),
            silence: Silence::None,
            error,
        };
        while log.format().is_none() || log.reader.follower().is_sampling() {
            if let Some(update) = log.next_buffered() {
                log.waiting.push_front(update);
                break;
            } else if !log.read()? {
                break;
            }
        }
        Ok(log)
    }
}

pub struct OpenLog {
    name: String,
    reader: LogReader<InputFile>,
    wrappers: Wrappers,
    needs_record: bool,
    redactor: Option<Redactor>,
    masks_updates: bool,
    waiting: VecDeque<Update>,
    silence: Silence,
    /// An error that is held back until every update from before it has been taken.
    error: Option<Error>,
}

/// What the follower has been told of a live log since its last bytes.
#[derive(Clone, Copy, PartialEq)]
enum Silence {
    None,
    Paused,
    Idle,
}

impl OpenLog {
    /// The log's name in messages.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The format of the last update. `None` for a recording that has no record.
    pub fn format(&self) -> Option<Format> {
        self.reader.follower().format()
    }

    /// The number of the source that gave the last update. It is 0 in a log without a wrapper.
    pub fn source_number(&self) -> u64 {
        self.reader.follower().source().map_or(0, |source| source.number)
    }

    /// The name of that source.
    pub fn source_name(&self) -> Option<String> {
        Some(self.masked(self.reader.follower().source()?.name?))
    }

    pub fn is_redacted(&self) -> bool {
        self.redactor.is_some()
    }

    pub fn masked(&self, text: &str) -> String {
        self.redactor.as_ref().map_or_else(|| text.into(), |redactor| redactor.text(text))
    }

    /// Whether the log is live, and its writer has paused.
    pub fn is_quiet(&self) -> bool {
        self.reader.file(Pipe::Stdout).is_some_and(InputFile::is_quiet)
    }

    /// The next update. `out` is flushed ahead of any wait for input.
    pub fn next(&mut self, out: &mut impl Write) -> Result<Option<Update>> {
        loop {
            if let Some(update) = self.next_buffered() {
                return Ok(Some(update));
            }
            out.flush()?;
            if !self.read()? {
                return Ok(None);
            }
        }
    }

    /// The next update, if it can be had without reading.
    #[inline]
    pub fn next_buffered(&mut self) -> Option<Update> {
        while self.waiting.is_empty() {
            let update = self.reader.next_buffered()?;
            match self.redactor.as_mut().filter(|_| self.masks_updates) {
                Some(redactor) => self.waiting.extend(redactor.push_update(update)),
                None => return Some(update),
            }
        }
        self.waiting.pop_front()
    }

    /// Reads once, or tells the follower that the log has gone quiet. Returns `false` after the
    /// last update.
    pub fn read(&mut self) -> Result<bool> {
        let is_detecting = self.reader.follower().is_detecting();
        let is_idle = || self.reader.file(Pipe::Stdout).is_some_and(InputFile::is_idle);
        let read = if self.silence == Silence::None && is_detecting && self.is_quiet() {
            self.silence = Silence::Paused;
            self.reader.follower_mut().pause().map(|()| true).map_err(ReadError::Undetected)
        } else if self.silence != Silence::Idle && is_idle() {
            self.silence = Silence::Idle;
            self.reader.follower_mut().idle();
            Ok(true)
        } else {
            self.silence = Silence::None;
            self.reader.read()
        };
        match read {
            Ok(true) => Ok(true),
            Ok(false) if self.format().is_some() || self.error.is_none() => Ok(false),
            Ok(false) => self.error.take().map_or(Ok(false), Err),
            Err(ReadError::Io(pipe, error)) => {
                self.error = Some(self.cannot_read(pipe, error));
                Ok(true)
            }
            Err(ReadError::Undetected(undetected)) => {
                let explain =
                    || explain_undetected(&undetected, head_of(&self.reader), self.wrappers);
                let cause = self.error.take().unwrap_or_else(explain);
                Err(cause.context(format!("cannot tell the format of {}", self.name)))
            }
            Err(error) => Err(error.into()),
        }
    }

    /// Fails if the log could not be read in full, or lacks a record that it needs. Call it after
    /// the last update.
    pub fn finish(mut self) -> Result<()> {
        if let Some(error) = self.error.take() {
            return Err(error);
        }
        let follower = self.reader.follower();
        let Some(format) = follower.format().filter(|_| !follower.has_records()) else {
            return Ok(());
        };
        let why = explain_no_record(format, head_of(&self.reader), self.wrappers);
        if self.needs_record {
            return Err(why.context(format!("{} has no `{format}` record", self.name)));
        } else if !why.is::<NotALog>() {
            output::note(format_args!("{}: {why}", self.name));
        }
        Ok(())
    }

    /// [`finish`](Self::finish), for a log that is read alone. It also names the sources that showed
    /// no format: each is a sidecar, or else a guest that failed before its first record.
    pub fn finish_alone(self) -> Result<()> {
        let names = self.reader.follower().passed_over();
        if !names.is_empty() {
            let names = names.join(", ");
            output::note(format_args!("{}: no records from {names}", self.name));
        }
        self.finish()
    }

    fn cannot_read(&self, pipe: Pipe, error: io::Error) -> Error {
        let name = self.reader.file(pipe).map_or(&self.name, |file| &file.name);
        Error::new(error).context(format!("cannot read {name}"))
    }
}

fn head_of(reader: &LogReader<InputFile>) -> &[u8] {
    reader.file(Pipe::Stdout).map_or(&[], InputFile::head)
}
