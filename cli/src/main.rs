//! The `guestwire` command: arguments and printing. The logic lives in the libraries.

mod commands;
mod input;
mod output;

use std::io;
use std::process::ExitCode;

use clap::Parser;

/// Reads and writes the event streams of sandboxed agents and tasks.
#[derive(Debug, Parser)]
#[command(
    version,
    after_help = "Exit codes: 0 fine; 1 errors found, a case failed or a run did not succeed; 2 usage or I/O."
)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    match Cli::parse().command.run() {
        Ok(code) => code,
        // The reader has seen enough, as with `| head`.
        Err(error)
            if error
                .downcast_ref::<io::Error>()
                .is_some_and(|it| it.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            output::note(format_args!("{error:#}"));
            ExitCode::from(2)
        }
    }
}
