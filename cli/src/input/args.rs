//! The arguments that name a log, and what else is known of it.

use std::path::PathBuf;
use std::{env, fs, io};

use anyhow::{Context, Result};
use guestwire_host::{Exit, Redactor};

use super::find::LogFiles;
use super::open_log::{OpenLog, Reading};
use super::options::{DecodeOptions, PhaseArg};
use super::prices::PricesArg;
use crate::output;

/// The arguments of every command that reads a log.
#[derive(Debug, clap::Args)]
pub struct InputArgs {
    #[command(flatten)]
    pub options: DecodeOptions,

    /// The file, which may be gzip, zstd or UTF-16 [default: stdin]
    pub file: Option<PathBuf>,
}

impl InputArgs {
    pub fn files(&self) -> LogFiles {
        LogFiles::named(self.file.as_deref().unwrap_or("-".as_ref()))
    }

    pub fn is_folder(&self) -> bool {
        self.file.as_ref().is_some_and(|path| path.is_dir())
    }
}

/// The arguments of every command that judges a log's runs.
#[derive(Debug, clap::Args)]
pub struct RunArgs {
    #[command(flatten)]
    pub input: InputArgs,

    /// The guest's stderr
    #[arg(long, value_name = "FILE")]
    stderr: Option<PathBuf>,

    /// The guest's exit code
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    exit_code: Option<i32>,

    /// What a Thyme task was started for
    #[arg(long, value_enum, default_value_t)]
    phase: PhaseArg,

    /// The file that a Thyme task wrote its storage to
    #[arg(long, value_name = "FILE")]
    storage: Option<PathBuf>,

    #[command(flatten)]
    prices: PricesArg,

    #[command(flatten)]
    pub secrets: RedactArgs,
}

impl RunArgs {
    pub fn open(&self, audience: Audience) -> Result<OpenLog> {
        self.reading(audience)?.open(&self.files())
    }

    pub fn files(&self) -> LogFiles {
        let files = self.input.files();
        LogFiles { stderr: self.stderr.clone().or(files.stderr), ..files }
    }

    pub fn reading(&self, audience: Audience) -> Result<Reading> {
        Ok(Reading {
            phase: self.phase,
            redactor: self.secrets.redactor(audience)?,
            prices: self.prices.read()?,
            exit: self.exit_code.map(Exit::Code),
            thyme_storage: self.read_storage()?,
            ..Reading::of_runs(self.input.options)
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

/// Who reads what a command writes, which decides whether secrets are masked without a flag.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Audience {
    /// People, or another machine that shows it to them.
    People,
    /// A program, which needs the exact text.
    Program,
}

impl Audience {
    pub fn program_if(is_json: bool) -> Self {
        if is_json { Self::Program } else { Self::People }
    }
}

#[derive(Debug, clap::Args)]
pub struct RedactArgs {
    /// Mask credentials in JSON too. Text for people and OTLP are masked without it
    #[arg(long)]
    redact: bool,

    /// Do not mask credentials
    #[arg(long, conflicts_with = "redact")]
    no_redact: bool,

    /// Mask the value of this environment variable, in any output. It can be given several times
    #[arg(long, value_name = "NAME")]
    redact_env: Vec<String>,
}

impl RedactArgs {
    /// The redactor for stdout, or `None` if nothing is to be masked there. This also sets the
    /// redactor for notes on stderr.
    pub fn redactor(&self, audience: Audience) -> Result<Option<Redactor>> {
        let mut redactor = Redactor::new();
        for name in &self.redact_env {
            // An unset variable is an error, since going on would show the secret that a misspelt
            // name was meant to hide.
            let value = env::var_os(name).map(|value| value.to_string_lossy().into_owned());
            let value = value.filter(|value| !value.trim().is_empty());
            let unset = || format!("--redact-env: the variable {name} is not set, or is empty");
            redactor = redactor.with_secret(&value.with_context(unset)?);
        }
        output::mask_notes_with(redactor.clone().with_credentials(!self.no_redact));
        let credentials = self.redact || (audience == Audience::People && !self.no_redact);
        let masks_any = credentials || !self.redact_env.is_empty();
        Ok(masks_any.then(|| redactor.with_credentials(credentials)))
    }
}
