use std::path::PathBuf;

use guestwire_host::Outcome;

use crate::input::RunArgs;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Print one JSON object a run, in the order of their starts
    #[arg(long)]
    pub json: bool,

    /// List only the runs that did not succeed
    #[arg(long)]
    failed: bool,

    #[command(flatten)]
    pub run: RunArgs,

    /// Further files. Any path can also be a folder of logs
    #[arg(value_name = "PATH")]
    pub more: Vec<PathBuf>,
}

impl Args {
    pub fn lists(&self, outcome: &Outcome) -> bool {
        !(self.failed && outcome.is_success())
    }
}
