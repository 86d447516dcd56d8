//! The arguments that name a log, and what else is known of it.

use std::path::PathBuf;
use std::{env, fs, io};

use anyhow::{Context, Result};
use guestwire_host::{Exit, Redactor};

use super::find::LogFiles;
use super::open_log::{OpenLog, Reading};
use super::options::{DecodeOptions, PhaseArg};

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
    pub secrets: RedactArgs,
}

impl RunArgs {
    pub fn open(&self) -> Result<OpenLog> {
        self.reading()?.open(&self.files())
    }

    pub fn files(&self) -> LogFiles {
        let files = self.input.files();
        LogFiles { stderr: self.stderr.clone().or(files.stderr), ..files }
    }

    pub fn reading(&self) -> Result<Reading> {
        Ok(Reading {
            phase: self.phase.into(),
            redactor: self.secrets.redactor()?,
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

#[derive(Debug, clap::Args)]
pub struct RedactArgs {
    /// Mask the usual shapes of credentials
    #[arg(long)]
    redact: bool,

    /// Mask the value of this environment variable. It can be given several times
    #[arg(long, value_name = "NAME")]
    redact_env: Vec<String>,
}

impl RedactArgs {
    /// `None` if nothing is to be masked.
    pub fn redactor(&self) -> Result<Option<Redactor>> {
        let mut redactor = Redactor::new().with_credentials(self.redact);
        for name in &self.redact_env {
            // To go on would show the secret that a misspelt name was to hide.
            let value = env::var_os(name).map(|value| value.to_string_lossy().into_owned());
            let value = value.filter(|value| !value.trim().is_empty());
            let unset = || format!("--redact-env: the variable {name} is not set, or is empty");
            redactor = redactor.with_secret(&value.with_context(unset)?);
        }
        Ok((self.redact || !self.redact_env.is_empty()).then_some(redactor))
    }
}
