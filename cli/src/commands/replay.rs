use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result};
use guestwire_codecs::Item;
use guestwire_host::{Activity, Pipe};
use guestwire_protocol::AnyRecord;

use crate::input::{InputArgs, Observer, Recorded};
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

    /// Exit with this code
    #[arg(long, value_name = "N", default_value_t = 0)]
    exit_code: u8,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    // An oversized line is part of what a host must cope with, so none is dropped.
    let options = args.input.options.without_limit();
    Recorded::open_verbatim(&options, args.input.file.as_deref(), args.stderr.as_deref())?
        .follow(&mut Replay(args))?;
    Ok(args.exit_code.into())
}

struct Replay<'a>(&'a Args);

impl Replay<'_> {
    fn write(&self, bytes: &[u8], mut pipe: impl Write + IsTerminal) -> io::Result<()> {
        if pipe.is_terminal() {
            return write_inert(bytes, pipe);
        }
        bytes
            .chunks(self.0.chunk.map_or(usize::MAX, NonZeroUsize::get))
            .try_for_each(|chunk| pipe.write_all(chunk).and_then(|()| pipe.flush()))
    }
}

impl Observer for Replay<'_> {
    fn item(&mut self, pipe: Pipe, item: &Item<AnyRecord>) -> Result<()> {
        self.0.delay.into_iter().for_each(std::thread::sleep);
        match pipe {
            Pipe::Stdout => self.write(&item.bytes, io::stdout().lock()),
            Pipe::Stderr => self.write(&item.bytes, io::stderr().lock()),
        }
        .context("cannot write")
    }

    fn activity(&mut self, _: Activity) -> Result<()> {
        Ok(())
    }

    fn pause(&mut self) -> Result<()> {
        Ok(())
    }
}
