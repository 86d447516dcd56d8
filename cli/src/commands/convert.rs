use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::time::SystemTime;

use anyhow::{Result, bail};
use clap::ValueEnum;
use guestwire_codecs::Item;
use guestwire_host::export::{AgUi, Otlp, PiToAgentctl, PiToAlineo, ToAgentctl};
use guestwire_host::{Activity, LogSource, Pipe};
use guestwire_protocol::agentctl::ModelSpec;
use guestwire_protocol::internal::Subject;
use guestwire_protocol::{AnyRecord, Format, Timestamp};

use crate::input::{Observer, RunArgs};
use crate::output::Output;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// What to write
    #[arg(long, value_enum)]
    to: Target,

    #[command(flatten)]
    run: RunArgs,

    /// Include prompts, replies, tool arguments and results, logs and output
    #[arg(long, help_heading = "For otlp and otlp-proto")]
    content: bool,

    /// The traces' service.name [default: the format's name]
    #[arg(long, value_name = "NAME", help_heading = "For otlp and otlp-proto")]
    service_name: Option<String>,

    /// When the run began, in RFC 3339, if the stream has no times [default: when FILE was last written, or now]
    #[arg(long, value_name = "TIME", value_parser = parse_time, help_heading = "For otlp and otlp-proto")]
    fallback_time: Option<SystemTime>,

    /// The agent's name in session.started [default: the run's name, or the format's]
    #[arg(long, value_name = "NAME", help_heading = "For agentctl")]
    agent_name: Option<String>,

    /// The model in session.started [default: the run's; for pi, left out]
    #[arg(long, value_name = "[PROVIDER/]NAME", help_heading = "For agentctl")]
    model: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, ValueEnum)]
enum Target {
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

enum Exporter {
    AgUi(Box<AgUi>),
    Otlp(Otlp),
    OtlpProto(Otlp),
    Alineo(PiToAlineo),
    PiToAgentctl(PiToAgentctl),
    Agentctl(ToAgentctl),
}

struct Conversion<'a> {
    args: &'a Args,
    exporter: Exporter,
    /// A translator of Pi's records takes one stream, so a log's other sources get another exporter.
    waiting: Option<Exporter>,
    first_source: Option<u64>,
    out: Output,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    args.check_options()?;
    let recorded = args.run.open(None)?;
    let exporter = args.exporter(recorded.format())?;
    let mut conversion =
        Conversion { args, exporter, waiting: None, first_source: None, out: Output::new() };
    recorded.follow(&mut conversion)?;
    conversion.out.finish(true)
}

impl Args {
    fn check_options(&self) -> Result<()> {
        let for_otlp = self.content || self.service_name.is_some() || self.fallback_time.is_some();
        if for_otlp && !matches!(self.to, Target::Otlp | Target::OtlpProto) {
            bail!("--content, --service-name and --fallback-time need --to otlp or otlp-proto");
        }
        if (self.agent_name.is_some() || self.model.is_some()) && self.to != Target::Agentctl {
            bail!("--agent-name and --model need --to agentctl");
        }
        if self.to == Target::OtlpProto && io::stdout().is_terminal() {
            bail!("otlp-proto is binary; redirect it to a file or a pipe, or pass --to otlp");
        }
        Ok(())
    }

    fn exporter(&self, format: Format) -> Result<Exporter> {
        Ok(match (self.to, format) {
            (Target::AgUi, _) => Exporter::AgUi(Box::default()),
            (Target::Otlp, _) => Exporter::Otlp(self.otlp(format)),
            (Target::OtlpProto, _) => Exporter::OtlpProto(self.otlp(format)),
            (Target::Alineo, Format::Pi) => Exporter::Alineo(PiToAlineo::new()),
            (Target::Agentctl, Format::Pi) => Exporter::PiToAgentctl(self.pi_adapter()),
            (Target::Agentctl, _)
                if matches!(format.subject(), Subject::Agent | Subject::Either) =>
            {
                Exporter::Agentctl(self.adapter(format))
            }
            (to, _) => bail!(
                "there is no translation from {format} to {}; there are pi to alineo, pi to agentctl, \
                 any other agent's stream to agentctl, and any format to ag-ui, otlp or otlp-proto",
                if to == Target::Alineo { "alineo" } else { "agentctl" }
            ),
        })
    }

