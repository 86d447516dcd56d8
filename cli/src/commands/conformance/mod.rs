//! The commands of the conformance suite.

mod check;
mod schema;
mod suite;

use std::process::ExitCode;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Find where a stream breaks its format, or where a real consumer would lose part of it
    #[command(after_help = "Example: guestwire check --format agentctl session.ndjson")]
    Check(check::Args),
    /// Run the golden cases against this decoder, or against a command that acts like `decode`
    #[command(after_help = "Example: guestwire suite --format pi -- ./my-decoder")]
    Suite(suite::Args),
    /// Print the JSON Schema of a format's records, or of this command's own output
    #[command(after_help = "Example: guestwire schema --of event")]
    Schema(schema::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Check(args) => check::run(&args),
            Self::Suite(args) => suite::run(&args),
            Self::Schema(args) => schema::run(&args),
        }
    }
}
