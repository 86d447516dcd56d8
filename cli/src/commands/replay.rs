use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result};
use guestwire_host::{Exit, Pipe, Update};

use crate::input::{InputArgs, LogFiles, Reading, Wrappers};
use crate::output::write_inert;

#[derive(Debug, clap::Args)]
#[command(mut_arg("max_bytes", |limit| limit.hide(true)))]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// A recording of the guest's stderr, to write to stderr
    #[arg(long, value_name = "FILE")]
    stderr: Option<std::path::PathBuf>,

    /// Wait this long before each item, such as 50ms
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    delay: Option<Duration>,

    /// Write at most this many bytes at a time
    #[arg(long, value_name = "N", value_parser = crate::sizes::parse_bytes::<NonZeroUsize>)]
    chunk: Option<NonZeroUsize>,

    /// Exit with this code [default: a recording's own, or 0]
    #[arg(long, value_name = "N")]
    exit_code: Option<u8>,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    // An oversized line is part of what a host must cope with, so none is dropped.
    let mut options = args.input.options;
    options.max_bytes = Some(usize::MAX);
    let files = args.input.files();
    let files = LogFiles { stderr: args.stderr.clone().or(files.stderr), ..files };
    let mut log = Reading::of_items(options, Wrappers::Kept).open(&files)?;
    let mut recorded_code = 0;
    while let Some(update) = log.next(&mut io::sink())? {
        match update {
            Update::Item(pipe, item) => {
                if let Some(delay) = args.delay {
                    std::thread::sleep(delay);
                }
                match pipe {
                    Pipe::Stdout => args.write(&item.bytes, io::stdout().lock()),
                    Pipe::Stderr => args.write(&item.bytes, io::stderr().lock()),
                }
                .context("cannot write")?;
            }
            Update::Finished(outcome) => recorded_code = outcome.exit.map_or(0, shell_code),
            _ => {}
        }
    }
    log.finish().map(|()| args.exit_code.unwrap_or(recorded_code).into())
}

/// The code by which a shell reports `exit`.
fn shell_code(exit: Exit) -> u8 {
    let code = match exit {
        Exit::Code(code) => code,
        Exit::Signal(signal) => signal.saturating_add(128),
        _ => 1,
    };
    code.try_into().unwrap_or(u8::MAX)
}

impl Args {
    fn write(&self, bytes: &[u8], mut pipe: impl Write + IsTerminal) -> io::Result<()> {
        if pipe.is_terminal() {
            return write_inert(bytes, pipe);
        }
        bytes
            .chunks(self.chunk.map_or(usize::MAX, NonZeroUsize::get))
            .try_for_each(|chunk| pipe.write_all(chunk).and_then(|()| pipe.flush()))
    }
}
