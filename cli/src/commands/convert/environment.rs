//! OpenTelemetry's environment variables.

use std::env;

use anyhow::{Context, Result};
use percent_encoding::percent_decode_str;

/// By the specification, a variable that is empty is not set.
pub fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

/// A list such as `a=1,b=two%20words`. An error never quotes it, since it can hold a key.
pub fn pairs(name: &str) -> Result<Vec<(String, String)>> {
    let decoded = |text: &str| percent_decode_str(text.trim()).decode_utf8_lossy().into_owned();
    let list = variable(name).unwrap_or_default();
    let entries = list.split(',').zip(1..).filter(|(entry, _)| !entry.trim().is_empty());
    let pair = |(entry, number): (&str, u32)| {
        let pair = entry.split_once('=').filter(|(key, _)| !key.trim().is_empty());
        let (key, value) =
            pair.with_context(|| format!("entry {number} of {name} is not KEY=VALUE"))?;
        Ok((decoded(key), decoded(value)))
    };
    entries.map(pair).collect()
}
