//! What a check reports.

use std::fmt;

use guestwire_protocol::internal::write_string;

use crate::check::rule::{Rule, Severity};

/// The most characters of the stream that a message repeats in one place.
const MAX_QUOTE: usize = 80;

/// One place where a stream breaks a [`Rule`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The rule.
    pub rule: Rule,
    /// The line, from 1. For something that is missing at the end of input, it is the last item's line.
    pub line: u64,
    /// What is wrong here. It can hold short pieces of the stream, such as a key or an id, so escape
    /// it for a terminal. The wording can change in any release.
    pub message: String,
}

impl Finding {
    /// The severity of its rule.
    pub fn severity(&self) -> Severity {
        self.rule.severity()
    }

    /// The finding as `guestwire check --json` prints it: one JSON object, without a newline.
    ///
    /// It has `rule`, `severity`, `line` and `message`. Later releases only add keys.
    pub fn to_json(&self) -> String {
        let (rule, severity, line) = (self.rule, self.severity(), self.line);
        let mut json =
            format!(r#"{{"rule":"{rule}","severity":"{severity}","line":{line},"message":"#);
        write_string(&self.message, &mut json);
        json + "}"
    }
}

/// As in `line 3: error[seq-gap]: …`.
impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}[{}]: {}", self.line, self.severity(), self.rule, self.message)
    }
}

/// Collects the findings of the current line.
#[derive(Debug, Default)]
pub struct Report {
    pub line: u64,
    pub findings: Vec<Finding>,
}

impl Report {
    pub fn add(&mut self, rule: Rule, message: impl fmt::Display) {
        self.findings.push(Finding { rule, line: self.line, message: message.to_string() });
    }
}

/// A piece of the stream, short enough for a message.
pub fn quote(text: &str) -> String {
    match text.char_indices().nth(MAX_QUOTE) {
        Some((cut, _)) => format!("`{}…`", &text[..cut]),
        None => format!("`{text}`"),
    }
}
