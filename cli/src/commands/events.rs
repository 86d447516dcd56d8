use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;
use guestwire_host::Activity;

use crate::input::{Observer, RunArgs};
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
    let mut events = Events(Output::new());
    args.run.open(None)?.follow(&mut events)?;
    events.0.finish(true)
}

struct Events(Output);

impl Observer for Events {
    fn activity(&mut self, activity: Activity) -> Result<()> {
        Ok(self.0.json_line(&activity.to_json())?)
    }

    fn pause(&mut self) -> Result<()> {
        Ok(self.0.flush()?)
    }
}
