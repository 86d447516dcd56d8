//! The summary of one log.

use std::io::{self, Read, Seek, Write};
use std::process::ExitCode;

use anyhow::Result;
use guestwire_host::{Detail, Entries, Outcome, RunId};
use guestwire_protocol::Format;
use indicatif::{ProgressBar, ProgressStyle};
use tempfile::SpooledTempFile;

use super::args::Args;
use crate::input::{Audience, OpenLog, Reading};
use crate::output::{self, Output};
use crate::render::{Palette, write_outcome};

/// A smaller file is read before anyone could look at a bar.
const LONG_FILE: u64 = 16 << 20;

pub fn run(args: &Args) -> Result<ExitCode> {
    let files = args.run.files();
    let is_long = files.newest().metadata().is_ok_and(|file| file.len() > LONG_FILE);
    // The bar draws itself only if stderr is a terminal.
    let progress = if is_long { ProgressBar::no_length() } else { ProgressBar::hidden() };
    progress
        .set_style(ProgressStyle::with_template("{wide_bar} {bytes}/{total_bytes}, {eta} left")?);

    let reading = Reading {
        detail: Detail::Outcomes,
        progress: Some(progress.clone()),
        ..args.run.reading(Audience::program_if(args.json))?
    };
    let mut log = reading.open(&files).inspect_err(|_| progress.finish_and_clear())?;
    let mut summary = Summary {
        args,
        out: Output::new(),
        layout: if args.json { Layout::Json } else { Layout::FailuresFirst(Spool::new()) },
        palette: Palette::for_stdout(),
        progress,
        formats: log.format().into_iter().collect(),
        runs: 0,
        succeeded: 0,
    };
    // The runs that were read are reported even if the rest of the input could not be.
    let read = summary.read(&mut log).and_then(|()| log.finish_alone());
    summary.progress.finish_and_clear();
    summary.release_successes()?;
    let Summary { mut out, formats, runs, succeeded, .. } = summary;
    if !args.json {
        if !formats.is_empty() {
            let formats = formats.iter().map(|format| format.name()).collect::<Vec<_>>().join(", ");
            writeln!(
                out,
                "read as {formats}{}",
                if read.is_err() { ", up to an error" } else { "" }
            )?;
        }
        if runs == 0 && read.is_ok() {
            writeln!(out, "the log has no run")?;
        } else if runs > 1 {
            writeln!(out, "{succeeded} of {runs} runs succeeded")?;
        }
    }
    let code = out.finish(succeeded == runs)?;
    read.map(|()| code)
}

struct Summary<'a> {
    args: &'a Args,
    out: Output,
    layout: Layout,
    palette: Palette,
    progress: ProgressBar,
    /// The formats of the log's runs, in the order in which they came.
    formats: Vec<Format>,
    runs: u64,
    succeeded: u64,
}

enum Layout {
    Json,
    /// For people. The runs that succeeded wait in the spool.
    FailuresFirst(Spool),
    /// For people, when the spool cannot be written.
    InOrder,
}

/// Text that waits, in memory at first and then in a temporary file.
struct Spool {
    file: SpooledTempFile,
    /// How many of the file's bytes are complete entries. A failed write can leave part of one
    /// after them.
    length: u64,
}

impl Spool {
    fn new() -> Self {
        Self { file: SpooledTempFile::new(1 << 20), length: 0 }
    }

    fn push(&mut self, entry: &[u8]) -> io::Result<()> {
        self.file.write_all(entry)?;
        self.length += entry.len() as u64;
        Ok(())
    }
}

impl Summary<'_> {
    fn read(&mut self, log: &mut OpenLog) -> Result<()> {
        let mut entries = Entries::new();
        loop {
            while let Some(update) = log.next_buffered() {
                entries.add(&update);
                while let Some((run, outcome)) = entries.next_due() {
                    self.write(run, &outcome)?;
                }
            }
            // A live log may never end, so at a pause, the runs that have their outcomes are
            // printed without waiting for earlier runs.
            if !self.args.run.describes_one_log() && !entries.is_empty() && log.is_quiet() {
                while let Some((run, outcome)) = entries.next_concluded() {
                    self.write(run, &outcome)?;
                }
            }
            if self.out.has_unflushed() {
                self.progress.suspend(|| self.out.flush())?;
            }
            if !log.read()? {
                return Ok(());
            }
        }
    }

    fn write(&mut self, run: RunId, outcome: &Outcome) -> Result<()> {
        self.runs += 1;
        self.formats.extend(outcome.format.filter(|format| !self.formats.contains(format)));
        self.succeeded += u64::from(outcome.is_success());
        if !self.args.lists(outcome) {
            return Ok(());
        }
        if let Layout::Json = self.layout {
            return Ok(self.progress.suspend(|| self.out.json_line(&outcome.to_json()))?);
        }
        let mut entry = Vec::new();
        write_outcome(&mut entry, self.palette, run.get(), outcome)?;
        if let (Layout::FailuresFirst(spool), true) = (&mut self.layout, outcome.is_success()) {
            let Err(error) = spool.push(&entry) else { return Ok(()) };
            output::note(format_args!("failures may not come first: no temporary file: {error}"));
            self.release_successes()?;
        }
        Ok(self.progress.suspend(|| self.out.write_all(&entry))?)
    }

    fn release_successes(&mut self) -> Result<()> {
        if let Layout::FailuresFirst(Spool { file, length }) = &mut self.layout {
            file.rewind()?;
            self.progress.suspend(|| io::copy(&mut file.take(*length), &mut self.out))?;
            self.layout = Layout::InOrder;
        }
        Ok(())
    }
}
