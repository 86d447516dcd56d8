//! Taking secrets out of what a command shows.

use std::env;
use std::sync::Arc;

use anyhow::{Context, Result};
use guestwire_codecs::Item;
use guestwire_host::{Activity, LogSource, Outcome, Pipe, Redactor};
use guestwire_protocol::AnyRecord;

use super::Observer;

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

/// Masks the activities and outcomes on their way to `observer`. Items pass as they are.
pub struct Redacted<O> {
    pub redactor: Option<Redactor>,
    pub observer: O,
}

impl<O: Observer> Observer for Redacted<O> {
    fn turn_to(&mut self, source: LogSource<'_>) -> Result<()> {
        let masked =
            self.redactor.as_ref().zip(source.name).map(|(redactor, name)| redactor.text(name));
        let mut source = source;
        source.name = masked.as_deref().or(source.name);
        self.observer.turn_to(source)
    }

    #[inline]
    fn item(&mut self, pipe: Pipe, item: &Item<AnyRecord>) -> Result<()> {
        self.observer.item(pipe, item)
    }

    #[inline]
    fn activity(&mut self, activity: Activity) -> Result<()> {
        let Some(redactor) = &mut self.redactor else { return self.observer.activity(activity) };
        redactor.push(activity).try_for_each(|activity| self.observer.activity(activity))
    }

    fn finished(&mut self, outcome: Arc<Outcome>) -> Result<()> {
        let Some(redactor) = &mut self.redactor else { return self.observer.finished(outcome) };
        redactor.finish().try_for_each(|activity| self.observer.activity(activity))?;
        self.observer.finished(Arc::new(redactor.outcome(&outcome)))
    }

    fn pause(&mut self) -> Result<()> {
        self.observer.pause()
    }
}
