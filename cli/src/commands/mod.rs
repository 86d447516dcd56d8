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
    #[command(after_help = "Example: guestwire decode run.jsonl > items.jsonl")]
    Decode(decode::Args),
    /// Turn the output of `decode` back into wire bytes
    #[command(after_help = "Example: guestwire encode --format pi items.jsonl")]
    Encode(encode::Args),
    #[command(flatten)]
    Conformance(conformance::Command),
    /// Print how each run ended, with its answer, tool calls and tokens
    #[command(after_help = "Example: guestwire summary --failed logs/")]
    Summary(summary::Args),
    /// Total the runs, tool calls, tokens and cost of files and folders
    #[command(after_help = "Example: guestwire stats --by day,model --since 7d ~/.claude/projects")]
    Stats(stats::Args),
    /// Print what each run does as JSON Lines, in the same terms for every format
    #[command(after_help = "Example: guestwire events --redact run.jsonl")]
    Events(events::Args),
    /// Show a stream as a readable transcript, live on a pipe
    #[command(after_help = "Example: guestwire view --errors --times run.jsonl")]
    View(view::Args),
    /// Start a guest, show it live, and stop it at a time limit
    #[command(
        after_help = "Example: guestwire run --timeout 10m -- codex exec --json \"Fix the test\""
    )]
    Run(run::Args),
    /// Act as a guest by writing a recording, to test a host
    #[command(after_help = "Example: guestwire replay --delay 50ms --exit-code 1 run.jsonl")]
    Replay(replay::Args),
    /// Write runs as a page, Markdown, AG-UI or OpenTelemetry, or for another host
    #[command(after_help = "Example: guestwire convert --to html run.jsonl > run.html")]
    Convert(convert::Args),
    /// Print a completion script for a shell
    #[command(
        after_help = "Example: guestwire completions bash > /etc/bash_completion.d/guestwire"
    )]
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
