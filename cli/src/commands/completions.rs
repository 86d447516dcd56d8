use std::io::Write;
use std::process::ExitCode;

use clap::CommandFactory;

use crate::output::Output;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    // The generator panics on a write error, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::Cli::command(), "guestwire", &mut script);
    let mut out = Output::new();
    out.write_all(&script)?;
    out.finish(true)
}
