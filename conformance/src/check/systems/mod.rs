//! The rules that belong to one system: the order of its records, and the habits of its consumers.

mod agentctl;
mod agentskit;
mod alineo;
mod claude;
mod compose;
mod pi;
mod pi_run;
mod thyme;

use std::fmt::Debug;

use guestwire_codecs::Item;
use guestwire_protocol::{AnyRecord, Format};

use super::Report;
use super::framing::Consumer;

/// The rules of one format, with what they remember.
pub(super) trait System: Debug + Send + Sync {
    fn consumer(&self) -> Consumer {
        Consumer::default()
    }

    /// Sees every item, ahead of [`record`](Self::record).
    fn item(&mut self, _item: &Item<AnyRecord>, _report: &mut Report) {}

    fn record(&mut self, _record: &AnyRecord, _report: &mut Report) {}

    fn finish(&mut self, _report: &mut Report) {}
}

/// A format with no order to check.
impl System for Consumer {
    fn consumer(&self) -> Consumer {
        *self
    }
}

pub(super) fn of(format: Format) -> Box<dyn System> {
    match format {
        Format::Compose => Box::<compose::Pipe>::default(),
        Format::ComposeEvents => Box::<compose::Workflows>::default(),
        Format::ComposeFrames => Box::<compose::Output>::default(),
        Format::ComposeInput => Box::<compose::Input>::default(),
        Format::Alineo => Box::<alineo::Stream>::default(),
        Format::Pi => Box::<pi::Stdout>::default(),
        Format::PiCommands => Box::new(pi::commands()),
        Format::PiSession => Box::<pi::SessionFile>::default(),
        Format::Agentctl => Box::<agentctl::Adapter>::default(),
        Format::AgentctlSse => Box::<agentctl::Served>::default(),
        Format::Thyme => Box::<thyme::Task>::default(),
        Format::AgentskitSteps => Box::new(agentskit::step_log()),
        Format::AgentskitEvents => Box::<agentskit::Logger>::default(),
        Format::AgentskitSse => Box::<agentskit::Devtools>::default(),
        Format::AgentskitFlow => Box::<agentskit::Flows>::default(),
        Format::Claude => Box::<claude::Stdout>::default(),
        Format::ClaudeInput => Box::new(claude::input()),
        Format::ClaudeSession => Box::<claude::SessionFile>::default(),
        _ => Box::<Consumer>::default(),
    }
}

/// The consumer of a stream that should hold nothing but records.
fn skips_text() -> Consumer {
    Consumer { on_text: Some("a reader skips it"), ..Consumer::default() }
}
