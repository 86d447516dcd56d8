use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Seek, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use guestwire_conformance::check::{DriftReport, Finding, LogChecker, Rule, Severity};
use guestwire_host::Update;
use guestwire_protocol::{Format, Json};
use tempfile::SpooledTempFile;

use crate::input::{InputArgs, OpenLog, Reading, Wrappers, read_all};
use crate::output::{Output, inert};
use crate::render::counted;

/// A new field in every delta must not bury the other findings.
const MAX_WARNINGS_SHOWN: u64 = 20;

/// Among many logs, the findings of these rules appear only in the drift report.
const DRIFT_RULES: [Rule; 4] =
    [Rule::UnknownType, Rule::UnknownField, Rule::UnknownValue, Rule::IllTyped];

/// How much of one log's findings waits in memory rather than in a file.
const FINDINGS_IN_MEMORY: usize = 128 << 10;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// Further files. Any path can also be a folder of logs
    #[arg(value_name = "PATH")]
    more: Vec<PathBuf>,

    /// Print every finding as a line of JSON: rule, severity, line and message, and among many logs the file
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let reading = Reading::of_items(args.input.options, Wrappers::Removed);
    let (mut out, mut totals) = (Output::new(), Totals::default());
    let read = if args.input.is_folder() || !args.more.is_empty() {
        check_many(args, &reading, &mut totals, &mut out)
    } else {
        let mut log = reading.open(&args.input.files())?;
        let mut printer = Printer::new(&log, args.json, Scope::OneLog, &mut out);
        totals = printer.check(&mut log, Output::json_line)?;
        log.finish_alone()
    };
    if !args.json && !totals.drift.is_empty() {
        let heading =
            "What this release has no type for. The list has no values, so it is safe to send:";
        write!(out, "\n{heading}\n{}", totals.drift)?;
    }
    out.finish(totals.errors == 0).and_then(|code| read.map(|()| code))
}

fn check_many(args: &Args, reading: &Reading, totals: &mut Totals, out: &mut Output) -> Result<()> {
    let paths: Vec<_> = args.input.file.iter().chain(&args.more).cloned().collect();
    let check = |log: &mut OpenLog| {
        let mut spool = SpooledTempFile::new(FINDINGS_IN_MEMORY);
        let mut printer = Printer::new(log, args.json, Scope::ManyLogs, &mut spool);
        let totals = printer.check(log, |spool, json| writeln!(spool, "{json}"))?;
        spool.rewind()?;
        Ok((spool, totals))
    };
    let census = read_all(&paths, reading, check, |(spool, of_log)| {
        totals.merge(of_log);
        for line in BufReader::new(spool).lines() {
            if args.json { out.json_line(&line?) } else { writeln!(out, "{}", line?) }?;
        }
        Ok(())
    })?;
    if args.json {
        census.note_skipped();
    } else {
        writeln!(out, "{census}: {totals}")?;
    }
    census.check()
}

#[derive(Default)]
struct Totals {
    errors: u64,
    warnings: u64,
    /// How many records each format has had, in the order of their first streams.
    records: Vec<(Format, u64)>,
    drift: DriftReport,
}

impl Totals {
    fn count_records(&mut self, format: Format, count: u64) {
        match self.records.iter_mut().find(|(seen, _)| *seen == format) {
            Some((_, records)) => *records += count,
            None => self.records.push((format, count)),
        }
    }

    fn merge(&mut self, other: Self) {
        self.errors += other.errors;
        self.warnings += other.warnings;
        other.records.into_iter().for_each(|(format, count)| self.count_records(format, count));
        self.drift.merge(other.drift);
    }
}

impl std::fmt::Display for Totals {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let records =
            self.records.iter().map(|(format, n)| counted(*n, &format!("{format} record")));
        let records = records.reduce(|list, next| format!("{list}, {next}"));
        let (errors, warnings) = (counted(self.errors, "error"), counted(self.warnings, "warning"));
        write!(f, "{errors} and {warnings} in {}", records.as_deref().unwrap_or("0 records"))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Scope {
    OneLog,
    ManyLogs,
}

/// Prints one log's findings.
struct Printer<'a, W> {
    out: &'a mut W,
    file: String,
    json: bool,
    scope: Scope,
    counts: BTreeMap<Rule, u64>,
    totals: Totals,
}

type JsonLine<W> = fn(&mut W, &str) -> io::Result<()>;

impl<'a, W: Write> Printer<'a, W> {
    fn new(log: &OpenLog, json: bool, scope: Scope, out: &'a mut W) -> Self {
        let file = log.name().into();
        Self { out, file, json, scope, counts: BTreeMap::new(), totals: Totals::default() }
    }

    fn check(&mut self, log: &mut OpenLog, json_line: JsonLine<W>) -> Result<Totals> {
        let mut checker = LogChecker::new();
        while let Some(update) = log.next(self.out)? {
            let Some(format) = log.format() else { continue };
            // A log without items is still checked, since it may have needed a record.
            if matches!(update, Update::Item(..)) || self.totals.records.is_empty() {
                self.print(&checker.select(log.source_number(), format), json_line)?;
                self.totals.count_records(format, 0);
            }
            let Update::Item(pipe, item) = update else { continue };
            if let Some(record) = item.record() {
                self.totals.count_records(format, 1);
                self.totals.drift.add(record);
            }
            self.print(&checker.check(pipe, &item), json_line)?;
        }
        self.print(&checker.finish(), json_line)?;
        if !self.json {
            self.print_totals()?;
        }
        Ok(std::mem::take(&mut self.totals))
    }

    fn print(&mut self, findings: &[Finding], json_line: JsonLine<W>) -> Result<()> {
        for finding in findings {
            let (Finding { rule, line, message, .. }, severity) = (finding, finding.severity());
            let is_error = severity == Severity::Error;
            *if is_error { &mut self.totals.errors } else { &mut self.totals.warnings } += 1;
            if self.json {
                let mut json = finding.to_json();
                if self.scope == Scope::ManyLogs {
                    json.insert_str(1, &format!(r#""file":{},"#, Json::new(&self.file)?));
                }
                json_line(self.out, &json)?;
            } else if self.scope == Scope::OneLog || !DRIFT_RULES.contains(rule) {
                let seen = self.counts.entry(*rule).or_default();
                *seen += 1;
                if is_error || *seen <= MAX_WARNINGS_SHOWN {
                    let (file, message) = (inert(&self.file), inert(message));
                    writeln!(self.out, "{file}:{line}: {severity}[{rule}]: {message}")?;
                }
                if *seen == 1 {
                    writeln!(self.out, "  = note: {}", rule.reason())?;
                }
            }
        }
        Ok(())
    }

    fn print_totals(&mut self) -> io::Result<()> {
        let file = inert(&self.file);
        for (rule, seen) in &self.counts {
            if rule.severity() == Severity::Warning && *seen > MAX_WARNINGS_SHOWN {
                let hidden = seen - MAX_WARNINGS_SHOWN;
                writeln!(self.out, "{file}: {hidden} more of `{rule}`; --json lists all")?;
            }
        }
        if self.scope == Scope::OneLog {
            writeln!(self.out, "{file}: {}", self.totals)?;
        }
        Ok(())
    }
}
