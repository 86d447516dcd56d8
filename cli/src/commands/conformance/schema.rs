use std::io::Write;
use std::process::ExitCode;

use guestwire_conformance::{event_schema, item_schema, outcome_schema, schema};
use guestwire_protocol::Format;

use crate::input::format_parser;
use crate::output::Output;

#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("subject").args(["format", "of"]).required(true))]
pub struct Args {
    /// The format to describe
    #[arg(short, long, value_parser = format_parser(), hide_possible_values = true)]
    format: Option<Format>,

    /// The output of guestwire's own to describe
    #[arg(long, value_name = "OUTPUT")]
    of: Option<OwnOutput>,

    /// Give each variant a name and mark its tag, as code generators need. This is the default
    #[arg(long)]
    flat: bool,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum OwnOutput {
    /// A line of `events`
    Event,
    /// A line of `summary --json`
    Outcome,
    /// A line of `decode`
    Item,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let schema = match (args.format, args.of) {
        (Some(format), _) => schema(format),
        (_, Some(OwnOutput::Event)) => event_schema(),
        (_, Some(OwnOutput::Outcome)) => outcome_schema(),
        (_, Some(OwnOutput::Item)) => item_schema(),
        (None, None) => anyhow::bail!("give --format or --of"),
    };
    let mut out = Output::new();
    writeln!(out, "{schema:#}")?;
    out.finish(true)
}
