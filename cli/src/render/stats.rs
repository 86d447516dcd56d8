//! Totals for people.

use std::env;
use std::io::{self, Write};
use std::time::Duration;

use console::Term;
use guestwire_host::stats::{By, Group, Report};

use super::table::{Column, Table};
use super::{Palette, YELLOW, shorten};

pub fn write_stats(
    out: &mut impl Write,
    palette: Palette,
    by: &[By],
    report: &Report,
    has_prices: bool,
) -> io::Result<()> {
    let (bar_title, measure) = measure(by, &report.total);
    let mut rows: Vec<_> = report.groups.iter().filter(|_| !by.is_empty()).collect();
    if by.first() != Some(&By::Day) {
        rows.sort_by(|a, b| measure(b).total_cmp(&measure(a)));
    }
    rows.push(&report.total);
    let with_bars = if by.is_empty() { &rows[..] } else { &rows[..rows.len() - 1] };
    let bars = with_bars.iter().map(|group| measure(group)).collect();
    Table { columns: columns(by, &rows), bar_title, bars }.write(out, palette, terminal_width())?;

    let models = report.total.unpriced_models.iter();
    let models: Vec<_> =
        models.map(|model| shorten(model.as_deref().unwrap_or("an unnamed model"), 60)).collect();
    if !models.is_empty() {
        let lack = if has_prices { "no price" } else { "no cost reported (see --prices)" };
        writeln!(out, "{}", palette.paint(YELLOW, &format!("? {lack}: {}", models.join(", "))))?;
    }
    Ok(())
}

/// What the bars show.
fn measure(by: &[By], total: &Group) -> (&'static str, fn(&Group) -> f64) {
    if by.contains(&By::Tool) {
        ("calls", |group| group.tool_calls.unwrap_or(0) as f64)
    } else if by.contains(&By::Cause) || by.contains(&By::Status) || tokens(total) == 0.0 {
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
    add("failed", 6, &|group| Some(figure(group.failed)));
    add("calls", 3 + for_tools, &|group| group.tool_calls.map(figure));
    add("errors", 1 + for_tools, &|group| group.tool_errors.map(figure));
    add("median", 12, &|group| group.median_duration.map(duration));
    add("p95", 12, &|group| group.p95_duration.map(duration));
    if !by.contains(&By::Tool) {
        add("input", 5, &|group| group.usage.input.map(figure));
        add("output", 5, &|group| group.usage.output.map(figure));
        add("cache read", 4, &|group| group.usage.cache_read.map(figure));
        add("cache write", 2, &|group| group.usage.cache_write.map(figure));
        add("cost", 8, &reported_cost);
        add("estimated", 7, &|group| group.estimated_cost.map(money));
    }
    if by.contains(&By::Cause) {
        let cells = rows.iter().map(|group| match &group.example {
            Some(example) if !group.keys.is_empty() => format!("{}:{}", example.file, example.line),
            _ => String::new(),
        });
        columns.push(Column::text("example", cells));
    }
    columns
}

/// A question mark stands for tokens whose cost is not known.
fn reported_cost(group: &Group) -> Option<String> {
    match (group.usage.cost.map(money), group.unpriced_models.is_empty()) {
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
        100_000..1_000_000 => format!("{}k", count / 1000),
        1_000_000..1_000_000_000 => format!("{:.1}M", count as f64 / 1e6),
        _ => format!("{:.1}G", count as f64 / 1e9),
    }
}

fn duration(time: Duration) -> String {
    match time.as_millis() {
        millis @ ..1000 => format!("{millis}ms"),
        _ => format!("{:.1}s", time.as_secs_f64()),
    }
}

/// A file or a pipe has no width, and so gets every column, unless `COLUMNS` is set.
fn terminal_width() -> usize {
    let of_terminal = Term::stdout().size_checked().map(|(_, columns)| columns.into());
    of_terminal.or_else(|| env::var("COLUMNS").ok()?.parse().ok()).unwrap_or(usize::MAX)
}
