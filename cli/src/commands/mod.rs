//! One module a command.

mod completions;
mod conformance;
mod decode;
mod encode;

use std::process::ExitCode;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Print a stream's items as JSON Lines: records, text, control lines and faults
    Decode(decode::Args),
    /// Turn the output of `decode` back into wire bytes
    Encode(encode::Args),
    #[command(flatten)]
    Conformance(conformance::Command),
    /// Print a completion script for a shell
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Decode(args) => decode::run(&args),
            Self::Encode(args) => encode::run(&args),
            Self::Conformance(command) => command.run(),
            Self::Completions(args) => completions::run(&args),
        }
    }
}
