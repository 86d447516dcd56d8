//! The `guestwire` command: arguments and printing. The logic lives in the libraries.

mod commands;
mod input;
mod output;
mod render;
mod sizes;

use std::io;
use std::process::ExitCode;

use clap::Parser;
use guestwire_protocol::Format;

/// A record makes many small allocations, which are slower with the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Reads and writes the event streams of sandboxed agents and tasks.
#[derive(Debug, Parser)]
#[command(version, max_term_width = 100, after_help = epilogue())]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn epilogue() -> String {
    let formats: Vec<_> = Format::ALL.iter().map(|format| format.name()).collect();
    format!(
        "Formats: {}\n\n\
         Exit codes: 0 fine; 1 errors found, a case failed or a run did not succeed; 2 usage or I/O.\n\n\
         Example: guestwire view run.jsonl",
        formats.join(", ")
    )
}

fn main() -> ExitCode {
    let command = Cli::parse().command;
    // A verdict that was cut short must not pass for a good one.
    let code_if_unread = if command.exits_with_verdict() { 2 } else { 0 };
    command.run().unwrap_or_else(|error| {
        // The reader has seen enough, as with `| head`.
        if error
            .downcast_ref::<io::Error>()
            .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
        {
            return code_if_unread.into();
        }
        output::note(format_args!("{error:#}"));
        2.into()
    })
}
