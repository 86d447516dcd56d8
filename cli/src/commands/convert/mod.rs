//! A run in the format of another tool, or as a transcript to share.

mod agentctl;
mod collector;
mod document;
mod endpoint;
mod environment;
mod otlp;
mod streams;

use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use guestwire_host::Document;
use guestwire_protocol::{Format, Subject};

use crate::input::{Audience, RunArgs};
use crate::output::Output;
use otlp::Encoding;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// What to write
    #[arg(long, value_enum)]
    to: Target,

    #[command(flatten)]
    run: RunArgs,

    #[command(flatten, next_help_heading = "For otlp and otlp-proto")]
    otlp: otlp::OtlpArgs,

    #[command(flatten, next_help_heading = "For agentctl")]
    agentctl: agentctl::AgentctlArgs,
}

#[derive(Debug, Clone, Copy, PartialEq, ValueEnum)]
enum Target {
    /// One page that opens offline
    Html,
    /// For a pull request comment or a CI job's summary
    Markdown,
    /// AG-UI 1.0, as server-sent events
    AgUi,
    /// OpenTelemetry traces, one JSON request a line
    Otlp,
    /// OpenTelemetry traces, as one protobuf request
    OtlpProto,
    /// What alineo's bridge would send; from pi only
    Alineo,
    /// What an adapter of agentctl would write; from any agent's stream
    Agentctl,
}

impl Target {
    fn audience(self) -> Audience {
        match self {
            Self::Html | Self::Markdown | Self::Otlp | Self::OtlpProto => Audience::People,
            Self::AgUi | Self::Alineo | Self::Agentctl => Audience::Program,
        }
    }
}

pub fn run(args: &Args) -> Result<ExitCode> {
    args.check_options()?;
    match args.to {
        Target::Html => document::write(&args.run, Document::html()),
        Target::Markdown => document::write(&args.run, Document::markdown()),
        _ => export(args),
    }
}

/// Writes one of the formats that are for programs.
fn export(args: &Args) -> Result<ExitCode> {
    let (mut log, mut out) = (args.run.open(args.to.audience())?, Output::new());
    let file = args.run.input.file.as_deref();
    let format = log.format().with_context(|| format!("{} has no record", log.name()));
    let is_agents = |format: Format| matches!(format.subject(), Subject::Agent | Subject::Either);
    match (args.to, format) {
        (Target::AgUi, _) => streams::write_ag_ui(&mut log, &mut out),
        (_, Err(no_format)) => Err(no_format),
        (Target::Otlp, Ok(format)) => {
            args.otlp.write(&mut log, format, file, Encoding::Json, &mut out)
        }
        (Target::OtlpProto, Ok(format)) => {
            args.otlp.write(&mut log, format, file, Encoding::Protobuf, &mut out)
        }
        (Target::Alineo, Ok(Format::Pi)) => streams::write_alineo(&mut log, &mut out),
        (Target::Agentctl, Ok(format)) if is_agents(format) => {
            args.agentctl.write(&mut log, format, &mut out)
        }
        (_, Ok(format)) => bail!(
            "there is no translation from {format} to {}; there are pi to alineo, pi to agentctl, \
             any other agent's stream to agentctl, and any format to ag-ui, otlp or otlp-proto, \
             html or markdown",
            if args.to == Target::Alineo { "alineo" } else { "agentctl" }
        ),
    }?;
    // What was read is written even if the rest of the input could not be.
    out.finish(true).and_then(|code| log.finish_alone().map(|()| code))
}

impl Args {
    fn check_options(&self) -> Result<()> {
        ensure!(
            !self.otlp.is_given() || matches!(self.to, Target::Otlp | Target::OtlpProto),
            "--content, --service-name, --fallback-time and --endpoint need --to otlp or otlp-proto"
        );
        ensure!(
            !self.agentctl.is_given() || self.to == Target::Agentctl,
            "--agent-name and --model need --to agentctl"
        );
        if self.to == Target::OtlpProto {
            self.otlp.check_binary_output()?;
        }
        Ok(())
    }
}
