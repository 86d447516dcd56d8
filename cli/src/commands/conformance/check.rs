use std::collections::BTreeMap;
use std::io::{self, Write};
use std::process::ExitCode;

use guestwire_conformance::check::{Checker, Finding, Rule, Severity};

use super::count;
use crate::input::InputArgs;
use crate::output::{Output, inert};

/// A new field in every delta must not bury the other findings.
const MAX_WARNINGS_SHOWN: u64 = 20;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,

    /// Print every finding as a line of JSON: rule, severity, line and message
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut stream = args.input.open_unstamped()?;
    let mut printer = Printer {
        out: Output::new(),
        file: inert(&stream.name).into_owned(),
        json: args.json,
        counts: BTreeMap::new(),
    };
    let (mut checker, mut records) = (Checker::new(stream.format), 0);
    while let Some(item) = stream.next(&mut printer.out)? {
        records += u64::from(item.record().is_some());
        checker.check(&item).iter().try_for_each(|finding| printer.finding(finding))?;
    }
    checker.finish().iter().try_for_each(|finding| printer.finding(finding))?;
    if !args.json {
        printer.totals(&count(records, &format!("{} record", stream.format)))?;
    }
    let errors = printer.total(Severity::Error);
    printer.out.finish(errors == 0)
}

struct Printer {
    out: Output,
    file: String,
    json: bool,
    counts: BTreeMap<Rule, u64>,
}

impl Printer {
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
        let errors = count(self.total(Severity::Error), "error");
        let warnings = count(self.total(Severity::Warning), "warning");
        writeln!(self.out, "{}: {errors} and {warnings} in {records}", self.file)
    }

    fn total(&self, severity: Severity) -> u64 {
        self.counts.iter().filter(|(rule, _)| rule.severity() == severity).map(|it| it.1).sum()
    }
}