    fn otlp(&self, format: Format) -> Otlp {
        let written = || self.run.input.file.as_ref()?.metadata().ok()?.modified().ok();
        Otlp::new(format)
            .with_content(self.content)
            .with_service_name(self.service_name.as_deref().unwrap_or(format.name()))
            .with_fallback_time(self.fallback_time.or_else(written).unwrap_or_else(SystemTime::now))
    }

    fn pi_adapter(&self) -> PiToAgentctl {
        let mut adapter = PiToAgentctl::new();
        if let Some(name) = &self.agent_name {
            adapter = adapter.with_agent_name(name);
        }
        if let Some(model) = self.model_spec() { adapter.with_model(model) } else { adapter }
    }

    fn adapter(&self, format: Format) -> ToAgentctl {
        let mut adapter = ToAgentctl::new(format);
        if let Some(name) = &self.agent_name {
            adapter = adapter.with_agent_name(name);
        }
        if let Some(model) = self.model_spec() { adapter.with_model(model) } else { adapter }
    }

    fn model_spec(&self) -> Option<ModelSpec> {
        let model = self.model.as_ref()?;
        let (provider, name) = model.split_once('/').unzip();
        let mut spec = ModelSpec::new(provider.unwrap_or_default(), name.unwrap_or(model));
        spec.provider.take_if(|_| provider.is_none());
        Some(spec)
    }
}

fn parse_time(text: &str) -> Result<SystemTime, &'static str> {
    Timestamp::from(text).instant().ok_or("expected a time such as 2026-01-31T09:30:00Z")
}

impl Conversion<'_> {
    /// Every line is JSON or an SSE frame around JSON, so on a terminal it is escaped as JSON.
    fn write_lines(&mut self, lines: &str) -> Result<()> {
        Ok(lines.lines().try_for_each(|line| self.out.json_line(line))?)
    }
}

impl Observer for Conversion<'_> {
    fn turn_to(&mut self, source: LogSource<'_>) -> Result<()> {
        let is_first = *self.first_source.get_or_insert(source.number) == source.number;
        let next = match (&self.exporter, is_first) {
            (Exporter::Alineo(_), false) => {
                bail!("the log has several sources, and alineo's events cannot tell them apart")
            }
            (Exporter::PiToAgentctl(_), false) => {
                let adapter = || Exporter::Agentctl(self.args.adapter(source.format));
                Some(self.waiting.take().unwrap_or_else(adapter))
            }
            (_, true) => self.waiting.take(),
            (_, false) => None,
        };
        if let Some(next) = next {
            self.waiting = Some(std::mem::replace(&mut self.exporter, next));
        }
        Ok(())
    }

    fn item(&mut self, pipe: Pipe, item: &Item<AnyRecord>) -> Result<()> {
        let mut lines = String::new();
        match &mut self.exporter {
            Exporter::AgUi(it) => it.seed_ids(&item.bytes),
            Exporter::Otlp(it) | Exporter::OtlpProto(it) => it.seed_ids(&item.bytes),
            // Pi has no records there.
            _ if pipe == Pipe::Stderr => {}
            Exporter::Alineo(it) => lines = it.push(item),
            Exporter::PiToAgentctl(adapter) => lines = adapter.push_item(item, SystemTime::now()),
            Exporter::Agentctl(_) => {}
        }
        self.write_lines(&lines)
    }

    fn activity(&mut self, activity: Activity) -> Result<()> {
        let lines = match &mut self.exporter {
            Exporter::AgUi(it) => it.push(&activity),
            Exporter::Otlp(it) => it.push(&activity).iter().map(|it| it.to_json() + "\n").collect(),
            Exporter::OtlpProto(it) => {
                let mut requests = it.push(&activity).into_iter();
                return Ok(requests.try_for_each(|it| self.out.write_all(&it.to_protobuf()))?);
            }
            Exporter::Alineo(_) => return Ok(()),
            Exporter::PiToAgentctl(adapter) => adapter.push_activity(&activity, SystemTime::now()),
            Exporter::Agentctl(adapter) => adapter.push(&activity, SystemTime::now()),
        };
        self.write_lines(&lines)
    }

    fn pause(&mut self) -> Result<()> {
        Ok(self.out.flush()?)
    }
}
