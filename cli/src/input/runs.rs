//! A recorded run: its stream, and what else is known of it.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};
use guestwire_codecs::log::Wrapper;
use guestwire_host::internal::{Detail, ExitFile, Following, Step};
use guestwire_host::{Exit, LogFollower, Redactor, ThymePhase, Update};
use guestwire_protocol::Format;
use indicatif::ProgressBar;

use super::files::Files;
use super::hints::{LineHint, Unwrapping};
use super::source::Source;
use super::{DecodeOptions, InputArgs, Observer, RedactArgs, Redacted, companions};
use crate::output;

#[derive(Debug, Clone, Copy, Default, clap::ValueEnum)]
pub enum PhaseArg {
    #[default]
    Run,
    Callback,
}

impl From<PhaseArg> for ThymePhase {
    fn from(phase: PhaseArg) -> Self {
        match phase {
            PhaseArg::Run => Self::Run,
            PhaseArg::Callback => Self::Callback,
        }
    }
}

/// The arguments of every command that follows a recorded run.
#[derive(Debug, clap::Args)]
pub struct RunArgs {
    #[command(flatten)]
    pub input: InputArgs,

    /// The guest's stderr
    #[arg(long, value_name = "FILE")]
    pub stderr: Option<PathBuf>,

    /// The guest's exit code
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub exit_code: Option<i32>,

    /// What a Thyme task was started for
    #[arg(long, value_enum, default_value_t)]
    pub phase: PhaseArg,

    /// The file that a Thyme task wrote its storage to
    #[arg(long, value_name = "FILE")]
    storage: Option<PathBuf>,

    #[command(flatten)]
    pub secrets: RedactArgs,
}

impl RunArgs {
    pub fn open(&self, progress: Option<&ProgressBar>) -> Result<Recorded> {
        self.read(|| Files::open(self.input.file.as_deref(), self.stderr.as_deref(), progress))
    }

    /// The same, but a file's end is only a pause. A pipe has its own end.
    pub fn open_growing(&self) -> Result<Recorded> {
        match self.input.file.as_deref().filter(|path| path.is_file()) {
            Some(path) => self.read(|| Ok(Files::new(Source::open_growing(path)?, None))),
            None => self.open(None),
        }
    }

    fn read(&self, open: impl FnOnce() -> Result<Files>) -> Result<Recorded> {
        let redactor = self.secrets.redactor()?;
        let recorded = Recorded::of_files(open()?, self.phase.into(), &self.input.options)?;
        if self.exit_code.is_none() {
            companions::note_unread_exit(self.input.file.as_deref());
        }
        let ending = ExitFile { exit: self.exit_code.map(Exit::Code), ..ExitFile::default() };
        Ok(Recorded {
            ending,
            storage: self.read_storage()?,
            names_passed_over: true,
            redactor,
            ..recorded
        })
    }

    pub fn describes_one_log(&self) -> bool {
        self.stderr.is_some() || self.exit_code.is_some() || self.storage.is_some()
    }

    fn read_storage(&self) -> Result<Option<String>> {
        let Some(path) = &self.storage else { return Ok(None) };
        match fs::read(path) {
            Ok(bytes) => Ok(Some(String::from_utf8_lossy(&bytes).into_owned())),
            // A task that fails does not write the file.
            Err(error)
                if error.kind() == io::ErrorKind::NotFound
                    && self.exit_code.is_some_and(|code| code != 0) =>
            {
                Ok(None)
            }
            Err(error) => Err(error).with_context(|| format!("cannot read {}", path.display())),
        }
    }
}

/// A recorded run, open for reading.
pub struct Recorded {
    files: Files,
    follower: Following,
    format: Format,
    hint: LineHint,
    /// Whether to name the sources that showed no format. Among many logs that would be noise.
    names_passed_over: bool,
    ending: ExitFile,
    storage: Option<String>,
    redactor: Option<Redactor>,
}

impl Recorded {
    /// Reads as much of the files as it takes to know their wrapper and format.
    pub fn of_files(mut files: Files, phase: ThymePhase, options: &DecodeOptions) -> Result<Self> {
        let mut options = options.clone();
        let follower = |options: &DecodeOptions| options.follower().with_thyme_phase(phase);
        let following = if !files.has_stderr() {
            Following::log(LogFollower::with_detector(
                follower(&options),
                options.wrapper_detector(),
            ))
        } else {
            match files.unwrapper(options.wrapper_detector()) {
                Some(unwrapper) if unwrapper.wrapper() != Wrapper::Timestamps => {
                    let stderr = files.take_stderr(LogFollower::MAX_STDERR + 1);
                    Following::log(LogFollower::with_stderr(follower(&options), unwrapper, &stderr))
                }
                // Times alone leave one stream, so its stderr need not be held.
                unwrapper => {
                    options.container_log |= unwrapper.is_some();
                    Following::pipes(follower(&options).with_both_pipes(true))
                }
            }
        };
        Self::start(files, following, &options, Unwrapping::Any)
    }

