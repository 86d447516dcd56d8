//! A log whose records are indented, or made an array, gives the outcomes of its lines.

use guestwire_codecs::Detector;
use guestwire_host::{ActivityKind, Follower, LogFollower, Outcome, Update};
use guestwire_protocol::Format;
use guestwire_protocol::internal::Framing;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::Value;

use crate::log::Log;
use crate::{for_some_formats, one_of};

#[derive(Debug, Clone)]
struct Layout {
    is_array: bool,
    /// One level of indentation. `None` keeps each record on one line.
    indent: Option<&'static str>,
    ending: &'static str,
    /// What a log puts ahead of each line.
    prefix: &'static str,
}

impl Layout {
    fn apply(&self, records: &[String]) -> String {
        let laid_out = |json: &str| self.indent.map_or(json.into(), |unit| indented(json, unit));
        let text = match self.is_array {
            true => laid_out(&format!("[{}]", records.join(","))),
            false => records.iter().map(|record| laid_out(record)).collect::<Vec<_>>().join("\n"),
        };
        text.split('\n').map(|line| [self.prefix, line, self.ending].concat()).collect()
    }
}

fn layouts() -> impl Strategy<Value = Layout> {
    let indents = select(&[None, Some(""), Some("  "), Some("    "), Some("\t")][..]);
    let prefixes = ["", "", "2026-12-26T10:00:00.1234567Z ", "Dec 26 10:00:00 ", "agent-1  | "];
    (any::<bool>(), indents, select(&["\n", "\r\n"][..]), select(prefixes.to_vec()))
        .prop_map(|(is_array, indent, ending, prefix)| Layout { is_array, indent, ending, prefix })
}

/// Keeps every token as it is spelled, which a round trip through `Value` would not.
fn indented(json: &str, unit: &str) -> String {
    let (mut out, mut depth, mut characters) = (String::new(), 0, json.chars());
    while let Some(character) = characters.next() {
        if matches!(character, '}' | ']') {
            depth -= 1;
            out.extend(["\n", &unit.repeat(depth)]);
        }
        out.push(character);
        match character {
            '{' | '[' | ',' => {
                depth += usize::from(character != ',');
                out.extend(["\n", &unit.repeat(depth)]);
            }
            ':' => out.push(' '),
            '"' => {
                while let Some(inside) = characters.next() {
                    out.push(inside);
                    match inside {
                        '\\' => out.extend(characters.next()),
                        '"' => break,
                        _ => {}
                    }
                }
            }
            _ => {}
        }
    }
    out
}

/// Without the numbers of lines, which the layout changes.
fn outcomes(format: Format, log: &str) -> Vec<Value> {
    fn forget_lines(value: &mut Value) {
        match value {
            Value::Object(members) => {
                // `exact` is the whole entry again, with its lines.
                members.retain(|key, _| key != "line" && key != "exact");
                members.values_mut().for_each(forget_lines);
            }
            Value::Array(elements) => elements.iter_mut().for_each(forget_lines),
            _ => {}
        }
    }
    let to_json = |outcome: &Outcome| {
        let mut json = serde_json::to_value(outcome).unwrap();
        forget_lines(&mut json);
        json
    };
    let mut follower = LogFollower::new(Follower::new(format));
    follower.feed(log.as_bytes()).unwrap();
    follower.finish(None).unwrap();
    let ends = follower.updates().filter_map(|update| match update {
        Update::Activity(activity) => match &activity.kind {
            ActivityKind::RunEnd(outcome) => Some(to_json(outcome)),
            _ => None,
        },
        _ => None,
    });
    ends.collect()
}

fn detect(log: &str) -> Option<Format> {
    let mut detector = Detector::new();
    detector.feed(log.as_bytes());
    detector.finish();
    detector.format().ok()
}

#[test]
fn indenting_a_log_or_making_it_an_array_changes_no_outcome() {
    let strategy = |logs: Vec<Log>| {
        let is_bare =
            matches!(logs[0].format.framing(), Framing::Lines(rules) if !rules.has_markers());
        Some((one_of(logs).filter(|_| is_bare)?, layouts()))
    };
    let tested = for_some_formats(16, strategy, |(log, layout)| {
        let json =
            |bytes: &[u8]| String::from_utf8_lossy(bytes).trim().trim_end_matches(',').to_owned();
        let records: Vec<_> =
            log.records().map(|item| json(&item.bytes).replace('\n', "")).collect();
        let lines = Layout { is_array: false, indent: None, ..layout.clone() }.apply(&records);
        let laid_out = layout.apply(&records);
        prop_assert_eq!(outcomes(log.format, &laid_out), outcomes(log.format, &lines));
        let unwrapped = Layout { prefix: "", ..layout }.apply(&records);
        prop_assert_eq!(detect(&unwrapped), detect(&(records.join("\n") + "\n")));
        Ok(())
    });
    assert!(tested.contains(&Format::Claude) && !tested.contains(&Format::Compose));
}
