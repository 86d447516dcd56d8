use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;
use guestwire_host::{Activity, LogSource};

use crate::input::{Observer, RunArgs};
use crate::output::Output;
use crate::render::Transcript;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let mut view = View { transcript: Transcript::new(), out: Output::new() };
    args.run.open(None)?.follow(&mut view)?;
    view.out.finish(true)
}

struct View {
    transcript: Transcript,
    out: Output,
}

impl Observer for View {
    fn turn_to(&mut self, source: LogSource<'_>) -> Result<()> {
        self.transcript.set_source(source.name);
        Ok(())
    }

    fn activity(&mut self, activity: Activity) -> Result<()> {
        Ok(self.transcript.show(&activity, &mut self.out)?)
    }

    fn pause(&mut self) -> Result<()> {
        Ok(self.out.flush()?)
    }
}
