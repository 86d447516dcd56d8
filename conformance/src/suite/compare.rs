//! Comparing items by meaning, and saying how they differ.

use std::collections::HashMap;

use guestwire_protocol::{Json, Map, Text};
use similar::TextDiff;

/// The keys that are compared, in the order in which a difference is best explained.
const KEYS: [&str; 10] = [
    "kind",
    "fault",
    "control",
    "marker",
    "recovered",
    "text",
    "value",
    "line",
    "offset",
    "length",
];
const OWN_KEYS: [&str; 2] = ["untyped", "time"];

const MAX_DIFF_LINES: usize = 12;
const MAX_WIDTH: usize = 160;
/// How many characters lead up to the first difference in a long value.
const LEAD: usize = 24;

/// Compares two lists of items in JSON Lines. The error explains the first difference, then shows a
/// diff.
pub(super) fn compare(expected: &str, actual: &str, own_keys: bool) -> Result<(), String> {
    let expected = read_items(expected, own_keys).map_err(|why| format!("expected file: {why}"))?;
    let actual = read_items(actual, own_keys).map_err(|why| format!("output: {why}"))?;
    if expected == actual {
        return Ok(());
    }
    let headline = match expected.iter().zip(&actual).position(|(a, b)| a != b) {
        Some(at) => format!("item {}: {}", at + 1, explain(&expected[at], &actual[at])),
        None => format!("expected {} items, got {}", expected.len(), actual.len()),
    };
    Err(format!("{headline}\n{}", diff(&expected, &actual)))
}

fn read_items(lines: &str, own_keys: bool) -> Result<Vec<Json>, String> {
    let keys = KEYS.iter().chain(OWN_KEYS.iter().filter(|_| own_keys));
    let lines = lines.lines().zip(1..).filter(|(line, _)| !line.trim_ascii().is_empty());
    let read = |(line, number): (&str, u64)| {
        let item = Json::from_json(line).ok().filter(|item| item.as_str().starts_with('{'));
        let item =
            item.ok_or_else(|| format!("line {number} is no JSON object: {}", clip(line)))?;
        let members: Map<Json> = item.members().collect();
        // A key that is `null`, `false` or `[]` may be left out. `value` is the exception, since a
        // record can be any JSON.
        let says_something = |(key, value): &(&str, Json)| {
            *key == "value" || !matches!(value.as_str(), "null" | "false" | "[]")
        };
        let members = keys.clone().filter_map(|&key| Some((key, members.get(key)?.clone())));
        Ok(Json::object(members.filter(says_something)))
    };
    lines.map(read).collect()
}

/// Follows two unequal objects down to a member that differs.
fn explain(expected: &Json, actual: &Json) -> String {
    const MAX_DEPTH: usize = 8;
    let (mut path, mut pair) = (String::new(), [expected, actual].map(|it| Some(it.clone())));
    for _ in 0..MAX_DEPTH {
        let [Some(expected), Some(actual)] = &pair else { break };
        let Some(key) = differing_key(expected, actual) else { break };
        path = format!("{path}/{key}");
        pair = [expected.get(&key), actual.get(&key)];
    }
    let [expected, actual] = pair.map(|it| it.map_or("nothing".into(), |it| it.to_string()));
    let shared = expected.chars().zip(actual.chars()).take_while(|(a, b)| a == b).count();
    let [expected, actual] = [expected, actual].map(|text| match shared.saturating_sub(LEAD) {
        0 => clip(&text),
        skip => clip(&['…'].into_iter().chain(text.chars().skip(skip)).collect::<String>()),
    });
    format!("at {}, expected {expected}, got {actual}", clip(&path))
}

fn differing_key(a: &Json, b: &Json) -> Option<Text> {
    let are_objects = a.as_str().starts_with('{') && b.as_str().starts_with('{');
    let mut keys = a.members().chain(b.members()).map(|(key, _)| key);
    keys.find(|key| are_objects && a.get(key) != b.get(key))
}

fn diff(expected: &[Json], actual: &[Json]) -> String {
    // An item that is right in another spelling must not show as a change.
    let place = |item: &Json| item.get("offset").map(|offset| offset.to_string());
    let by_place: HashMap<_, _> = expected.iter().map(|item| (place(item), item)).collect();
    let respell =
        |item| by_place.get(&place(item)).copied().filter(|it| *it == item).unwrap_or(item);
    let old: String = expected.iter().map(|item| format!("{item}\n")).collect();
    // Surplus items beyond these cannot be shown, and would only slow the diff down.
    let shown = actual.iter().take(expected.len() + MAX_DIFF_LINES);
    let new: String = shown.map(|item| format!("{}\n", respell(item))).collect();

    let diff = TextDiff::from_lines(&old, &new);
    let diff = diff.unified_diff().context_radius(1).header("expected", "actual").to_string();
    let mut lines: Vec<_> = diff.lines().map(clip).collect();
    if lines.len() > MAX_DIFF_LINES {
        lines.truncate(MAX_DIFF_LINES);
        lines.push("…".into());
    }
    lines.join("\n")
}

fn clip(line: &str) -> String {
    match line.char_indices().nth(MAX_WIDTH) {
        Some((cut, _)) => format!("{}…", &line[..cut]),
        None => line.into(),
    }
}
