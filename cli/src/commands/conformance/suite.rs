use std::ffi::OsString;
use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use guestwire_conformance::suite::{Command, Implementation, Reference, Suite, read_cases};
use guestwire_protocol::Format;

use crate::input::format_parser;
use crate::output::{Output, inert};
use crate::render::counted;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Only the cases of this format; can be repeated
    #[arg(short, long, value_parser = format_parser(), hide_possible_values = true)]
    format: Vec<Format>,

    /// Only the cases with this in their name, where `*` is any text; can be repeated
    #[arg(long, value_name = "PATTERN")]
    filter: Vec<String>,

    /// The names or patterns of cases that must fail, one a line
    #[arg(long, value_name = "FILE")]
    known_failures: Option<PathBuf>,

    /// How long COMMAND may take for one case
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = humantime::parse_duration)]
    timeout: Duration,

    /// Take the cases from this folder instead of the built-in ones
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,

    /// Print each case's name and what it shows, and run nothing
    #[arg(long, conflicts_with_all = ["command", "export"])]
    list: bool,

    /// Write the cases into this folder, and run nothing
    #[arg(long, value_name = "DIR", conflicts_with = "command")]
    export: Option<PathBuf>,

    /// The decoder to test. It gets `--format F` and the case's options appended, and the input on stdin
    #[arg(last = true)]
    command: Vec<OsString>,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let (suite, mut out) = (args.suite()?, Output::new());
    let selected = suite.selected().count() as u64;
    ensure!(selected > 0, "no case is selected; `guestwire suite --list` shows their names");
    if args.list {
        for case in suite.selected() {
            print(&mut out, &format!("{}\t{}", case.name, case.about))?;
        }
    } else if let Some(folder) = &args.export {
        let written = suite.selected().try_for_each(|case| case.write(folder));
        written.with_context(|| format!("cannot write to {}", folder.display()))?;
        print(&mut out, &format!("wrote {} to {}", counted(selected, "case"), folder.display()))?;
    } else {
        let is_success = test(&suite, args.implementation()?.as_mut(), &mut out)?;
        return out.finish(is_success);
    }
    out.finish(true)
}

fn test(suite: &Suite, decoder: &mut dyn Implementation, out: &mut Output) -> io::Result<bool> {
    let mut printed = Ok(());
    let report = suite.run_with_progress(decoder, |result| {
        if printed.is_ok() && !result.status.is_success() {
            printed = print(out, &result.to_string()).and_then(|()| out.flush());
        }
    });
    printed?;
    print(out, &report.summary())?;
    Ok(report.is_success())
}

fn print(out: &mut Output, text: &str) -> io::Result<()> {
    text.lines().try_for_each(|line| writeln!(out, "{}", inert(line)))
}

impl Args {
    fn suite(&self) -> Result<Suite> {
        let unreadable = |path: &PathBuf| format!("cannot read {}", path.display());
        let mut suite = match &self.cases {
            Some(folder) => {
                Suite::from_cases(read_cases(folder).with_context(|| unreadable(folder))?)
            }
            None => Suite::new(),
        };
        if let Some(path) = &self.known_failures {
            let list = fs::read_to_string(path).with_context(|| unreadable(path))?;
            suite = suite.with_known_failures(&list);
        }
        let suite = self.format.iter().copied().fold(suite, Suite::with_format);
        Ok(self.filter.iter().map(String::as_str).fold(suite, Suite::with_filter))
    }

    fn implementation(&self) -> Result<Box<dyn Implementation>> {
        let Some((program, args)) = self.command.split_first() else {
            return Ok(Box::new(Reference::new()));
        };
        let command = Command::new(program, args)
            .with_context(|| format!("cannot run {}", program.display()))?;
        Ok(Box::new(command.with_timeout(self.timeout)))
    }
}
