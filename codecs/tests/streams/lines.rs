//! Formats of lines: what is a record, what is text, and what is a fault.

use guestwire_codecs::protocol::format::{AgentskitEvents, AgentskitFlow, Compose, Pi, Thyme};
use guestwire_codecs::protocol::{Format, WireForm};
use guestwire_codecs::{Decoder, Fault, Item, ItemKind};

use crate::support::{check, decode};

const START: &str = r#"{"type":"turn_start"}"#;

#[track_caller]
fn fault<R>(item: &Item<R>) -> &Fault {
    let ItemKind::Fault(fault) = &item.kind else { panic!("not a fault") };
    fault
}

#[test]
fn empty_input_has_no_items() {
    for &format in Format::ALL {
        check(format, "", &[]);
    }
}

#[test]
fn only_a_line_that_starts_with_a_brace_claims_to_be_a_record() {
    check(
        Pi,
        format!("{START}\n {START}\n[1]\n\n"),
        &["record turn_start", &format!("text  {START}"), "text [1]", "blank"],
    );
}

#[test]
fn only_lf_ends_a_line_and_a_cr_before_it_is_part_of_the_ending() {
    check(
        Pi,
        "a\rb\u{2028}c\u{85}d\r\n\r\ne\r",
        &["text a\rb\u{2028}c\u{85}d", "blank", "text e\r"],
    );
    check(Pi, format!("{START}\r\n"), &["record turn_start"]);
}

#[test]
fn a_whole_last_record_needs_no_newline() {
    check(Pi, START, &["record turn_start"]);
}

#[test]
fn a_bom_is_passed_over_at_the_start_of_any_line() {
    let input = format!("\u{FEFF}{START}\n\u{FEFF}a\u{FEFF}\n\u{FEFF}\n\u{FEFF}{START}\n");
    check(Pi, input, &["record turn_start", "text a\u{FEFF}", "blank", "record turn_start"]);
}

#[test]
fn the_bom_of_an_empty_file_does_not_hide_the_next_file() {
    check(Pi, format!("\u{FEFF}\u{FEFF}{START}\n"), &["record turn_start"]);
}

#[test]
fn files_with_a_bom_and_no_final_newline_can_be_joined() {
    let input = format!("\u{FEFF}{START}").repeat(3);
    check(Pi, input, &["record turn_start", "recovered turn_start", "recovered turn_start"]);
}

#[test]
fn a_bom_alone_is_blank_and_a_part_of_one_is_text() {
    check(Pi, "\u{FEFF}", &["blank"]);
    check(Pi, b"\xEF\xBB", &["text \u{FFFD}"]);
}

#[test]
fn a_claim_that_is_not_json_costs_one_item() {
    check(
        Pi,
        format!("{{oops}}\n{{\"a\":\n{START} x\n{START}\n"),
        &["malformed", "malformed", "malformed", "record turn_start"],
    );
}

#[test]
fn a_record_is_truncated_wherever_the_input_ends_inside_it() {
    let record = r#"{"type":"x","a":[true,-1.5e+3,null,"é\u00e9\n"]}"#.as_bytes();
    for end in 1..record.len() {
        check(Pi, &record[..end], &["truncated"]);
    }
    check(Pi, "{oops", &["malformed"]);
}

#[test]
fn invalid_utf8_reads_as_replacement_characters_and_the_bytes_are_kept() {
    let input = b"a\xFF\n{\"type\":\"session_info_changed\",\"name\":\"b\xFF\"}\n";
    let items = check(Pi, input, &["text a\u{FFFD}", "record session_info_changed"]);
    assert_eq!(items[1].record().unwrap().get("name").unwrap().as_str(), "\"b\u{FFFD}\"");
    assert_eq!(items[1].bytes, input[3..]);
}

#[test]
fn lines_count_from_one_and_offsets_from_zero() {
    let items = decode(Pi, "ab\r\n\nc");
    let places: Vec<_> = items.iter().map(|it| (it.line, it.offset, it.length)).collect();
    assert_eq!(places, [(1, 0, 4), (2, 4, 1), (3, 5, 1)]);
}

#[test]
fn a_fault_says_where_and_why_and_quotes_no_payload() {
    let items = decode(Compose, b"__WORKFLOW_EVENT__{\"type\":\"log\",\"\xFF\":hunter2}\n");
    let fault = fault(&items[0]);
    assert_eq!(fault.to_string(), "record is not JSON: expected a value at byte 18 of the JSON");
    assert_eq!((fault.marker(), fault.tag()), (Some("__WORKFLOW_EVENT__"), Some("log")));
}

fn tag_of(torn: &str) -> Option<String> {
    fault(&decode(Pi, format!("{torn}\n"))[0]).tag().map(Into::into)
}

