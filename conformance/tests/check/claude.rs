//! The rules of Claude Code's formats.

use guestwire_conformance::check::Rule;
use guestwire_fixtures::recordings;
use guestwire_protocol::Format;

use crate::broken;

const START: &str = "{'type':'stream_event','session_id':'a','event':{'type':'content_block_start','index':0,'content_block':{'type':'text','text':''}}}";
const DELTA: &str = "{'type':'stream_event','session_id':'a','event':{'type':'content_block_delta','index':0,'delta':{'type':'text_delta','text':'x'}}}";
const STOP: &str =
    "{'type':'stream_event','session_id':'a','event':{'type':'content_block_stop','index':0}}";
const LONE_RESULT: &str =
    "{'type':'user','message':{'content':[{'type':'tool_result','tool_use_id':'t1'}]}}";

/// What `lines` break, apart from having no ending.
fn rules(format: Format, lines: &[&str]) -> Vec<Rule> {
    let input = (lines.join("\n") + "\n").replace('\'', "\"");
    let rules = broken(format, input).into_iter().map(|(rule, _)| rule);
    rules.filter(|rule| *rule != Rule::StopsEarly).collect()
}

#[test]
fn recordings_break_only_the_rules_that_their_scenarios_mean_to() {
    let mut found = Vec::new();
    for recording in recordings().filter(|file| file.path.starts_with("claude/")) {
        let Some(format) = recording.format.filter(|_| !recording.bytes.is_empty()) else {
            continue;
        };
        let rules = broken(format.parse().unwrap(), &recording.bytes).into_iter();
        let rules = rules.filter(|(rule, _)| *rule != Rule::StopsEarly);
        found.extend(rules.map(|(rule, _)| format!("{} {rule}", recording.path)));
    }
    let expected = [
        "claude/slow-reader-2.1.358.jsonl truncated",
        "claude/stdin-bad-line-2.1.358.stdin.jsonl stray-text",
        "claude/stdin-control-2.0.76.stdin.jsonl unknown-type",
        "claude/stdin-control-2.1.358.stdin.jsonl unknown-type",
    ];
    assert_eq!(found, expected);
}

#[test]
fn a_delta_needs_an_open_block() {
    assert_eq!(rules(Format::Claude, &[START, DELTA, STOP, DELTA]), [Rule::OutOfOrder]);
}

#[test]
fn a_block_of_another_session_is_not_open() {
    let stop = STOP.replace("'a'", "'b'");
    assert_eq!(rules(Format::Claude, &[START, &stop]), [Rule::EndWithoutStart]);
}

#[test]
fn a_result_without_its_call_is_a_warning() {
    assert_eq!(rules(Format::Claude, &[LONE_RESULT]), [Rule::StartNotSeen]);
}

#[test]
fn a_saved_entry_needs_its_parent() {
    let orphan = "{'type':'attachment','uuid':'b','parentUuid':'a'}";
    assert_eq!(rules(Format::ClaudeSession, &[orphan]), [Rule::UnknownParent]);
}
