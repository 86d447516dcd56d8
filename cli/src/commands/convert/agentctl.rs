//! What an adapter of agentctl would write.

use std::time::SystemTime;

use anyhow::Result;
use guestwire_host::Update;
use guestwire_host::export::ToAgentctl;
use guestwire_protocol::Format;
use guestwire_protocol::agentctl::ModelSpec;

use crate::input::OpenLog;
use crate::output::Output;

#[derive(Debug, clap::Args)]
pub struct AgentctlArgs {
    /// The agent's name in session.started [default: the run's name, or the format's]
    #[arg(long, value_name = "NAME")]
    agent_name: Option<String>,

    /// The model in session.started [default: the run's]
    #[arg(long, value_name = "[PROVIDER/]NAME")]
    model: Option<String>,
}

impl AgentctlArgs {
    pub fn is_given(&self) -> bool {
        self.agent_name.is_some() || self.model.is_some()
    }

    pub fn write(&self, log: &mut OpenLog, format: Format, out: &mut Output) -> Result<()> {
        let mut adapter = self.adapter(format);
        while let Some(update) = log.next(out)? {
            if let Update::Activity(activity) = update {
                out.json_lines(&adapter.push(&activity, SystemTime::now()))?;
            }
        }
        Ok(())
    }

    fn adapter(&self, format: Format) -> ToAgentctl {
        let mut adapter = ToAgentctl::new(format);
        if let Some(name) = &self.agent_name {
            adapter = adapter.with_agent_name(name);
        }
        if let Some(model) = self.model_spec() {
            adapter = adapter.with_model(model);
        }
        adapter
    }

    fn model_spec(&self) -> Option<ModelSpec> {
        let model = self.model.as_ref()?;
        let (provider, name) = model.split_once('/').unzip();
        let mut spec = ModelSpec::new(provider.unwrap_or_default(), name.unwrap_or(model));
        spec.provider.take_if(|_| provider.is_none());
        Some(spec)
    }
}
