use std::process::ExitCode;

use anyhow::Result;
use guestwire_host::{ActivityKind, Update};

use crate::input::{Audience, RunArgs};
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
    let reading = args.run.reading(Audience::People)?.with_exact_updates();
    let mut log = match args.follow {
        true => reading.open_growing(args.run.files())?,
        false => reading.open(&args.run.files())?,
    };
    let (mut terminal, mut out) = (Terminal::new(args.terminal, reading.redactor), Output::new());
    while let Some(update) = log.next(&mut out)? {
        match update {
            Update::Activity(activity) => {
                if let ActivityKind::RunStart { .. } = activity.kind {
                    terminal.set_source(log.source_name().as_deref());
                }
                terminal.show(activity, &mut out)?;
            }
            Update::Finished(last) => terminal.finish(&last, &mut out)?,
            _ => {}
        }
    }
    out.finish(true).and_then(|code| log.finish_alone().map(|()| code))
}
