//! The summary of folders, or of several files.

use std::io::{self, BufRead, BufReader, Seek, Write};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use guestwire_host::internal::Entries;
use guestwire_host::stats::{Query, Stats, Tally};
use guestwire_host::{Activity, Outcome};
use tempfile::SpooledTempFile;

use super::args::Args;
use crate::input::{Observer, Redacted};
use crate::logs::{self, OpenLog};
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
    let (query, palette) = (Query::default(), Palette::for_stdout());
    let redactor = args.run.secrets.redactor()?;
    let read = |log: OpenLog<'_>| {
        let file = log.name();
        let file = redactor.as_ref().map(|redactor| redactor.text(&file)).unwrap_or(file);
        let tally = (!args.json).then(|| Tally::new(&query, &file));
        let lister =
            Lister { args, palette, file, tally, entries: Entries::default(), list: List::new() };
        let redacted = Redacted { redactor: redactor.clone(), observer: lister };
        log.read(redacted, |read| read.observer.finish())
    };

    let mut out = Output::new();
    let mut successes = io::BufWriter::new(SpooledTempFile::new(SUCCESSES_IN_MEMORY));
    let mut stats = Stats::default();
    let (mut entries, mut has_failure) = (0, false);
    let (options, phase) = (&args.run.input.options, args.run.phase);
    let census =
        logs::read_all(&paths, options, phase, read, |(mut list, totals): (List, Stats)| {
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
        write_totals(&mut out, palette, &report.total, entries)?;
        writeln!(out, "{census}")?;
    }
    let code = out.finish(!has_failure)?;
    note_gaps(&report);
    census.check().map(|()| code)
}

/// One log's lines.
struct List {
    now: SpooledTempFile,
    /// What people see after every log's failures.
    later: SpooledTempFile,
    entries: u64,
    has_failure: bool,
}

impl List {
    fn new() -> Self {
        let spool = || SpooledTempFile::new(LIST_IN_MEMORY);
        Self { now: spool(), later: spool(), entries: 0, has_failure: false }
    }
}

struct Lister<'a> {
    args: &'a Args,
    palette: Palette,
    file: String,
    /// For the totals, which only people get.
    tally: Option<Tally<'a>>,
    entries: Entries,
    list: List,
}

impl Lister<'_> {
    fn write_due(&mut self) -> Result<()> {
        while let Some((_, mut outcome)) = self.entries.next_due() {
            self.list.entries += 1;
            self.list.has_failure |= !outcome.is_success();
            if !self.args.lists(&outcome) {
                continue;
            }
            let mut line = Vec::new();
            if self.args.json {
                Arc::make_mut(&mut outcome).file = Some(self.file.clone());
                writeln!(line, "{}", outcome.to_json())?;
            } else {
                write_run_line(&mut line, self.palette, &self.file, &outcome)?;
            }
            let waits = outcome.is_success() && !self.args.json;
            let spool = if waits { &mut self.list.later } else { &mut self.list.now };
            spool.write_all(&line).context(NO_SPOOL)?;
        }
        Ok(())
    }

    fn finish(self) -> (List, Stats) {
        (self.list, self.tally.map(Tally::finish).unwrap_or_default())
    }
}

impl Observer for Lister<'_> {
    #[inline]
    fn activity(&mut self, activity: Activity) -> Result<()> {
        if let Some(tally) = &mut self.tally {
            tally.add(&activity);
        }
        if self.entries.add(&activity) { self.write_due() } else { Ok(()) }
    }

    fn finished(&mut self, outcome: Arc<Outcome>) -> Result<()> {
        self.entries.finish(outcome);
        self.write_due()
    }

    fn pause(&mut self) -> Result<()> {
        Ok(())
    }
}