    /// Opens a run whose items keep their bytes: it is unwrapped only by `--container-log`.
    pub fn open_verbatim(
        options: &DecodeOptions,
        stdout: Option<&Path>,
        stderr: Option<&Path>,
    ) -> Result<Self> {
        let following = Following::pipes(options.follower().with_both_pipes(stderr.is_some()));
        Self::start(Files::open(stdout, stderr, None)?, following, options, Unwrapping::WhenAsked)
    }

    pub(super) fn of_log(log: Source, options: &DecodeOptions) -> Result<Self> {
        let follower = LogFollower::with_detector(options.follower(), options.wrapper_detector());
        let recorded =
            Self::start(Files::new(log, None), Following::log(follower), options, Unwrapping::Any)?;
        Ok(Self { names_passed_over: true, ..recorded })
    }

    fn start(
        mut files: Files,
        mut follower: Following,
        options: &DecodeOptions,
        unwrapping: Unwrapping,
    ) -> Result<Self> {
        let format = files.read_to_format(&mut follower, unwrapping)?;
        let hint = LineHint::new(unwrapping, options.container_log || follower.is_wrapped());
        Ok(Self {
            files,
            follower,
            format,
            hint,
            names_passed_over: false,
            ending: ExitFile::default(),
            storage: None,
            redactor: None,
        })
    }

    pub fn with_ending(mut self, ending: ExitFile) -> Self {
        self.follower.replay(ending);
        Self { ending, ..self }
    }

    /// Lets it leave out what the observer will not look at, which saves time.
    pub fn with_detail(mut self, detail: Detail) -> Self {
        self.follower.set_detail(detail);
        self
    }

    /// Does some of its work now, if it leaves out details.
    pub fn work_ahead(&mut self) {
        self.follower.work_ahead();
    }

    /// Its length, if it is all in memory and has no file open.
    pub fn held_length(&self) -> Option<u64> {
        self.files.spent_length()
    }

    /// What messages call it.
    pub fn name(&self) -> &str {
        self.files.name()
    }

    /// Its format. In a log of several sources, that of the first to show one.
    pub fn format(&self) -> Format {
        self.format
    }

    pub fn is_redacted(&self) -> bool {
        self.redactor.is_some()
    }

    /// Reads it to the end. After an error in reading, `observer` still gets all that was read.
    pub fn follow(mut self, observer: &mut impl Observer) -> Result<()> {
        let mut observer = Redacted { redactor: self.redactor.take(), observer };
        let (mut last_source, mut was_idle) = (None, false);
        loop {
            if let Some(waiting) = self.follower.waiting_activities() {
                while let Some(activity) = waiting.pop_front() {
                    observer.activity(activity)?;
                }
            }
            let step = self.follower.step();
            if let (Step::Update(_), Some(source)) = (&step, self.follower.source())
                && last_source.replace(source.number) != Some(source.number)
            {
                observer.turn_to(source)?;
            }
            match step {
                Step::Update(Update::Item(pipe, item)) => {
                    self.hint.check(&item, self.format, self.files.name());
                    observer.item(pipe, &item)?;
                }
                Step::Update(Update::Activity(activity)) => observer.activity(activity)?,
                Step::Update(Update::Finished(outcome)) => {
                    observer.finished(outcome)?;
                    self.note_passed_over();
                    return self.files.into_result();
                }
                Step::Update(_) => {}
                Step::Read(pipe) => {
                    observer.pause()?;
                    was_idle = !was_idle && self.files.is_idle();
                    if was_idle {
                        self.follower.idle();
                    } else {
                        self.files.read(pipe, &mut self.follower)?;
                    }
                }
                Step::Finish => self.follower.finish(self.ending, self.storage.take())?,
            }
        }
    }

    /// Such a source is a sidecar, or else a guest that failed before its first record.
    fn note_passed_over(&self) {
        let names = self.follower.passed_over();
        if self.names_passed_over && !names.is_empty() {
            output::note(format_args!("{}: no records from {}", self.name(), names.join(", ")));
        }
    }
}
