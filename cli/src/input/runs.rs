//! A recorded run: its stream, and what else is known of it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use anyhow::{Context, Result};
use guestwire_codecs::{Item, Undetected};
use guestwire_host::internal::ExitFile;
use guestwire_host::{Activity, Exit, LogFollower, Outcome, Pipe, ThymePhase, Update};
use guestwire_protocol::{AnyRecord, Format};
use indicatif::ProgressBar;

use super::following::{Following, Step};
use super::hints::{HINT_SAMPLE, PrefixHint, explain_undetected};
use super::source::{READ_SIZE, Source, read_some};
use super::{DecodeOptions, InputArgs};

/// To clear a whole buffer for each of many small files would cost more than to read them.
const FIRST_READ_SIZE: usize = 8 << 10;

/// Is shown a stream as it is read.
pub trait Observer {
    /// An item, ahead of its activities.
    fn item(&mut self, _pipe: Pipe, _item: &Item<AnyRecord>) -> Result<()> {
        Ok(())
    }

    fn activity(&mut self, activity: Activity) -> Result<()>;

    /// The outcome of the run that began last, with all that followed its end.
    fn finished(&mut self, _outcome: Arc<Outcome>) -> Result<()> {
        Ok(())
    }

    /// Reading may now have to wait, so output must be flushed.
    fn pause(&mut self) -> Result<()>;
}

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
}

impl RunArgs {
    pub fn open(&self, progress: Option<&ProgressBar>) -> Result<Recorded> {
        let recorded = Recorded::open(
            self.phase.into(),
            &self.input.options,
            self.input.file.as_deref(),
            self.stderr.as_deref(),
            progress,
        )?;
        let ending = ExitFile { exit: self.exit_code.map(Exit::Code), was_stopped: false };
        Ok(Recorded { ending, storage: self.read_storage()?, ..recorded })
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
    hint: PrefixHint,
    ending: ExitFile,
    storage: Option<String>,
}

impl Recorded {
    /// Opens the files, and reads as much as it takes to know their format.
    pub fn open(
        phase: ThymePhase,
        options: &DecodeOptions,
        stdout: Option<&Path>,
        stderr: Option<&Path>,
        progress: Option<&ProgressBar>,
    ) -> Result<Self> {
        let mut files = Files {
            stdout: Source::open(stdout, progress)?,
            stderr: stderr.map(|path| Source::open(Some(path), None)).transpose()?,
            chunk: vec![0; FIRST_READ_SIZE],
            head: Vec::new(),
            error: None,
        };
        let mut options = options.clone();
        let mut follower = if files.stderr.is_some() {
            // A guest may stamp its own stderr, so that alone says nothing.
            options.container_log |= files.stdout.has_timestamps();
            Following::Process(options.follower().with_thyme_phase(phase).with_both_pipes(true))
        } else {
            let follower = LogFollower::new(options.follower().with_thyme_phase(phase));
            Following::Log { follower, is_open: true }
        };
        let format = loop {
            if let Some(format) = follower.format() {
                break format;
            }
            let pipe = if let Step::Read(pipe) = follower.step() { pipe } else { Pipe::Stdout };
            if let Err(undetected) = files.read(pipe, &mut follower) {
                let cause =
                    files.error.unwrap_or_else(|| explain_undetected(&undetected, &files.head));
                return Err(
                    cause.context(format!("cannot tell the format of {}", files.stdout.name))
                );
            }
        };
        let hint = PrefixHint::new(options.container_log);
        Ok(Self { files, follower, format, hint, ending: ExitFile::default(), storage: None })
    }

    pub fn with_ending(self, ending: ExitFile) -> Self {
        Self { ending, ..self }
    }

    pub fn format(&self) -> Format {
        self.format
    }

    /// Reads it to the end. After an error in reading, `observer` still gets all that was read.
    pub fn follow(mut self, observer: &mut impl Observer) -> Result<()> {
        loop {
            match self.follower.step() {
                Step::Read(pipe) => {
                    observer.pause()?;
                    self.files.read(pipe, &mut self.follower)?;
                }
                Step::Update(Update::Item(pipe, item)) => {
                    self.hint.check(&item, self.format, &self.files.stdout.name);
                    observer.item(pipe, &item)?;
                }
                Step::Update(Update::Activity(activity)) => observer.activity(activity)?,
                Step::Update(Update::Finished(outcome)) => {
                    observer.finished(outcome)?;
                    return self.files.error.map_or(Ok(()), Err);
                }
                Step::Update(_) => {}
                Step::Finish => self.follower.finish(self.ending, self.storage.take())?,
            }
        }
    }
}

struct Files {
    stdout: Source,
    stderr: Option<Source>,
    chunk: Vec<u8>,
    /// The start of stdout, to explain why it has no format.
    head: Vec<u8>,
    /// Held back until all that was read before it is out.
    error: Option<anyhow::Error>,
}

impl Files {
    /// Reads one pipe's file once.
    fn read(&mut self, pipe: Pipe, follower: &mut Following) -> Result<(), Undetected> {
        let source = match (pipe, &mut self.stderr) {
            (Pipe::Stderr, Some(stderr)) => stderr,
            _ => &mut self.stdout,
        };
        match read_some(&mut source.bytes, &mut self.chunk) {
            Ok(bytes) => {
                if follower.format().is_none()
                    && pipe == Pipe::Stdout
                    && self.head.len() < HINT_SAMPLE
                {
                    self.head.extend_from_slice(bytes);
                }
                let result = follower.take(pipe, Ok(bytes));
                if bytes.len() == FIRST_READ_SIZE {
                    self.chunk.resize(READ_SIZE, 0);
                }
                result
            }
            Err(error) => {
                let result = follower.take(pipe, Err(&error));
                self.error =
                    Some(anyhow::Error::new(error).context(format!("cannot read {}", source.name)));
                result
            }
        }
    }
}
