//! Records that start in mid-line.

use guestwire_codecs::Decoder;
use guestwire_codecs::protocol::format::{AgentskitFlow, Compose, Pi, Thyme};

use crate::support::check;

const PHASE: &str = r#"__WORKFLOW_EVENT__{"type":"phase","title":"a"}"#;
const LOG: &str = r#"{"type":"agent-compose.runtime.log","message":"a"}"#;
const START: &str = r#"{"type":"turn_start"}"#;

#[test]
fn compose_recovers_after_any_text() {
    for text in ["42%", "{", "\"", "a\r", "\\", "[1,", "see __WORKFLOW_EVENT__"] {
        check(Compose, format!("{text}{PHASE}\r\n"), &[&format!("text {text}"), "recovered phase"]);
    }
    check(Compose, format!("42%{LOG}"), &["text 42%", "recovered agent-compose.runtime.log"]);
    check(Compose, [b"\xE6\xA2", PHASE.as_bytes()].concat(), &["text \u{FFFD}", "recovered phase"]);
}

#[test]
fn the_pieces_share_a_line_and_the_first_keeps_the_bom() {
    let items = check(Compose, format!("\u{FEFF}ab{PHASE}\n"), &["text ab", "recovered phase"]);
    assert_eq!((items[1].line, items[1].offset), (1, 5));
}

#[test]
fn a_torn_record_ahead_is_malformed() {
    for torn in (18..PHASE.len()).map(|end| &PHASE[..end]) {
        check(Compose, format!("{torn}{PHASE}"), &["malformed", "recovered phase"]);
    }
    check(Pi, format!("{{\"type\":\"age{START}\n"), &["malformed", "recovered turn_start"]);
}

#[test]
fn whole_records_that_lack_only_their_newlines_are_all_kept() {
    check(
        Pi,
        format!("{START}{START}{START}\n"),
        &["record turn_start", "recovered turn_start", "recovered turn_start"],
    );
}

#[test]
fn only_a_whole_record_of_a_known_type_that_ends_the_line_is_taken() {
    for line in [
        format!("a{PHASE}b"),
        format!("a{}", &PHASE[..PHASE.len() - 1]),
        r#"a__WORKFLOW_EVENT__{"type":"new"}"#.into(),
        r#"a__WORKFLOW_EVENT__{"type":"phase"}"#.into(),
        r#"a{"type":"other"}"#.into(),
    ] {
        check(Compose, &line, &[&format!("text {line}")]);
    }
}

#[test]
fn a_marker_or_bracket_inside_a_string_starts_nothing() {
    let record = r#"__WORKFLOW_EVENT__{"type":"log","message":"} \" __AGENT_RESULT__{ \\"}"#;
    check(Compose, record, &["record log"]);
    check(Compose, format!("a{record}"), &["text a", "recovered log"]);
}

#[test]
fn an_unmarked_object_is_not_taken_where_a_torn_record_expects_a_value() {
    for torn in [r#"{"type":"x","args":"#, r#"{"type":"x","list":["#, r#"{"a":[1, "#] {
        check(Pi, format!("{torn}{START}\n"), &["malformed"]);
        check(Decoder::new(Pi).with_recovery(true), format!("{torn}{START}"), &["truncated"]);
    }
    let line = format!(r#"a__WORKFLOW_RESULT__{{"result":{LOG}"#);
    check(Compose, &line, &[&format!("text {line}")]);
}

#[test]
fn other_formats_recover_after_terminal_escapes_but_not_after_words() {
    for escapes in ["\x1B[0m", "\x1B[2K\r", "\x1B]0;job\x07", "\x1B]0;job\x1B\\", "\x1B(B\x1B[m"] {
        let text = format!("text {escapes}");
        check(Pi, format!("{escapes}{START}"), &[&text, "recovered turn_start"]);
    }
    for words in ["echo ", "\x1B[31mecho "] {
        check(Pi, format!("{words}{START}"), &[&format!("text {words}{START}")]);
    }
}

#[test]
fn a_record_torn_inside_its_opening_counts_as_torn() {
    let line = r#"{"ty{"type":"flow:start"}"#;
    check(AgentskitFlow, line, &["text {\"ty", "recovered flow:start"]);
}

#[test]
fn thyme_never_recovers_by_default() {
    let line = "\x1B[0m__THYME_RESULT__{\"canExec\":false}";
    check(Thyme, line, &[&format!("text {line}")]);
    check(Thyme, "__THYME_LOG__{__THYME_CALLBACKS__[]\n", &["malformed"]);
}

#[test]
fn the_caller_can_switch_recovery_on_or_off() {
    let on = Decoder::new(Thyme).with_recovery(true);
    check(on, "a__THYME_CALLBACKS__[]", &["text a", "recovered __THYME_CALLBACKS__"]);
    let on = Decoder::new(Pi).with_recovery(true);
    check(on, format!("echo {START}"), &["text echo ", "recovered turn_start"]);
    let off = Decoder::new(Compose).with_recovery(false);
    check(off, format!("a{PHASE}"), &[&format!("text a{PHASE}")]);
}
