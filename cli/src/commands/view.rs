use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;
use guestwire_host::{Activity, LogSource};

use crate::input::{Observer, RunArgs};
use crate::output::Output;
use crate::render::transcript::{Terminal, TerminalArgs};

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    terminal: TerminalArgs,

    /// Wait for more at the end of the file, also after it is rotated or truncated
    #[arg(long, conflicts_with_all = ["stderr", "exit_code"])]
    follow: bool,

    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let mut view = View { terminal: Terminal::new(args.terminal), out: Output::new() };
    let recorded = if args.follow { args.run.open_growing()? } else { args.run.open(None)? };
    let read = recorded.follow(&mut view);
    view.terminal.finish(&mut view.out)?;
    read.and(view.out.finish(true))
}

struct View {
    terminal: Terminal,
    out: Output,
}

impl Observer for View {
    fn turn_to(&mut self, source: LogSource<'_>) -> Result<()> {
        self.terminal.set_source(source.name);
        Ok(())
    }

    fn activity(&mut self, activity: Activity) -> Result<()> {
        Ok(self.terminal.show(activity, &mut self.out)?)
    }

    fn pause(&mut self) -> Result<()> {
        Ok(self.out.flush()?)
    }
}
