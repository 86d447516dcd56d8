//! Totals for people.

use std::io::{self, Write};
use std::time::Duration;

use anstyle::Style;
use guestwire_host::stats::{By, Group, Prices, Report};
use guestwire_host::{Bound, WarningCode};

use super::table::{Column, Table};
use super::{DIM, Palette, YELLOW, counted, shorten, stdout_width};
use crate::output::{self, inert};

/// How many models without a cost are named. JSON and CSV name them all.
const MAX_UNPRICED: usize = 20;

pub struct StatsView<'a> {
    pub by: &'a [By],
    pub report: &'a Report,
    pub prices: &'a Prices,
    /// What was read.
    pub census: String,
}

impl StatsView<'_> {
    pub fn write(&self, out: &mut impl Write, palette: Palette) -> io::Result<()> {
        let width = stdout_width().unwrap_or(usize::MAX);
        self.table().write(out, palette, width)?;
        writeln!(out)?;
        for (style, note) in self.notes() {
            let options = textwrap::Options::new(width).subsequent_indent("  ");
            let options = options.word_splitter(textwrap::WordSplitter::NoHyphenation);
            for line in textwrap::wrap(&inert(&note), options) {
                writeln!(out, "{}", palette.paint(style, &line))?;
            }
        }
        Ok(())
    }

    fn table(&self) -> Table {
        let Self { by, report, .. } = self;
        let (bar_title, measure) = measure(by, &report.total);
        let mut rows: Vec<_> = report.groups.iter().filter(|group| has_row(by, group)).collect();
        if by.first() != Some(&By::Day) {
            rows.sort_by(|a, b| measure(b).total_cmp(&measure(a)));
        }
        let mut bars: Vec<_> = rows.iter().map(|group| measure(group)).collect();
        if by.is_empty() {
            bars.push(measure(&report.total));
        }
        rows.push(&report.total);
        Table { columns: columns(by, &rows), bar_title, bars }
    }

    fn notes(&self) -> Vec<(Style, String)> {
        let total = &self.report.total;
        let mut notes = Vec::new();
        if total.estimated_cost.is_some() && !self.by.contains(&By::Tool) {
            let prices = name_prices(self.prices);
            notes.push((DIM, format!("estimated: in US dollars, by {prices}")));
        }
        if !total.unpriced_models.is_empty() && !self.by.contains(&By::Tool) {
            let models = list_models(&total.unpriced_models);
            // A file of prices cannot help a model that has no name.
            let has_name = total.unpriced_models.iter().any(Option::is_some);
            let advice = if has_name { " (try --prices)" } else { "" };
            notes.push((YELLOW, format!("? = no price{advice}: {models}")));
        }
        notes.extend(bound_notes(total).map(|note| (YELLOW, note)));
        if total.warned > 0 {
            notes
                .push((DIM, format!("`summary` has warnings on {}", counted(total.warned, "run"))));
        }
        notes.push((DIM, self.census.clone()));
        notes
    }
}

/// Reports the runs that the period leaves out. It writes to stderr, so that JSON and CSV get the
/// note too.
pub fn note_gaps(report: &Report) {
    if report.undated_runs > 0 {
        let runs = counted(report.undated_runs, "run");
        output::note(format_args!("the period leaves out {runs} whose log gives no time"));
    }
}

/// Which figures are bounds, with each reason and the number of runs that it holds for.
pub fn bound_notes(group: &Group) -> impl Iterator<Item = String> {
    group.warnings.iter().filter_map(|(code, runs)| {
        let reason = match code {
            WarningCode::Unreadable => "a record could not be read",
            WarningCode::StartMissing => "the log's start is missing",
            WarningCode::OtherFormat => "records of another format were passed over",
            WarningCode::TokensMissing => "some tokens were not reported",
            WarningCode::CallsMissing => "some tool calls were not reported",
            WarningCode::SubAgentMissing => "a sub-agent's log was not read",
            WarningCode::CompactionMissing => "a compaction's tokens were not saved",
            WarningCode::IncludesPast => "tokens can include those of a resumed session's past",
            _ => return None,
        };
        let sign = Bound::from_iter([code.bound_on_tokens(), code.bound_on_tool_calls()]).sign();
        Some(format!("{sign} in {}, {reason}", counted(*runs, "run")))
    })
}

/// A table of tools has no columns for what belongs to no tool.
fn has_row(by: &[By], group: &Group) -> bool {
    let mut keys = by.iter().zip(&group.keys);
    !by.is_empty() && keys.all(|(key, value)| *key != By::Tool || value.is_some())
}

/// A model that the user's file lacks keeps its built-in price, so an estimate can rest on both.
fn name_prices(prices: &Prices) -> String {
    let built_in = Prices::default();
    let list_prices = format!("the list prices of {}", built_in.edition());
    match prices.edition() {
        edition if edition == built_in.edition() => list_prices,
        edition => format!("the prices of {edition}, or else {list_prices}"),
    }
}