#[test]
fn a_torn_record_gives_its_type_however_late_that_stands() {
    let torn =
        format!(r#"{{"data":{{"text":"{}\\"}}, "type" : "error","ts":"20"#, "x".repeat(9000));
    assert_eq!(tag_of(&torn).unwrap(), "error");
}

#[test]
fn damage_ahead_of_the_type_does_not_hide_it() {
    assert_eq!(tag_of("{\"cost\":NaN,\"text\":\"a\tb\",\"type\":\"error\"}").unwrap(), "error");
}

#[test]
fn the_key_of_the_type_can_have_escapes() {
    assert_eq!(tag_of(r#"{"\u0074ype":"error","#).unwrap(), "error");
}

#[test]
fn a_nested_or_quoted_type_is_not_the_records() {
    assert_eq!(tag_of(r#"{"a":[{"type":"x"}],"b":"type","c":"\",\"type\":\"x\"","#), None);
}

#[test]
fn a_torn_type_is_none() {
    assert_eq!(tag_of(r#"{"type":"err"#), None);
}

#[test]
fn the_limit_is_inclusive_and_counts_no_bom_or_line_ending() {
    let input = format!("\u{FEFF}{START}\r\n");
    check(Decoder::new(Pi).with_max_bytes(START.len()), &input, &["record turn_start"]);
    check(Decoder::new(Pi).with_max_bytes(START.len() - 1), &input, &["too_long"]);
}

#[test]
fn an_oversized_line_gives_its_true_length_and_first_bytes() {
    let long = format!(r#"{{"type":"agent_end","a":"{}"}}"#, "x".repeat(500));
    let decoder = Decoder::new(Pi).with_max_bytes(30);
    let items = check(
        decoder,
        format!("{long}\n{START}\n{long}"),
        &["too_long", "record turn_start", "too_long"],
    );
    assert_eq!(items[0].length, long.len() as u64 + 1);
    assert_eq!(items[0].bytes, long[..256]);
    assert_eq!(fault(&items[0]).tag(), Some("agent_end"));
    assert_eq!(items[2].line, 3);
}

#[test]
fn compose_takes_its_markers_and_its_log_line_in_any_key_order() {
    let lines = [
        r#"__WORKFLOW_EVENT__ {"type":"phase","title":"a"}"#,
        r#"{"type":"agent-compose.runtime.log"}"#,
        r#"{"message":"a","type":"agent-compose.runtime.log"}"#,
        r#"{"message":"a","ty\u0070e":"agent-compose.runtime.log"}"#,
        r#"{"type":"agent-compose.runtime.log",}"#,
        "__AGENT_RESULT__5",
        "__AGENT_RESULT__",
    ];
    let log = "record agent-compose.runtime.log";
    check(
        Compose,
        lines.join("\n") + "\n",
        &["record phase", log, log, log, "malformed", "untyped __AGENT_RESULT__", "malformed"],
    );
}

#[test]
fn foreign_json_is_text_on_a_shared_pipe() {
    for format in [Format::Compose, Format::Thyme, Format::AgentskitEvents, Format::AgentskitFlow] {
        let lines = "{\"type\":\"other\"}\n{\n__OTHER__{}\n";
        check(format, lines, &[r#"text {"type":"other"}"#, "text {", "text __OTHER__{}"]);
    }
}

#[test]
fn thyme_takes_any_name_in_its_namespace() {
    check(
        Thyme,
        "__THYME_NEW_1__[]\n__THYME_RESULT__undefined\n__THYME_log__{}\n",
        &["untyped __THYME_NEW_1__", "malformed", "text __THYME_log__{}"],
    );
}

#[test]
fn agentskit_records_are_known_by_their_opening() {
    check(
        AgentskitEvents,
        "{\"timestamp\":\"t\",\"type\":\"new\"}\n{\"timestamp\":}",
        &["untyped new", "malformed"],
    );
    check(
        AgentskitFlow,
        "{\"type\":\"flow:start\"}\n{\"type\":\"node:new\"}",
        &["record flow:start", "untyped node:new"],
    );
}

#[test]
fn an_item_prints_as_the_command_line_documents() {
    let input = concat!(
        "East\t__WORKFLOW_EVENT__{\"type\":\"phase\", \"eta\":3,\"title\":\"Tidy\"}\n",
        "\n__AGENT_RESULT__{"
    );
    assert_eq!(
        decode(Compose, input).iter().map(Item::to_json).collect::<Vec<_>>(),
        [
            r#"{"kind":"text","line":1,"offset":0,"length":5,"text":"East\t"}"#,
            concat!(
                r#"{"kind":"record","line":1,"offset":5,"length":59,"marker":"__WORKFLOW_EVENT__","#,
                r#""recovered":true,"untyped":["/eta"],"value":{"type":"phase","title":"Tidy","eta":3}}"#
            ),
            r#"{"kind":"control","line":2,"offset":64,"length":1,"control":"blank"}"#,
            concat!(
                r#"{"kind":"fault","line":3,"offset":65,"length":17,"fault":"truncated","#,
                r#""message":"input ended inside a record"}"#
            ),
        ]
    );
}
