//! Totals over files and folders.

mod data;
mod local;
mod period;

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use guestwire_host::stats::{By, Query, Stats, Tally};
use guestwire_host::{Detail, Update};

use crate::input::{DecodeOptions, OpenLog, PhaseArg, PricesArg, Reading, read_all};
use crate::output::Output;
use crate::render::{Palette, StatsView, note_gaps};
use period::Period;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// What to group by [default: one group]
    #[arg(long, value_name = "KEY,...", value_delimiter = ',', value_parser = key_parser())]
    by: Vec<By>,

    #[command(flatten)]
    period: Period,

    #[command(flatten)]
    prices: PricesArg,

    /// Read the sessions that Claude Code, Codex, Gemini CLI and Pi have saved on this machine
    #[arg(long)]
    local: bool,

    /// Print one JSON object a group
    #[arg(long, conflicts_with = "csv")]
    json: bool,

    /// Print CSV, for a spreadsheet
    #[arg(long)]
    csv: bool,

    #[command(flatten)]
    options: DecodeOptions,

    /// What Thyme tasks were started for
    #[arg(long, value_enum, default_value_t)]
    phase: PhaseArg,

    /// Logs, and folders of logs; `-` is stdin [default: stdin, unless --local]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
}

fn key_parser() -> impl TypedValueParser<Value = By> {
    PossibleValuesParser::new(By::ALL.iter().map(|key| key.name()))
        .try_map(|name| By::ALL.iter().copied().find(|key| key.name() == name).ok_or("no such key"))
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let mut by = Vec::new();
    for key in &args.by {
        if !by.contains(key) {
            by.push(*key);
        }
    }
    let prices = args.prices.read()?;
    let query = args.period.apply(Query::by(by.iter().copied()))?.with_prices(prices.clone());
    let mut paths = args.paths.clone();
    if args.local {
        paths.extend(local::session_folders()?);
    } else if paths.is_empty() {
        paths.push("-".into());
    }

    let reading =
        Reading { detail: Detail::Counts, phase: args.phase, ..Reading::of_runs(args.options) };
    let read = |log: &mut OpenLog| {
        let mut tally = Tally::new(&query, log.name());
        while let Some(update) = log.next(&mut io::sink())? {
            if let Update::Activity(activity) = update {
                tally.add(&activity);
            }
        }
        Ok(tally.finish())
    };
    let mut stats = Stats::default();
    let census = read_all(&paths, &reading, read, |totals| {
        stats.merge(totals);
        Ok(())
    })?;
    let report = stats.into_report();

    let mut out = Output::new();
    let groups = if by.is_empty() { std::slice::from_ref(&report.total) } else { &report.groups };
    if args.json {
        data::write_json(&mut out, &by, &prices, groups)?;
        census.note_skipped();
    } else if args.csv {
        data::write_csv(&mut out, &by, &prices, groups)?;
        census.note_skipped();
    } else {
        let view =
            StatsView { by: &by, report: &report, prices: &prices, census: census.to_string() };
        view.write(&mut out, Palette::for_stdout())?;
    }
    let code = out.finish(true)?;
    note_gaps(&report);
    census.check().map(|()| code)
}