fn list_models(models: &[Option<String>]) -> String {
    let name = |model: &Option<String>| shorten(model.as_deref().unwrap_or("an unnamed model"), 60);
    let mut names: Vec<_> = models.iter().take(MAX_UNPRICED).map(name).collect();
    if models.len() > MAX_UNPRICED {
        names.push(format!("and {} more", models.len() - MAX_UNPRICED));
    }
    names.join(", ")
}

/// What the bars show.
fn measure(by: &[By], total: &Group) -> (&'static str, fn(&Group) -> f64) {
    if by.contains(&By::Tool) {
        ("calls", |group| group.tool_calls.unwrap_or(0) as f64)
    } else if by.contains(&By::Cause) {
        ("failed", |group| group.failed as f64)
    } else if by.contains(&By::Status) || tokens(total) == 0.0 {
        ("runs", |group| group.runs as f64)
    } else {
        ("tokens", tokens)
    }
}

fn tokens(Group { usage, .. }: &Group) -> f64 {
    let counts = [usage.input, usage.output, usage.cache_read, usage.cache_write];
    counts.into_iter().flatten().map(|count| count as f64).sum()
}

/// The last of `rows` is the total.
fn columns(by: &[By], rows: &[&Group]) -> Vec<Column> {
    let keys = by.iter().enumerate().map(|(index, key)| {
        let cell = |group: &&Group| match group.keys.get(index) {
            Some(value) => value.clone().unwrap_or_else(|| "-".into()),
            None => if index == 0 { "total" } else { "" }.into(),
        };
        Column::text(key.name(), rows.iter().map(cell))
    });
    let mut columns: Vec<_> = keys.collect();
    let mut add = |title, worth, cell: &dyn Fn(&Group) -> Option<String>| {
        if rows.iter().any(|group| cell(group).is_some()) {
            let cells = rows.iter().map(|group| cell(group).unwrap_or_else(|| "-".into()));
            columns.push(Column::figures(title, worth, cells));
        }
    };
    let for_tools = if by.contains(&By::Tool) { 10 } else { 0 };
    add("runs", 9, &|group| Some(figure(group.runs)));
    add("failed", 5, &|group| Some(figure(group.failed)));
    let bounded = |bound: Bound, cell: Option<String>| match cell? {
        cell if cell == "?" => Some(cell),
        cell => Some(format!("{}{cell}", bound.sign())),
    };
    let spent = |group: &Group, cell| bounded(group.bound_on_tokens(), cell);
    add("calls", 3 + for_tools, &|group| {
        bounded(group.bound_on_tool_calls(), group.tool_calls.map(figure))
    });
    add("errors", 1 + for_tools, &|group| group.tool_errors.map(figure));
    add("median", 12, &|group| group.median_duration.map(duration));
    add("p95", 12, &|group| group.p95_duration.map(duration));
    if !by.contains(&By::Tool) {
        add("input", 6, &|group| spent(group, group.usage.input.map(figure)));
        add("output", 6, &|group| spent(group, group.usage.output.map(figure)));
        add("cache read", 4, &|group| spent(group, group.usage.cache_read.map(figure)));
        add("cache write", 2, &|group| spent(group, group.usage.cache_write.map(figure)));
        // The mark of an unknown cost goes in the last of the cost columns.
        if rows.iter().any(|group| group.estimated_cost.is_some()) {
            add("cost", 8, &|group| spent(group, group.usage.cost.map(money)));
            add("estimated", 7, &|group| spent(group, with_unknown(group.estimated_cost, group)));
        } else {
            add("cost", 8, &|group| spent(group, with_unknown(group.usage.cost, group)));
        }
    }
    if by.contains(&By::Cause) {
        let cells = rows.iter().map(|group| match &group.example {
            Some(example) if !group.keys.is_empty() => format!("{}:{}", example.file, example.line),
            _ => String::new(),
        });
        columns.push(Column::place("example", cells));
    }
    columns
}

/// A question mark stands for tokens whose cost is not known.
fn with_unknown(cost: Option<f64>, group: &Group) -> Option<String> {
    match (cost.map(money), group.unpriced_models.is_empty()) {
        (cost, true) => cost,
        (Some(cost), false) => Some(format!("{cost}+?")),
        (None, false) => Some("?".into()),
    }
}

fn money(cost: f64) -> String {
    match cost {
        1.0.. => format!("{cost:.2}"),
        f64::MIN_POSITIVE..0.0001 => "<0.0001".into(),
        _ => format!("{cost:.4}"),
    }
}

fn figure(count: u64) -> String {
    match count {
        ..100_000 => count.to_string(),
        100_000..999_500 => format!("{:.0}k", count as f64 / 1e3),
        999_500..999_950_000 => format!("{:.1}M", count as f64 / 1e6),
        _ => format!("{:.1}G", count as f64 / 1e9),
    }
}

fn duration(time: Duration) -> String {
    match time.as_millis() {
        millis @ ..1000 => format!("{millis}ms"),
        _ => format!("{:.1}s", time.as_secs_f64()),
    }
}
