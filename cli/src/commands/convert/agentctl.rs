//! What an adapter of agentctl would write.

use std::io::Write;
use std::time::SystemTime;

use anyhow::Result;
use guestwire_codecs::Item;
use guestwire_host::export::{PiToAgentctl, ToAgentctl};
use guestwire_host::{Activity, LogSource, Pipe};
use guestwire_protocol::agentctl::ModelSpec;
use guestwire_protocol::{AnyRecord, Format};

use crate::input::{Observer, Recorded};
use crate::output::Output;

#[derive(Debug, clap::Args)]
pub struct AgentctlArgs {
    /// The agent's name in session.started [default: the run's name, or the format's]
    #[arg(long, value_name = "NAME")]
    agent_name: Option<String>,

    /// The model in session.started [default: the run's; for pi, left out]
    #[arg(long, value_name = "[PROVIDER/]NAME")]
    model: Option<String>,
}

impl AgentctlArgs {
    pub fn is_given(&self) -> bool {
        self.agent_name.is_some() || self.model.is_some()
    }

    pub fn write(&self, recorded: Recorded, out: &mut Output) -> Result<()> {
        // Only activities are masked, so Pi's records are then left alone.
        let takes_records = recorded.format() == Format::Pi && !recorded.is_redacted();
        let mut translation = Translation {
            of_records: takes_records.then(|| self.pi_adapter()),
            of_activities: self.adapter(recorded.format()),
            sources: None,
            out,
        };
        recorded.follow(&mut translation)
    }

    fn pi_adapter(&self) -> PiToAgentctl {
        let adapter =
            self.agent_name.iter().fold(PiToAgentctl::new(), PiToAgentctl::with_agent_name);
        self.model_spec().into_iter().fold(adapter, PiToAgentctl::with_model)
    }

    fn adapter(&self, format: Format) -> ToAgentctl {
        let adapter =
            self.agent_name.iter().fold(ToAgentctl::new(format), ToAgentctl::with_agent_name);
        self.model_spec().into_iter().fold(adapter, ToAgentctl::with_model)
    }

    fn model_spec(&self) -> Option<ModelSpec> {
        let model = self.model.as_ref()?;
        let (provider, name) = model.split_once('/').unzip();
        let mut spec = ModelSpec::new(provider.unwrap_or_default(), name.unwrap_or(model));
        spec.provider.take_if(|_| provider.is_none());
        Some(spec)
    }
}

struct Translation<'a> {
    /// It takes one stream, so a log's other sources go through their activities.
    of_records: Option<PiToAgentctl>,
    of_activities: ToAgentctl,
    /// In a wrapped log, its first source and the one at hand.
    sources: Option<(u64, u64)>,
    out: &'a mut Output,
}

impl Translation<'_> {
    fn pi_adapter(&mut self) -> Option<&mut PiToAgentctl> {
        self.of_records.as_mut().filter(|_| self.sources.is_none_or(|(first, now)| first == now))
    }
}

impl Observer for Translation<'_> {
    fn turn_to(&mut self, source: LogSource<'_>) -> Result<()> {
        self.sources =
            Some((self.sources.map_or(source.number, |(first, _)| first), source.number));
        Ok(())
    }

    fn item(&mut self, pipe: Pipe, item: &Item<AnyRecord>) -> Result<()> {
        // Pi has no records on stderr.
        let Some(adapter) = self.pi_adapter().filter(|_| pipe == Pipe::Stdout) else {
            return Ok(());
        };
        let lines = adapter.push_item(item, SystemTime::now());
        Ok(self.out.json_lines(&lines)?)
    }

    fn activity(&mut self, activity: Activity) -> Result<()> {
        let lines = match self.pi_adapter() {
            Some(adapter) => adapter.push_activity(&activity, SystemTime::now()),
            None => self.of_activities.push(&activity, SystemTime::now()),
        };
        Ok(self.out.json_lines(&lines)?)
    }

    fn pause(&mut self) -> Result<()> {
        Ok(self.out.flush()?)
    }
}
