use std::collections::BTreeMap;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use guestwire_codecs::Item;
use guestwire_conformance::check::{Checker, Finding, Rule, Severity};
use guestwire_host::internal::{Key, Recent};
use guestwire_host::{Activity, LogSource, Pipe};
use guestwire_protocol::internal::Stderr;
use guestwire_protocol::{AnyRecord, Format};

use crate::input::{InputArgs, Observer, Streams};
use crate::memory;
use crate::output::{Output, inert};
use crate::render::counted;

/// A new field in every delta must not bury the other findings.
const MAX_WARNINGS_SHOWN: u64 = 20;

/// As many as a log's follower keeps.
const MAX_STREAMS: usize = 4096;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// Print every finding as a line of JSON: rule, severity, line and message
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    // Huge pages would take a checker with many open runs past its bound on memory.
    memory::forgo_huge_pages();
    let check = match args.input.open_unwrapped()? {
        Streams::Plain(mut stream) => {
            let mut check = Check::new(&stream.name, args.json);
            check.turn_to_stream(0, stream.format)?;
            while let Some(item) = stream.next(&mut check.printer.out)? {
                check.item(Pipe::Stdout, &item)?;
            }
            check
        }
        Streams::Wrapped(log) => {
            let mut check = Check::new(log.name(), args.json);
            log.follow(&mut check)?;
            check
        }
    };
    check.finish()
}

/// Checks each stream of an input by its own format's rules.
struct Check {
    printer: Printer,
    current: Option<Stream>,
    others: Recent<Stream, MAX_STREAMS>,
    /// How many records each format has had, in the order of their first streams.
    records: Vec<(Format, u64)>,
}

struct Stream {
    key: Key,
    format: Format,
    checker: Checker,
}

impl Check {
    fn new(file: &str, json: bool) -> Self {
        let file = inert(file).into_owned();
        let printer = Printer { out: Output::new(), file, json, counts: BTreeMap::new() };
        Self { printer, current: None, others: Recent::default(), records: Vec::new() }
    }

    fn turn_to_stream(&mut self, number: u64, format: Format) -> io::Result<()> {
        if self.records.iter().all(|(seen, _)| *seen != format) {
            self.records.push((format, 0));
        }
        let key = Key::of(number);
        let next = self.others.remove(key);
        let next = next.unwrap_or_else(|| Stream { key, format, checker: Checker::new(format) });
        let oldest = self.current.replace(next).and_then(|last| self.others.insert(last.key, last));
        oldest.map_or(Ok(()), |stream| self.printer.findings(&stream.checker.finish()))
    }

    fn finish(mut self) -> Result<ExitCode> {
        for stream in self.others.drain().chain(self.current) {
            self.printer.findings(&stream.checker.finish())?;
        }
        if !self.printer.json {
            let of_format =
                |(format, records): &(Format, u64)| counted(*records, &format!("{format} record"));
            self.printer
                .totals(&self.records.iter().map(of_format).collect::<Vec<_>>().join(", "))?;
        }
        let errors = self.printer.total(Severity::Error);
        self.printer.out.finish(errors == 0)
    }
}

impl Observer for Check {
    fn turn_to(&mut self, source: LogSource<'_>) -> Result<()> {
        Ok(self.turn_to_stream(source.number, source.format)?)
    }

    fn item(&mut self, pipe: Pipe, item: &Item<AnyRecord>) -> Result<()> {
        let Some(Stream { format, checker, .. }) = &mut self.current else { return Ok(()) };
        // The rules are about the pipes that hold records.
        if pipe == Pipe::Stderr && format.stderr() == Stderr::Text {
            return Ok(());
        }
        if let Some((_, records)) = self.records.iter_mut().find(|(seen, _)| seen == format) {
            *records += u64::from(item.record().is_some());
        }
        Ok(self.printer.findings(&checker.check(item))?)
    }

    fn activity(&mut self, _: Activity) -> Result<()> {
        Ok(())
    }

    fn pause(&mut self) -> Result<()> {
        Ok(self.printer.out.flush()?)
    }
}

struct Printer {
    out: Output,
    file: String,
    json: bool,
    counts: BTreeMap<Rule, u64>,
}

impl Printer {
    fn findings(&mut self, findings: &[Finding]) -> io::Result<()> {
        findings.iter().try_for_each(|finding| self.finding(finding))
    }

    fn finding(&mut self, finding: &Finding) -> io::Result<()> {
        let (Finding { rule, line, message, .. }, severity) = (finding, finding.severity());
        let seen = self.counts.entry(*rule).or_default();
        *seen += 1;
        if self.json {
            return self.out.json_line(&finding.to_json());
        }
        if severity == Severity::Error || *seen <= MAX_WARNINGS_SHOWN {
            writeln!(self.out, "{}:{line}: {severity}[{rule}]: {}", self.file, inert(message))?;
        }
        if *seen == 1 {
            writeln!(self.out, "  = note: {}", rule.reason())?;
        }
        Ok(())
    }

    fn totals(&mut self, records: &str) -> io::Result<()> {
        for (rule, seen) in &self.counts {
            if rule.severity() == Severity::Warning && *seen > MAX_WARNINGS_SHOWN {
                let hidden = seen - MAX_WARNINGS_SHOWN;
                writeln!(self.out, "{}: {hidden} more of `{rule}`; --json lists all", self.file)?;
            }
        }
        let errors = counted(self.total(Severity::Error), "error");
        let warnings = counted(self.total(Severity::Warning), "warning");
        writeln!(self.out, "{}: {errors} and {warnings} in {records}", self.file)
    }

    fn total(&self, severity: Severity) -> u64 {
        self.counts
            .iter()
            .filter(|(rule, _)| rule.severity() == severity)
            .map(|count| count.1)
            .sum()
    }
}
