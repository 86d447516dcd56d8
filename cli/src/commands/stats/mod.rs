//! Totals over files and folders.

mod data;
mod period;

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use guestwire_host::stats::{By, Prices, Query, Stats, Tally};
use guestwire_host::{Detail, Update};

use crate::input::{DecodeOptions, OpenLog, PhaseArg, Reading, Source, read_all};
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

    /// Estimate the costs that guests did not report, from LiteLLM's price file
    #[arg(long, value_name = "FILE")]
    #[allow(clippy::doc_markdown, reason = "this is help text")]
    prices: Option<PathBuf>,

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

    /// Logs, and folders of logs; `-` is stdin
    #[arg(value_name = "PATH", default_value = "-")]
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
    let mut query = args.period.apply(Query::by(by.iter().copied()))?;
    if let Some(path) = &args.prices {
        query = query.with_prices(read_prices(path)?);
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
    let census = read_all(&args.paths, &reading, read, |totals| {
        stats.merge(totals);
        Ok(())
    })?;
    let report = stats.into_report();

    let mut out = Output::new();
    let groups = if by.is_empty() { std::slice::from_ref(&report.total) } else { &report.groups };
    if args.json {
        data::write_json(&mut out, &by, groups)?;
        census.note_skipped();
    } else if args.csv {
        data::write_csv(&mut out, &by, groups)?;
        census.note_skipped();
    } else {
        let (has_prices, census) = (args.prices.is_some(), census.to_string());
        let view = StatsView { by: &by, report: &report, has_prices, census };
        view.write(&mut out, Palette::for_stdout())?;
    }
    let code = out.finish(true)?;
    note_gaps(&report);
    census.check().map(|()| code)
}

fn read_prices(path: &Path) -> Result<Prices> {
    let mut bytes = Source::open(path)?;
    let name = bytes.name.clone();
    let mut read = || {
        let mut text = String::new();
        bytes.read_to_string(&mut text)?;
        anyhow::Ok(text.parse()?)
    };
    read().with_context(|| format!("cannot read {name}"))
}
