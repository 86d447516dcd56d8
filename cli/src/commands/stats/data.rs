//! Groups as JSON and as CSV. Both have the same fields.

use std::io::Write;
use std::time::Duration;

use anyhow::Result;
use guestwire_host::Bound;
use guestwire_host::stats::{By, Group, Prices};
use guestwire_protocol::Json;
use serde_json::Value;

use crate::output::{Output, inert};

enum Field {
    Plain(Value),
    /// In CSV, its members are columns like any other.
    Object(Vec<(&'static str, Value)>),
}

/// A group's fields. Without a group every value is null, which serves for the CSV header.
fn fields(by: &[By], prices: &Prices, group: Option<&Group>) -> Vec<(&'static str, Field)> {
    let plain =
        |name, value: &dyn Fn(&Group) -> Value| (name, Field::Plain(group.map(value).into()));
    let keys = by.iter().enumerate();
    let mut fields: Vec<_> = keys
        .map(|(index, key)| plain(key.name(), &|group| group.keys[index].clone().into()))
        .collect();
    let usage = group.map(|group| group.usage).unwrap_or_default();
    let usage = vec![
        ("input", usage.input.into()),
        ("output", usage.output.into()),
        ("cache_read", usage.cache_read.into()),
        ("cache_write", usage.cache_write.into()),
        ("cost", usage.cost.into()),
    ];
    fields.extend([
        plain("runs", &|group| group.runs.into()),
        plain("failed", &|group| group.failed.into()),
        plain("tool_calls", &|group| group.tool_calls.into()),
        plain("tool_errors", &|group| group.tool_errors.into()),
        ("usage", Field::Object(usage)),
        plain("estimated_cost", &|group| group.estimated_cost.into()),
        plain("unpriced_models", &|group| group.unpriced_models.clone().into()),
        plain("warned", &|group| group.warned.into()),
        plain("prices", &|group| group.estimated_cost.map(|_| prices.edition()).into()),
        plain("tokens_bound", &|group| bound(group.bound_on_tokens())),
        plain("tool_calls_bound", &|group| bound(group.bound_on_tool_calls())),
        plain("warnings", &|group| {
            group.warnings.iter().map(|(code, runs)| (code.to_string(), *runs)).collect()
        }),
    ]);
    if by.contains(&By::Tool) {
        fields.push(plain("median_ms", &|group| millis(group.median_duration)));
        fields.push(plain("p95_ms", &|group| millis(group.p95_duration)));
    }
    if by.contains(&By::Cause) {
        let example = group.and_then(|group| group.example.as_ref());
        fields.push(plain("example_file", &|_| example.map(|place| &*place.file).into()));
        fields.push(plain("example_line", &|_| example.map(|place| place.line).into()));
    }
    fields
}

fn bound(bound: Bound) -> Value {
    match bound {
        Bound::Exact => "exact",
        Bound::AtLeast => "at_least",
        Bound::AtMost => "at_most",
        Bound::About => "about",
    }
    .into()
}

fn millis(duration: Option<Duration>) -> Value {
    duration.and_then(|duration| u64::try_from(duration.as_millis()).ok()).into()
}

pub fn write_json(out: &mut Output, by: &[By], prices: &Prices, groups: &[Group]) -> Result<()> {
    for group in groups {
        let members =
            fields(by, prices, Some(group)).into_iter().map(|(name, field)| match field {
                Field::Plain(value) => (name, value.to_string()),
                Field::Object(members) => (name, object(members.into_iter())),
            });
        // `Json` escapes U+2028 and U+2029, as all our JSON does.
        out.json_line(&Json::from_json(&object(members))?.to_string())?;
    }
    Ok(())
}

/// A JSON object as text. Unlike a [`Value`], it keeps the order of its members.
fn object(members: impl Iterator<Item = (&'static str, impl std::fmt::Display)>) -> String {
    let members: Vec<_> = members.map(|(name, json)| format!("\"{name}\":{json}")).collect();
    format!("{{{}}}", members.join(","))
}

pub fn write_csv(out: &mut Output, by: &[By], prices: &Prices, groups: &[Group]) -> Result<()> {
    let columns = |group| {
        fields(by, prices, group).into_iter().flat_map(|(name, field)| match field {
            Field::Plain(value) => vec![(name, value)],
            Field::Object(members) => members,
        })
    };
    // The CSV is written to memory first, since the `csv` crate's error would hide a closed pipe.
    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(columns(None).map(|(name, _)| name))?;
    for group in groups {
        csv.write_record(columns(Some(group)).map(|(_, value)| cell(&value)))?;
    }
    Ok(out.write_all(&csv.into_inner()?)?)
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => as_text(text),
        Value::Array(models) => {
            let names: Vec<_> = models.iter().map(|model| model.as_str().unwrap_or("?")).collect();
            as_text(&names.join(" "))
        }
        Value::Object(counts) => {
            let counts: Vec<_> =
                counts.iter().map(|(code, runs)| format!("{code}:{runs}")).collect();
            counts.join(" ")
        }
        number => number.to_string(),
    }
}

/// Puts an apostrophe ahead of whatever a spreadsheet would run as a formula. Some spreadsheets
/// split cells at semicolons, so the text after each semicolon is guarded too.
fn as_text(text: &str) -> String {
    let text = inert(text).replace('\t', "\\t");
    let parts = text.split_inclusive(';').map(|part| {
        let start = part.trim_start_matches(|letter: char| letter.is_whitespace() || letter == '"');
        let guard = if start.starts_with(['=', '+', '-', '@']) { "'" } else { "" };
        format!("{guard}{part}")
    });
    parts.collect()
}
