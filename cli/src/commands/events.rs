use std::process::ExitCode;

use anyhow::Result;
use guestwire_host::Update;

use crate::input::{Audience, RunArgs};
use crate::output::Output;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Changes nothing. It lets the arguments of `summary --json` be used as they are
    #[arg(long, hide = true)]
    json: bool,

    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let (mut log, mut out) = (args.run.open(Audience::Program)?, Output::new());
    while let Some(update) = log.next(&mut out)? {
        if let Update::Activity(activity) = update {
            out.json_line(&activity.to_json())?;
        }
    }
    out.finish(true).and_then(|code| log.finish_alone().map(|()| code))
}
