//! A recorded run: its stream, and what else is known of it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use anyhow::{Context, Result};
use guestwire_codecs::Item;
use guestwire_host::{Activity, Exit, Outcome, Pipe, ThymePhase, Tracker};
use guestwire_protocol::{AnyRecord, Format};
use indicatif::ProgressBar;

use super::{DecodeOptions, InputArgs, Source, Stream};

/// Is shown a stream as it is read.
pub trait Observer {
    /// An item, ahead of its activities.
    fn item(&mut self, _pipe: Pipe, _item: &Item<AnyRecord>) -> Result<()> {
        Ok(())
    }

    fn activity(&mut self, activity: Activity) -> Result<()>;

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
    phase: PhaseArg,

    /// The file that a Thyme task wrote its storage to
    #[arg(long, value_name = "FILE")]
    storage: Option<PathBuf>,
}

impl RunArgs {
    pub fn open(&self, progress: Option<&ProgressBar>) -> Result<Recorded> {
        let recorded = Recorded::open(
            &self.input.options,
            self.input.file.as_deref(),
            self.stderr.as_deref(),
            progress,
        )?;
        let tracker = recorded.tracker.with_thyme_phase(self.phase.into());
        Ok(Recorded {
            tracker,
            exit: self.exit_code.map(Exit::Code),
            storage: self.read_storage()?,
            ..recorded
        })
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
    stdout: Stream,
    stderr: Option<Stream>,
    tracker: Tracker,
    exit: Option<Exit>,
    storage: Option<String>,
}

impl Recorded {
    pub fn open(
        options: &DecodeOptions,
        stdout: Option<&Path>,
        stderr: Option<&Path>,
        progress: Option<&ProgressBar>,
    ) -> Result<Self> {
        let open_stderr = |options: &DecodeOptions| {
            stderr.map(|path| options.read(Source::open(Some(path), None)?)).transpose()
        };
        let mut options = options.clone();
        // A workflow that was killed has records only on stderr.
        if options.format.is_none() && stderr.is_some_and(Path::is_file) {
            let detected = open_stderr(&options).ok().flatten().map(|stream| stream.format);
            options.format = detected.filter(|&format| Tracker::new(format).reads_stderr());
        }
        let stdout = options.read(Source::open(stdout, progress)?)?;
        options.format = Some(stdout.format);
        let stderr = open_stderr(&options)?;
        let tracker = Tracker::new(stdout.format).with_both_pipes(stderr.is_some());
        Ok(Self { stdout, stderr, tracker, exit: None, storage: None })
    }

    pub fn format(&self) -> Format {
        self.stdout.format
    }

    /// Reads it to the end, and gives the last run's outcome.
    pub fn follow(self, observer: &mut impl Observer) -> Result<Arc<Outcome>> {
        let Self { mut stdout, mut stderr, mut tracker, exit, storage } = self;
        let (mut next_out, mut next_err) = (None, None);
        loop {
            if next_out.is_none() {
                next_out = stdout.next_or_pause(|| observer.pause())?;
            }
            if let (None, Some(stderr)) = (&next_err, &mut stderr) {
                next_err = stderr.next_or_pause(|| observer.pause())?;
            }
            let Some(pipe) = tracker.next_pipe(next_out.as_ref(), next_err.as_ref()) else { break };
            let next = if pipe == Pipe::Stdout { &mut next_out } else { &mut next_err };
            let Some(item) = next else { break };
            observer.item(pipe, item)?;
            tracker.push_from(pipe, item).try_for_each(|activity| observer.activity(activity))?;
            *next = None;
        }
        if let Some(storage) = storage {
            tracker.set_thyme_storage(&storage);
        }
        let (activities, outcome) = tracker.finish(exit);
        activities.into_iter().try_for_each(|activity| observer.activity(activity))?;
        Ok(outcome)
    }
}
