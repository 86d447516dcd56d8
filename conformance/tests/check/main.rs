//! The checker: each rule, what real producers may do, the recordings, and hostile input.

mod acp;
mod agentctl;
mod claude;
mod codex;
mod limits;
mod order;
mod recordings;
mod rules;
mod runs;

use guestwire_codecs::Decoder;
use guestwire_conformance::check::{Checker, Finding, Rule};
use guestwire_protocol::Format;

fn findings_with(decoder: Decoder<Format>, input: &[u8]) -> Vec<Finding> {
    let mut checker = Checker::new(decoder.format());
    let mut found: Vec<_> = decoder.decode_all(input).flat_map(|it| checker.check(&it)).collect();
    found.extend(checker.finish());
    found
}

fn findings(format: Format, input: impl AsRef<[u8]>) -> Vec<Finding> {
    findings_with(Decoder::new(format), input.as_ref())
}

/// The rules that `input` breaks, each with its line.
fn broken(format: Format, input: impl AsRef<[u8]>) -> Vec<(Rule, u64)> {
    findings(format, input).iter().map(|it| (it.rule, it.line)).collect()
}

/// A stream of these records, in which `'` stands for `"`.
fn stream(format: Format, records: &[&str]) -> String {
    let is_sse = matches!(format, Format::Alineo | Format::AgentctlSse | Format::AgentskitSse);
    let frame = |it: &&str| if is_sse { format!("data: {it}\n\n") } else { format!("{it}\n") };
    records.iter().map(frame).collect::<String>().replace('\'', "\"")
}

/// As [`check`], for records that are only a piece of a run.
#[track_caller]
fn check_piece(format: Format, records: &[&str], expected: &[Rule]) {
    check(format, records, &[expected, &[Rule::StopsEarly]].concat());
}

/// Asserts which rules these records break.
#[track_caller]
fn check(format: Format, records: &[&str], expected: &[Rule]) {
    let found = findings(format, stream(format, records));
    assert_eq!(found.iter().map(|it| it.rule).collect::<Vec<_>>(), expected, "{found:#?}");
}
