//! The summary of folders, or of several files.

use std::io::{self, BufRead, BufReader, Seek, Write};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use guestwire_host::stats::{Query, Stats, Tally};
use guestwire_host::{Detail, Entries, Outcome, Update};
use tempfile::SpooledTempFile;

use super::args::Args;
use crate::input::{Audience, OpenLog, Reading, read_all};
use crate::output::Output;
use crate::render::{Palette, note_gaps, write_run_line, write_totals};

/// How much of one log's list, and of all the successes, waits in memory rather than in a file.
const LIST_IN_MEMORY: usize = 128 << 10;
const SUCCESSES_IN_MEMORY: usize = 16 << 20;

const NO_SPOOL: &str = "cannot write a temporary file";

pub fn run(args: &Args) -> Result<ExitCode> {
    ensure!(
        !args.run.describes_one_log(),
        "--stderr, --exit-code and --storage describe one log; in a folder, NAME.stderr and NAME.exit do that"
    );
    let paths: Vec<_> = args.run.input.file.iter().chain(&args.more).cloned().collect();
    let detail = if args.json { Detail::Outcomes } else { Detail::Counts };
    let reading = Reading { detail, ..args.run.reading(Audience::program_if(args.json))? };
    let (query, palette) =
        (Query::default().with_prices(reading.prices.clone()), Palette::for_stdout());
    let read = |log: &mut OpenLog| {
        let file = log.masked(log.name());
        let (mut tally, mut entries, mut list) =
            (Tally::new(&query, &file), Entries::new(), List::new());
        while let Some(update) = log.next(&mut io::sink())? {
            // JSON output has no totals.
            if let (Update::Activity(activity), false) = (&update, args.json) {
                tally.add(activity);
            }
            entries.add(&update);
            while let Some((_, outcome)) = entries.next_due() {
                list.add(args, palette, &file, outcome)?;
            }
        }
        Ok((list, tally.finish()))
    };

    let mut out = Output::new();
    let mut successes = io::BufWriter::new(SpooledTempFile::new(SUCCESSES_IN_MEMORY));
    let mut stats = Stats::default();
    let (mut entries, mut has_failure) = (0, false);
    let census = read_all(&paths, &reading, read, |(mut list, totals): (List, Stats)| {
        entries += list.entries;
        has_failure |= list.has_failure;
        stats.merge(totals);
        list.now.rewind()?;
        list.later.rewind()?;
        if args.json {
            for line in BufReader::new(list.now).lines() {
                out.json_line(&line?)?;
            }
        } else {
            io::copy(&mut list.now, &mut out)?;
            io::copy(&mut list.later, &mut successes).context(NO_SPOOL)?;
        }
        Ok(())
    })?;
    let report = stats.into_report();
    if args.json {
        census.note_skipped();
    } else {
        successes.rewind().context(NO_SPOOL)?;
        io::copy(successes.get_mut(), &mut out)?;
        write_totals(&mut out, palette, &report.total, &reading.prices, entries)?;
        writeln!(out, "{census}")?;
    }
    let code = out.finish(!has_failure)?;
    note_gaps(&report);
    census.check().map(|()| code)
}

/// One log's lines.
struct List {
    now: SpooledTempFile,
    /// The lines of the runs that succeeded, which are printed after the failures of all logs.
    later: SpooledTempFile,
    entries: u64,
    has_failure: bool,
}

impl List {
    fn new() -> Self {
        let spool = || SpooledTempFile::new(LIST_IN_MEMORY);
        Self { now: spool(), later: spool(), entries: 0, has_failure: false }
    }

    fn add(
        &mut self,
        args: &Args,
        palette: Palette,
        file: &str,
        mut outcome: Arc<Outcome>,
    ) -> Result<()> {
        self.entries += 1;
        self.has_failure |= !outcome.is_success();
        if !args.lists(&outcome) {
            return Ok(());
        }
        let mut line = Vec::new();
        if args.json {
            Arc::make_mut(&mut outcome).file = Some(file.into());
            writeln!(line, "{}", outcome.to_json())?;
        } else {
            write_run_line(&mut line, palette, file, &outcome)?;
        }
        let waits = outcome.is_success() && !args.json;
        let spool = if waits { &mut self.later } else { &mut self.now };
        spool.write_all(&line).context(NO_SPOOL)
    }
}
