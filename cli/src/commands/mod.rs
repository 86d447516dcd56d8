//! One module a command.

mod completions;
mod conformance;
mod convert;
mod decode;
mod encode;
mod events;
mod replay;
mod run;
mod stats;
mod summary;
mod view;

use std::process::ExitCode;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Print a stream's items as JSON Lines: records, text, control lines and faults
    Decode(decode::Args),
    /// Turn the output of `decode` back into wire bytes
    Encode(encode::Args),
    #[command(flatten)]
    Conformance(conformance::Command),
    /// Print how each run ended, with its answer, tool calls and tokens
    Summary(summary::Args),
    /// Total the runs, tool calls, tokens and cost of files and folders
    Stats(stats::Args),
    /// Print what each run does as JSON Lines, in the same terms for every format
    Events(events::Args),
    /// Show a stream as a readable transcript, live on a pipe
    View(view::Args),
    /// Start a guest, show it live, and stop it at a time limit
    Run(run::Args),
    /// Act as a guest by writing a recording, to test a host
    Replay(replay::Args),
    /// Export runs to AG-UI or OpenTelemetry, or translate Pi for another host
    Convert(convert::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
}

impl Command {
    pub fn exits_with_verdict(&self) -> bool {
        matches!(self, Self::Summary(_) | Self::Run(_) | Self::Conformance(_))
    }

    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Decode(args) => decode::run(&args),
            Self::Encode(args) => encode::run(&args),
            Self::Conformance(command) => command.run(),
            Self::Summary(args) => summary::run(&args),
            Self::Stats(args) => stats::run(&args),
            Self::Events(args) => events::run(&args),
            Self::View(args) => view::run(&args),
            Self::Run(args) => run::run(&args),
            Self::Replay(args) => replay::run(&args),
            Self::Convert(args) => convert::run(&args),
            Self::Completions(args) => completions::run(&args),
        }
    }
}
