use std::io::Write;
use std::process::ExitCode;

use guestwire_protocol::Format;

use crate::input::format_parser;
use crate::output::Output;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The format to describe
    #[arg(short, long, value_parser = format_parser())]
    format: Format,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut out = Output::new();
    writeln!(out, "{:#}", guestwire_conformance::schema(args.format))?;
    out.finish(true)
}
